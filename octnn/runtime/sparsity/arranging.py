"""The sparse forms of builtins that move elements. Each gets the full form as its first argument."""

import math

import numpy as np

from octnn.runtime.registry import Function
from octnn.runtime.sparsity.making import assembled, flattened, through_full, tidied, to_sparse
from octnn.runtime.values import Value, is_vector, matrix, whole


def reordered(function: Function, x: Value, *options: Value) -> Value:
    """For one that picks whole rows and columns, as `flipud` and `repmat` do: it is asked which."""
    rows, columns = np.indices(x.shape, sparse=True)
    if 1 in x.shape or 0 in x.shape:
        return through_full(function, x, *options)
    # Two lines are enough to keep each of them a matrix.
    down = matrix(function(np.tile(rows + 0.0, (1, 2)), *options))
    across = matrix(function(np.tile(columns + 0.0, (2, 1)), *options))
    if down.ndim > 2 or not down.size or not across.size:
        return through_full(function, x, *options)
    return tidied(to_sparse(x)[:, across[0].astype(int)][down[:, 0].astype(int), :])


def lower_triangle(full: Function, x: Value, k: Value = 0, pack: Value = None) -> Value:
    from scipy import sparse

    if pack is not None:
        return through_full(full, x, k, pack)

    return tidied(sparse.tril(to_sparse(x), whole(k), "csc"))


def upper_triangle(full: Function, x: Value, k: Value = 0, pack: Value = None) -> Value:
    from scipy import sparse

    if pack is not None:
        return through_full(full, x, k, pack)

    return tidied(sparse.triu(to_sparse(x), whole(k), "csc"))


def band(_full: Function, x: Value, k: Value = 0) -> Value:
    """`diag`."""
    offset = whole(k)
    if not is_vector(x.shape):
        return to_sparse(to_sparse(x).diagonal(offset) if any(x.shape) else x.copy())
    steps, entries = flattened(x)
    order = math.prod(x.shape) + abs(offset)
    return assembled(steps + max(-offset, 0), steps + max(offset, 0), entries, (order, order))


def blocks(_full: Function, *parts: Value) -> Value:
    from scipy import sparse

    return tidied(
        sparse.block_diag(
            [to_sparse(part).astype(np.result_type(to_sparse(part).dtype, float)) for part in parts], "csc"
        )
    )


def kronecker(_full: Function, first: Value, *others: Value) -> Value:
    from scipy import sparse

    product = to_sparse(first) * 1.0
    for other in others:
        product = tidied(sparse.csc_array(sparse.kron(product, to_sparse(other), "csc")))
    return product
