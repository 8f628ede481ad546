"""Octave's diagonal matrices, as `dia_array`. Their zeros take no room, and no part in a product.

An operation gives None where Octave would work on the full matrix.
"""

import numpy as np

from octnn.runtime.classes import is_single
from octnn.runtime.errors import nonconformant
from octnn.runtime.registry import QUIET, Function, quietly
from octnn.runtime.sparsity.making import assembled, mapped, triples, unchecked
from octnn.runtime.subscripts import one_element, resolve
from octnn.runtime.values import (
    MAIN_DIAGONAL,
    REAL,
    Array,
    Shape,
    Value,
    blank,
    entries_of,
    is_diagonal,
    is_sparse,
    is_structured,
    kind_of,
    matrix,
    numeric,
    shape_of,
    value,
    vector,
)


def diagonal(entries: Array, shape: Shape | None = None) -> Value:
    """The matrix that has this 1-D array on its diagonal. Only floating-point numbers have the type."""
    shape = shape or (entries.size, entries.size)
    if entries.dtype.kind == "c" and not entries.imag.any():
        entries = entries.real.copy()
    if entries.dtype.kind not in "fc" or shape == (1, 1) or not entries.size:
        filled = blank(shape, entries.dtype)
        filled[np.diag_indices(entries.size)] = entries
        return value(filled)
    return unchecked("dia", shape, data=entries[None], offsets=MAIN_DIAGONAL)


def _factor(x: Value, like: Value) -> Value:
    """The number in `x`, if a diagonal matrix stays one when it is scaled by it."""
    if type(x) in REAL and like.dtype.char in "dD":
        return float(x)
    if shape_of(x) != (1, 1) or kind_of(x) not in "fcbU":
        return None
    number = numeric(x)[0, 0]
    return number if is_single(number.dtype) == is_single(like.dtype) else None


def scaled(function: Function, x: Value, y: Value) -> Value:
    """`x * y` or `x / y` for a diagonal `x` and a scalar `y`."""
    factor = _factor(y, x) if is_diagonal(x) else None
    return None if factor is None else diagonal(QUIET().run(function, entries_of(x), factor), x.shape)


def _are_alike(x: Value, y: Value) -> bool:
    return kind_of(y) in "fcb" and is_single(x.dtype) == is_single(y.dtype)


def added(function: Function, name: str, x: Value, y: Value) -> Value:
    """`x + y` or `x - y`, which do not broadcast."""
    if (1, 1) in (shape_of(x), shape_of(y)):
        return None
    if not is_structured(x):
        x = matrix(x)
    elif not is_structured(y):
        y = matrix(y)
    if not (_are_alike(x, y) and _are_alike(y, x)):
        return None
    if x.shape != y.shape:
        raise nonconformant(name, x.shape, y.shape)
    if is_diagonal(x) and is_diagonal(y):
        return diagonal(QUIET().run(function, entries_of(x), entries_of(y)), x.shape)
    return None


@quietly
def rows_scaled(factors: Array, height: int, y: Value, function: Function = np.multiply) -> Value:
    """The first rows of `y`, each combined with its factor, above zeros up to `height` rows."""
    count = factors.size
    if is_diagonal(y):
        shape = (height, y.shape[1])
        shared = min(count, y.shape[1])
        entries = function(entries_of(y)[:shared], factors[:shared])
        return diagonal(np.pad(entries, (0, min(shape) - shared)), shape)
    if is_sparse(y):
        rows, columns, entries = triples(y)
        rows, columns, entries = (each[rows < count] for each in (rows, columns, entries))
        return assembled(rows, columns, function(entries, factors[rows]), (height, y.shape[1]))
    top = function(y[:count], factors[:, None])
    return top if height == count else np.pad(top, ((0, height - count), (0, 0)))


def divided_or_zero(a: Array, divisors: Array) -> Array:
    """A zero on the diagonal gives zeros, as the pseudoinverse does."""
    return np.where(divisors != 0, a / divisors, 0)


def leading_block(x: Value, subscripts: tuple[Value, ...]) -> Value:
    """`x(1:m, 1:n)`."""
    if len(subscripts) != 2:
        return None
    shape = []
    for subscript, extent in zip(subscripts, x.shape, strict=True):
        where = resolve(subscript, extent)
        is_run = type(where.positions) is slice and where.positions.step in (None, 1)
        if not is_run or not where.length == where.top <= extent:
            return None
        shape.append(where.length)
    return diagonal(entries_of(x)[: min(shape)].copy(), tuple(shape))


def with_entry(x: Value, new: Value, subscripts: tuple[Value, ...]) -> Value:
    """`x(i, i) = new`, in place."""
    if shape_of(new) != (1, 1) or kind_of(new) not in ("fb" if x.dtype.kind == "f" else "fbc"):
        return None
    place = one_element(np.broadcast_to(False, x.shape), subscripts)
    if place is None or place[0] != place[1]:
        return None
    entries_of(x)[place[0]] = numeric(new)[0, 0]
    return x


def keeping_structure(function: Function, x: Value) -> Value:
    """A function of each element, of a sparse or a diagonal matrix that stays one."""
    return (
        diagonal(vector(function(entries_of(x).copy())), x.shape) if is_diagonal(x) else mapped(function, x)
    )
