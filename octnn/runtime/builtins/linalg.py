"""Inverses, norms and decompositions."""

import math

import numpy as np

from octnn.runtime.algebra import inverted, is_singular, lapack, square
from octnn.runtime.builtins.reductions import reducible
from octnn.runtime.diagonal import diagonal
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.forms import known
from octnn.runtime.registry import Function, builtin, quietly
from octnn.runtime.sparsity.making import stays_sparse, to_sparse
from octnn.runtime.values import (
    REAL,
    Array,
    Double,
    Value,
    doubles,
    entries_of,
    floating,
    is_diagonal,
    is_sparse,
    is_structured,
    is_vector,
    kind_of,
    matrix,
    number,
    plain,
    value,
    vector,
)


def _plane(x: Value, name: str) -> Array:
    if type(x) is np.ndarray and x.ndim == 2 and x.dtype.kind == "f":
        return x
    if kind_of(x) in "iu" and name in ("pinv", "rank", "svd", "cond", "lu", "qr"):
        x = floating(x)
    if kind_of(x) in "iuU" or matrix(x).ndim > 2:
        raise Error(f"{name}: argument must be a 2-D matrix of floating-point numbers")
    return floating(x)


@builtin("inv", "inverse", returns="real like; real scalar", outputs=2, fresh=True)
def inv(x: Value, *, nargout: int = 1) -> Value:
    if is_sparse(x):
        inverse, rcond = inv(matrix(x), nargout=2)
        a, inverse = x, to_sparse(inverse)
    elif is_diagonal(x) and x.shape[0] == x.shape[1]:
        a = entries_of(x)
        inverse = diagonal(1 / a if a.all() else np.full_like(a, np.inf))
        rcond = abs(a).min() / abs(a).max() if a.any() else 0.0
    else:
        a = square(_plane(x, "inverse"), "inverse")
        inverse, rcond = inverted(a)
    if nargout < 2:
        is_singular(a, rcond)
    return inverse, rcond


def _tolerance(a: Array, singular: Array, given: Value = None) -> float:
    return max(a.shape) * singular.max(initial=0) * np.finfo(a.dtype).eps if given is None else number(given)


@builtin(returns="real matrix", fresh=True)
def pinv(x: Value, tolerance: Value = None) -> Array:
    if is_diagonal(x):
        entries = entries_of(x)
        is_kept = (abs(entries) >= _tolerance(x, abs(entries), tolerance)) & (entries != 0)
        return diagonal(np.where(is_kept, 1 / entries, 0), x.shape[::-1])
    a = _plane(x, "pinv")
    if tolerance is None and len(a) == a.shape[1] < 20:
        inverse, rcond = inverted(a)
        if rcond > 1e-4:  # Far from singular, the inverse is the same and costs less.
            return inverse
    if not np.isfinite(a).all():
        return np.full(a.shape[::-1], np.nan, a.dtype)
    left, singular, right = np.linalg.svd(a, full_matrices=False)
    kept = (singular >= _tolerance(a, singular, tolerance)) & (singular > 0)
    return right[kept].conj().T / singular[kept] @ left[:, kept].conj().T


@builtin(returns="real scalar", fresh=True)
def det(x: Value) -> Value:
    from scipy import linalg

    if is_diagonal(x) and x.shape[0] == x.shape[1]:
        return entries_of(x).prod()
    # NumPy goes through logarithms, which spoils whole results.
    a = square(_plane(x, "det"), "det")
    return np.asarray(linalg.det(a, check_finite=False), a.dtype)


@builtin(returns="real scalar", fresh=True)
def trace(x: Value) -> Value:

    total = x.diagonal().sum() + 0.0 if is_structured(x) else np.trace(_plane(x, "trace"))
    return to_sparse(total) if is_sparse(x) else total


@builtin(returns="whole scalar", fresh=True)
def rank(x: Value, tolerance: Value = None) -> Value:
    a = _plane(x, "rank")
    singular = np.linalg.svd(a, compute_uv=False)
    return (singular > _tolerance(a, singular, tolerance)).sum()


def _order(p: Value) -> Value:
    if not isinstance(p, str):
        return number(p)
    if p.lower() not in ("fro", "inf", "-inf"):
        raise Error(f"norm: unrecognized option: {p}")
    return "fro" if p == "fro" else float(p)


def _vector_norms(a: Array, p: Value, axis: int) -> Array:
    sizes = abs(a)
    if p in (2, "fro"):
        # Scaled by a power of 2, which is exact, so that squares neither overflow nor vanish.
        scale = np.frexp(sizes.max(axis, keepdims=True, initial=0))[1]
        return np.ldexp(np.sqrt((np.ldexp(sizes, -scale) ** 2).sum(axis, keepdims=True)), scale)
    return np.linalg.norm(sizes, p, axis, keepdims=True)


@builtin(returns="real matrix", fresh=True, bare=True)
def norm(x: Value, p: Value = 2, direction: Value = None) -> Value:
    a = plain(x)
    if type(a) is np.ndarray and 1 in a.shape and type(p) in REAL and p == 2 and direction is None:
        squares = float(np.vdot(a, a))
        if 1e-200 < squares < 1e200:
            return Double(math.sqrt(squares))
    return value(_norm(x, p, direction))


@quietly
def _norm(x: Value, p: Value, direction: Value) -> Value:
    if (
        is_sparse(x)
        and not is_vector(x.shape)
        and direction is None
        and p in (1, np.inf, "inf", "Inf", "fro")
    ):
        sizes = abs(to_sparse(x) * 1.0)
        return _norm(sizes.data, 2, None) if p == "fro" else sizes.sum(int(p != 1)).max(initial=0)
    a = _plane(x, "norm")
    if isinstance(p, str) and p in ("rows", "columns", "cols"):
        p, direction = 2, p
    p = _order(p)
    if direction is not None:
        return _vector_norms(a, p, {"rows": 1, "columns": 0, "cols": 0}[direction])
    if not a.size:
        return 0
    if is_vector(a.shape) or p == "fro":
        return _vector_norms(vector(a), p, 0)
    if p not in (1, 2, np.inf):
        raise Unsupported(f"the {p}-norm of a matrix")
    return np.linalg.norm(a, p) if np.isfinite(a).all() else abs(a).sum()


@builtin(returns="real array", fresh=True)
@stays_sparse
def vecnorm(x: Value, p: Value = 2, dim: Value = None) -> Array:
    a, axis = reducible(floating(x), dim)
    return _vector_norms(a, _order(p), axis)


@builtin(returns="real scalar", fresh=True)
def cond(x: Value, p: Value = 2) -> Value:
    return np.linalg.cond(_plane(x, "cond"), _order(p))


def _finite(a: Array, name: str) -> Array:
    if not np.isfinite(a).all():
        raise Error(f"{name}: cannot take {name.upper()} of matrix containing Inf or NaN values")
    return a


@builtin(returns="real matrix; diagonal matrix; real matrix", outputs=3, fresh=True)
def svd(x: Value, economy: Value = None, *, nargout: int = 1) -> Value:
    a = _finite(_plane(x, "svd"), "svd")
    if nargout < 2:
        return np.linalg.svd(a, compute_uv=False)
    is_full = economy is None or (type(economy) in REAL and economy == 0 and len(a) <= a.shape[1])
    if not a.size:
        left, right = (np.eye(size, size * is_full, dtype=a.dtype) for size in a.shape)
        return left, np.zeros((left.shape[1], right.shape[1]), a.dtype), right
    # NumPy's gesdd is quicker on a large matrix, but gives its vectors other signs than Octave's gesvd.
    room = int(lapack("gesvd_lwork", a.dtype)(*a.shape, full_matrices=is_full)[0].real)
    left, singular, right, failed = lapack("gesvd", a.dtype)(a, full_matrices=is_full, lwork=room)
    if failed:
        raise Error("svd: failed to converge")
    return left, diagonal(singular, (left.shape[1], len(right))), right.conj().T


@builtin(returns="number matrix; any matrix", outputs=2, fresh=True)
def eig(x: Value, *, nargout: int = 1) -> Value:
    a = _finite(square(_plane(x, "eig"), "eig"), "eig")
    if not a.size:
        return a.copy(), a.copy()
    if np.array_equal(a, a.conj().T):
        from scipy import linalg

        roots, vectors = linalg.eigh(a, lower=False, driver="ev")
    else:
        roots, vectors = np.linalg.eig(a)
    return roots if nargout < 2 else (vectors, diagonal(roots))


@builtin(returns="real matrix", fresh=True)
@stays_sparse
def chol(x: Value, side: Value = "upper") -> Array:
    try:
        return np.linalg.cholesky(square(x, "chol"), upper={"upper": True, "lower": False}[side])
    except np.linalg.LinAlgError:
        raise Error("chol: input matrix must be positive definite") from None


def _check_qr(_name: str, arguments: tuple[Value, ...], nargout: int) -> None:
    if nargout < 2 or any(value(known(each)) not in (0, "0", "econ") for each in arguments[1:]):
        raise Unsupported("this form of qr")


@builtin(returns="real matrix; real matrix", outputs=2, fresh=True, check=_check_qr)
def qr(x: Value, economy: Value = None) -> Value:
    q, r = np.linalg.qr(_plane(x, "qr"), "complete" if economy is None else "reduced")
    return q, r


@builtin(returns="real matrix; real matrix; real matrix", outputs=3, fresh=True)
def lu(x: Value, *, nargout: int = 1) -> Value:
    from scipy import linalg

    permutation, lower, upper = linalg.lu(_plane(x, "lu"))
    if nargout < 2:
        both = np.zeros((len(lower), upper.shape[1]), upper.dtype)
        both[: len(upper)] = upper
        both[:, : len(upper)] += np.tril(lower, -1)
        return both
    return (permutation @ lower, upper) if nargout == 2 else (lower, upper, permutation.T)


def _matrix_function(name: str, of_number: Function) -> None:
    @builtin(name, returns="number like", fresh=True)
    def apply(x: Value) -> Array:
        from scipy import linalg

        if is_diagonal(x) and x.shape[0] == x.shape[1]:
            return diagonal(of_number(entries_of(x)))
        return getattr(linalg, name)(square(x, name))


_matrix_function("expm", np.exp)
_matrix_function("logm", np.emath.log)
_matrix_function("sqrtm", np.emath.sqrt)


@builtin(returns="real array", fresh=True)
def cross(x: Value, y: Value) -> Array:
    a, b = doubles(x, "cross"), doubles(y, "cross")
    if is_vector(a.shape) and a.shape == b.shape[::-1]:
        a, b = vector(a)[:, None], vector(b)[:, None]
    if a.shape != b.shape or 3 not in a.shape:
        raise Error("cross: both sides need the same size, with a 3 in it")
    return np.cross(a, b, axis=a.shape.index(3))


def _bases(x: Value, name: str) -> tuple[Array, Array]:
    left, _, right = map(matrix, svd(_plane(x, name), nargout=3))
    return left[:, : int(rank(x))], right[:, int(rank(x)) :]


@builtin(returns="real matrix", fresh=True)
def orth(x: Value) -> Array:
    return -_bases(x, "orth")[0]  # Octave's signs


@builtin(returns="real matrix", fresh=True)
def null(x: Value) -> Array:
    return _bases(x, "null")[1]
