"""The operators of linear algebra: `*`, `/`, `\\` and `^`."""

import numpy as np

from octnn.files.values import is_sparse
from octnn.runtime.errors import Error, nonconformant, warn
from octnn.runtime.operators import not_implemented, operands, power, rdivide, times
from octnn.runtime.registry import QUIET, builtin, quietly
from octnn.runtime.subscripts import folded
from octnn.runtime.values import (
    DOUBLE,
    REAL,
    SUMMABLE,
    Array,
    Dense,
    Double,
    Value,
    floating,
    shape_of,
    value,
)

_ONE = (1, 1)


def _matrices(symbol: str, x: Value, y: Value) -> tuple[Array, Array]:
    a, b = operands(symbol, x, y)
    if a.dtype.kind in "iu" or b.dtype.kind in "iu":
        raise not_implemented(symbol, x, y)
    return a.reshape(folded(a.shape, 2), order="F"), b.reshape(folded(b.shape, 2), order="F")


@builtin(returns="real array", fresh=True, bare=True)
def mtimes(x: Value, y: Value, *more: Value) -> Value:
    if more:
        return mtimes(mtimes(x, y), *more)
    if type(x) in SUMMABLE and type(y) in SUMMABLE:
        return Double(float(x) * float(y))
    if type(x) in REAL or type(y) in REAL:
        return times(x, y)
    if type(y) is Dense and y.ndim == 1:
        y = y[:, None]
    is_ready = type(x) is Dense is type(y) and x.dtype is DOUBLE is y.dtype and x.ndim == 2 == y.ndim
    if (x.size == 1 or y.size == 1) if is_ready else _ONE in (shape_of(x), shape_of(y)):
        return times(x, y)
    if not (is_ready or (_is_ready(x) and _is_ready(y))):
        x, y = _matrices("*", x, y)
    if x.shape[1] != y.shape[0]:
        raise nonconformant("operator *", x.shape, y.shape)
    if type(x) is type(y) is Dense:
        if len(x) == 1 == y.shape[1] and np.may_share_memory(x, y) and x.tobytes() == y.tobytes():
            # Octave rounds v' * v as BLAS's syrk does, not as dot. NumPy takes syrk for two columns.
            pair = np.array([x[0], x[0]]).T
            return value(QUIET().run(np.matmul, pair.T, pair)[0, 0])
        # Column-major, as in Octave, whose code is written to walk down columns.
        return value(QUIET().run(np.matmul, y.T, x.T).T)
    return value(x @ y)


def _is_ready(x: Value) -> bool:
    return (type(x) is Dense or is_sparse(x)) and x.dtype == DOUBLE and x.ndim == 2


def square(x: Value, name: str) -> Array:
    a = floating(x)
    if a.ndim > 2 or a.shape[0] != a.shape[1]:
        raise Error(f"{name}: argument must be a square matrix")
    return a


def _one_norm(a: Array) -> Value:
    sums = np.add.reduce(abs(a))
    return sums[sums.argmax()]


def inverted(a: Array) -> tuple[Array, float]:
    """The inverse, which is all Inf for a singular matrix, and the reciprocal of the condition number."""
    if not a.size:
        return a.copy(), np.inf
    try:
        inverse = np.linalg.inv(a)
    except np.linalg.LinAlgError:
        return np.full_like(a, np.inf), 0.0
    return inverse, 1 / (_one_norm(a) * _one_norm(inverse))


def is_singular(a: Array, rcond: float) -> bool:
    """Whether `a` is singular to machine precision; if so it warns, as Octave does."""
    if rcond >= np.finfo(a.dtype).eps / 2:
        return False
    warn(
        "matrix singular to machine precision",
        "Octave:nearly-singular-matrix" if rcond else "Octave:singular-matrix",
    )
    return True


def _is_regular_triangle(a: Array) -> bool:
    return bool(a.diagonal().all()) and not (np.tril(a, -1).any() and np.triu(a, 1).any())


@quietly
def _solved(a: Array, b: Array) -> Array:
    """Exactly where `a` is regular; else the least-squares solution of least norm."""
    shape, dtype = (a.shape[1], b.shape[1]), np.result_type(a, b)
    if not a.size or not b.size:
        return np.zeros(shape, dtype)
    rcond = inverted(a)[1] if a.shape[0] == a.shape[1] else None
    if not (rcond and rcond > 0) and not np.isfinite(a).all():
        return np.full(shape, np.nan, dtype)
    if rcond is not None and (not is_singular(a, rcond) or _is_regular_triangle(a)):
        return np.linalg.solve(a, b)
    return np.linalg.lstsq(a, b, rcond=np.finfo(dtype).eps / 2)[0]


@builtin(returns="real array", fresh=True, bare=True)
def mldivide(x: Value, y: Value) -> Value:
    if shape_of(x) == _ONE:
        return rdivide(y, x)
    a, b = _matrices("\\", x, y)
    if len(a) != len(b):
        raise nonconformant("operator \\", a.shape, b.shape)
    return value(_solved(a, b))


@builtin(returns="real array", fresh=True, bare=True)
def mrdivide(x: Value, y: Value) -> Value:
    if type(y) in REAL or shape_of(y) == _ONE:
        return rdivide(x, y)
    a, b = _matrices("/", x, y)
    if a.shape[1] != b.shape[1]:
        raise nonconformant("operator /", a.shape, b.shape)
    return value(_solved(b.T, a.T).T)


@builtin(returns="number array", fresh=True, bare=True)
def mpower(x: Value, y: Value) -> Value:
    if (type(x) in REAL and type(y) in REAL) or shape_of(x) == _ONE == shape_of(y):
        return power(x, y)
    return value(_matrix_power(*_matrices("^", x, y)))


@quietly
def _matrix_power(a: Array, b: Array) -> Array:
    base = b if a.shape == _ONE else a
    if _ONE not in (a.shape, b.shape) or base.shape[0] != base.shape[1]:
        raise Error(
            "for x^y, only square matrix arguments are permitted and one argument must be scalar.  "
            "Use .^ for elementwise power."
        )
    if base is a and b.dtype.kind == "f" and float(b[0, 0]).is_integer():
        if b[0, 0] < 0:
            a, rcond = inverted(a)
            is_singular(a, rcond)
        return np.linalg.matrix_power(a, abs(int(b[0, 0]))).copy()
    roots, vectors = np.linalg.eig(base)
    scales = (roots + 0j) ** b[0, 0] if base is a else (a[0, 0] + 0j) ** roots
    result = vectors * scales @ np.linalg.inv(vectors)
    return result.real if base is b and b.dtype.kind == a.dtype.kind == "f" and a[0, 0] > 0 else result
