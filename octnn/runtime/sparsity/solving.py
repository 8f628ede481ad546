"""Sparse systems of equations."""

import contextlib

import numpy as np

from octnn.runtime.errors import Unsupported
from octnn.runtime.sparsity.making import triples
from octnn.runtime.values import Array, Value


def factored(a: Value, dtype: np.dtype) -> Value:
    """SuperLU's factors, or None where the matrix is singular to machine precision."""
    from scipy.sparse.linalg import splu

    try:
        factors = splu(a.astype(dtype))
    except RuntimeError:
        return None
    pivots = abs(factors.U.diagonal())
    return factors if pivots.min() > np.finfo(float).eps * pivots.max() else None


def _solved_in_band(a: Value, b: Array) -> Array | None:
    """By LAPACK, as Octave does where the nonzeros fill most of a band; None for another matrix."""
    from scipy import linalg

    rows, columns, entries = triples(a)
    below, above = (int(offsets.max(initial=0)) for offsets in (rows - columns, columns - rows))
    if 2 * entries.size <= (below + above + 1) * a.shape[0] or not (below and above):
        return None
    band = np.zeros((below + above + 1, a.shape[0]), np.result_type(entries, b))
    band[above + rows - columns, columns] = entries
    if not (a != a.conj().T).nnz:
        with contextlib.suppress(np.linalg.LinAlgError):  # It is not positive definite.
            return linalg.solveh_banded(band[above:], b, lower=True, check_finite=False)
    with contextlib.suppress(np.linalg.LinAlgError):
        return linalg.solve_banded((below, above), band, b, check_finite=False)
    return None


def solved(a: Value, b: Array) -> Array:
    """`a \\ b` for a matrix of full rank: exactly, by least squares, or with the least norm."""
    from scipy import sparse

    dtype = np.result_type(a.dtype, b, float)
    height, width = a.shape
    if height == width:
        if (solution := _solved_in_band(a, b)) is not None:
            return solution
        system, right, part = a, b, slice(None)
    else:  # The residual joins the unknowns, which keeps the system sparse without squaring its condition.
        tall = a if height > width else a.conj().T
        unit = sparse.eye_array(max(a.shape)) * (abs(a.data).max(initial=0) / 1000)
        system = sparse.block_array([[unit, tall], [tall.conj().T, None]], format="csc")
        right = np.pad(b, ((0, width) if height > width else (width, 0), (0, 0)))
        part = slice(height, None) if height > width else slice(width)
    factors = factored(system, dtype)
    if factors is None:
        raise Unsupported("solving a singular sparse system, where Octave picks one of many solutions,")
    solution = factors.solve(right.astype(dtype))
    return (solution + factors.solve(right - system @ solution))[part]
