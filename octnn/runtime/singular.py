"""The singular value decomposition, with the signs that Octave's vectors have.

Those come from LAPACK's gesvd, which spends nearly all its time on turning the vectors, one rotation after
another. NumPy's gesdd is many times quicker, but picks other signs.
"""

import ctypes
from functools import cache

import numpy as np

from octnn.runtime.errors import Error
from octnn.runtime.registry import Function
from octnn.runtime.values import DOUBLE, Array

LARGE = 100  # rows and columns from which gesdd pays
MOST_SPREAD = 1e3  # of the rows' or the columns' sizes; past it, only gesvd keeps the small values' digits


def decomposed(a: Array, full: bool) -> tuple[Array, Array, Array]:
    """As `np.linalg.svd`, for a finite matrix."""
    if a.dtype == DOUBLE and LARGE <= len(a) == a.shape[1] and (found := _by_gesdd(a)):
        return found
    left, singular, right, failed = _gesvd(a.dtype)(a, full_matrices=full)
    if failed:
        raise Error("svd: failed to converge")
    return left, singular, right


@cache
def _gesvd(dtype: np.dtype) -> Function:
    from scipy.linalg import get_lapack_funcs

    return get_lapack_funcs("gesvd", dtype=dtype)


def _by_gesdd(a: Array) -> tuple[Array, Array, Array] | None:
    """None where more than signs differ, as they may for a repeated singular value."""
    from scipy.linalg import svd

    from octnn.lecture.blocks import single_threaded_blas

    for axis in 0, 1:
        sizes = abs(a).max(axis)
        if sizes.max() > MOST_SPREAD * sizes.min(initial=np.inf, where=sizes > 0):
            return None
    probes = np.sin(np.outer(np.arange(1, len(a) + 1) ** 2, [1, 2]))
    with single_threaded_blas(scipys_own=True):  # its threads would fight NumPy's, which are still spinning
        left, _, right = svd(a, check_finite=False)
        singular, theirs = _as_by_gesvd(a, probes)
    ours = left.T @ probes
    signs = np.copysign(1.0, (ours * theirs).sum(axis=1, keepdims=True))
    settled = singular > len(a) * np.finfo(float).eps * singular[0]  # rounding picks the other vectors
    if not np.allclose((signs * ours)[settled], theirs[settled], rtol=0, atol=1e-6):
        return None
    return left * signs.T, singular, right * signs


def _as_by_gesvd(a: Array, probes: Array) -> tuple[Array, Array]:
    """The singular values and `U.T @ probes`, by gesvd's own steps with the probes turned in place of U."""
    a, turned = np.array(a, order="F"), np.array(probes, order="F")
    n, count = turned.shape
    diagonal, above, left_scales, right_scales = np.empty((4, n))
    work = np.empty(128 * n)
    _lapack("dgebrd", n, n, a, n, diagonal, above, left_scales, right_scales, work, work.size)
    _lapack("dormbr", b"Q", b"L", b"T", n, count, n, a, n, left_scales, turned, n, work, work.size)
    _lapack("dbdsqr", b"U", n, 0, 0, count, diagonal, above, work, 1, work, 1, turned, n, work)
    return diagonal, turned


def _lapack(name: str, *arguments: bytes | int | Array) -> None:
    """Call a routine that SciPy exports to compiled code only. Fortran takes each argument by its address."""
    from scipy import LowLevelCallable
    from scipy.linalg import cython_lapack

    routine = LowLevelCallable.from_cython(cython_lapack, name)
    address_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    whole = np.intc if "int *" in routine.signature else np.int64
    held = [np.array([each], whole) if isinstance(each, int) else each for each in (*arguments, 0)]
    call = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(held))
    call(address_of(routine.function, routine.signature.encode()))(
        *(each if isinstance(each, bytes) else each.ctypes.data for each in held)
    )
    if np.any(held[-1]):
        raise Error("svd: failed to converge")
