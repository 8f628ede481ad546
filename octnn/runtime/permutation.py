"""Octave's permutation matrices, as `coo_array`. A product with one only moves rows or columns."""

import numpy as np

from octnn.runtime.sparsity.making import tidied, to_sparse
from octnn.runtime.subscripts import is_colon, listed, resolve
from octnn.runtime.values import (
    DOUBLE,
    Array,
    Value,
    entries_of,
    is_permutation,
    is_sparse,
    kind_of,
    numeric,
    shape_of,
    value,
)


def permutation(order: Array) -> Value:
    """`I(order, :)`, counted from 0."""
    from scipy.sparse import coo_array

    if order.size < 2:
        return value(np.eye(order.size))
    return coo_array((np.ones(order.size), (np.arange(order.size), order)), shape=(order.size,) * 2)


def inverse_permutation(x: Value) -> Value:
    return permutation(x.col.argsort())


def of_identity(x: Value, subscripts: tuple[Value, ...]) -> Value:
    """`eye(n)(order, :)` or `eye(n)(:, order)`; None for another part of a diagonal or permutation matrix."""
    is_identity = is_permutation(x) or (
        x.shape[0] == x.shape[1] and x.dtype == DOUBLE and (entries_of(x) == 1).all()
    )
    if not is_identity or len(subscripts) != 2 or is_colon(subscripts[0]) == is_colon(subscripts[1]):
        return None
    of_columns = is_colon(subscripts[0])
    order = listed(resolve(subscripts[of_columns], x.shape[0]))
    if not np.array_equal(np.sort(order), np.arange(x.shape[0])):
        return None
    before = x.col if is_permutation(x) else np.arange(order.size)
    return permutation(order.argsort()[before] if of_columns else before[order])


def permuted(x: Value, y: Value) -> Value:
    """`x * y`, where one is a permutation matrix; None where Octave would make that a full one."""
    other = y if is_permutation(x) else x
    if len(shape_of(other)) > 2 or shape_of(x)[1] != shape_of(y)[0] or kind_of(other) not in "fcb":
        return None
    if is_permutation(x) and is_permutation(y):
        return permutation(y.col[x.col])
    a = to_sparse(other) * 1.0 if is_sparse(other) else numeric(other)
    moved = a[x.col, :] if is_permutation(x) else a[:, y.col.argsort()]
    return tidied(moved) if is_sparse(other) else value(moved)
