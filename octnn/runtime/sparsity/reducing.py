"""Reductions along the rows or the columns of a sparse matrix."""

import numpy as np

from octnn.runtime.registry import Function
from octnn.runtime.sparsity.making import to_sparse, triples
from octnn.runtime.values import EMPTY, Array, Value, axis_of, matrix, vector


def reduced(function: Function, x: Value, dim: Value) -> Value:
    """`function(array, dim)` of each line, for one to which more zeros after the first make no difference.

    Lines with as many nonzeros are taken together, as one full array with a zero under each that has any.
    """
    axis = int(x.shape[0] == 1) if dim is None else axis_of(EMPTY, dim)
    if 0 in x.shape or axis > 1:
        return to_sparse(function(matrix(x), dim))
    s = to_sparse(x.T if axis else x)
    counts = np.diff(s.indptr)
    order = counts.argsort(kind="stable")
    parts = []
    for lines in np.split(order, np.flatnonzero(np.diff(counts[order])) + 1):
        count = counts[lines[0]]
        packed = s.data[s.indptr[lines] + np.arange(count)[:, None]]
        parts.append(vector(function(np.pad(packed, ((0, int(count < s.shape[0])), (0, 0))), 1)))
    results = np.concatenate(parts)[order.argsort()]
    return to_sparse(results[:, None] if axis else results[None])


def first_places(x: Value, best: Value, dim: Value) -> Array:
    """Where along each line its element of `best` first stands, from 1."""
    axis = int(x.shape[0] == 1) if dim is None else axis_of(EMPTY, dim)
    s, wanted = to_sparse(x.T if axis else x), vector(best)
    rows, lines, entries = triples(s)
    places = np.where(wanted == 0, np.diff(s.indptr), s.shape[0])
    ranks = np.arange(rows.size) - s.indptr[lines]
    after_zero = (wanted[lines] == 0) & (rows != ranks)
    np.minimum.at(places, lines[after_zero], ranks[after_zero])
    np.minimum.at(places, lines[entries == wanted[lines]], rows[entries == wanted[lines]])
    return (places % s.shape[0] + 1.0).reshape(best.shape)
