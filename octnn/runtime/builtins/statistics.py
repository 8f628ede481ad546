"""Means, spreads, counts and groups."""

import math

import numpy as np

from octnn.runtime.builtins.reductions import reducible, summed
from octnn.runtime.calling import feval
from octnn.runtime.classes import convert
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.forms import is_surely_scalar, known, lacks, only_options
from octnn.runtime.operators import rdivide
from octnn.runtime.registry import builtin
from octnn.runtime.sparsity.making import stays_sparse
from octnn.runtime.sparsity.reducing import reduced
from octnn.runtime.subscripts import listed, resolve
from octnn.runtime.values import (
    EMPTY,
    Array,
    Dense,
    Value,
    along,
    blank,
    floating,
    is_cell,
    is_empty,
    is_sparse,
    is_vector,
    matrix,
    number,
    numeric,
    plain,
    shape_of,
    vector,
    whole,
    wholes,
)

_OVER_ALL = only_options("all", after=1)
_QUARTERS = np.linspace(0, 1, 5)[None]


def _samples(x: Value, dim: Value) -> tuple[Array, int]:
    return (vector(floating(x))[:, None], 0) if isinstance(dim, str) else reducible(floating(x), dim)


@builtin(returns="real-default reduced-dim", fresh=True, check=_OVER_ALL)
def mean(x: Value, dim: Value = None) -> Array:
    if dim is None and type(a := plain(x)) is Dense and a.size and 1 in a.shape:
        return summed(a, None) / a.size
    if is_sparse(x) and not isinstance(dim, str):
        totals = reduced(lambda a, dim: summed(*reducible(floating(a), dim), keepdims=True), x, dim)
        return rdivide(totals, math.prod(x.shape) / max(math.prod(totals.shape), 1))
    a, axis = _samples(x, dim)
    return summed(a, axis, keepdims=True) / a.shape[axis]


@builtin(returns="real reduced-dim", fresh=True, check=only_options(after=1))
def meansq(x: Value, dim: Value = None) -> Value:
    return mean(abs(floating(x)) ** 2, dim)


@builtin(returns="closed array", fresh=True, check=_OVER_ALL)
def median(x: Value, dim: Value = None) -> Array:
    a, axis = _samples(x, dim)
    if not a.size:
        raise Error("median: X cannot be an empty matrix")
    return convert(np.median(a, axis, keepdims=True), matrix(x).dtype)


@builtin(returns="closed array; real array", outputs=2, fresh=True)
@stays_sparse
def mode(x: Value, dim: Value = None) -> Value:
    a, axis = reducible(numeric(x), dim)
    if not a.size:
        raise Unsupported("mode of an empty array")
    ordered, steps = np.sort(a, axis), np.indices(a.shape)[axis]
    starts = np.maximum.accumulate(np.where(ordered != np.roll(ordered, 1, axis), steps, 0), axis)
    counts = steps - starts + 1
    commonest = np.take_along_axis(ordered, counts.argmax(axis, keepdims=True), axis)
    return convert(commonest, matrix(x).dtype), counts.max(axis, keepdims=True)


@builtin(returns="real array", fresh=True, check=_OVER_ALL)
def var(x: Value, normalisation: Value = 0, dim: Value = None) -> Array:
    if isinstance(normalisation, str):
        normalisation, dim = 0, normalisation
    a, axis = _samples(x, dim)
    count = a.shape[axis]
    if not is_empty(normalisation) and (
        shape_of(normalisation) != (1, 1) or number(normalisation) not in (0, 1)
    ):
        weights = vector(floating(normalisation))
        if weights.size != count or (weights < 0).any():
            raise Error("var: W must be 0, 1, or a weight for each observation")
        squares = abs(a - np.average(a, axis, weights, keepdims=True)) ** 2
        return np.average(squares, axis, weights, keepdims=True)
    centred = a - summed(a, axis, keepdims=True) / count
    divisor = count - (count > 1 and (is_empty(normalisation) or number(normalisation) == 0))
    return summed((centred * centred.conj()).real, axis, keepdims=True) / divisor


@builtin(returns="real array", fresh=True, check=_OVER_ALL)
def std(x: Value, normalisation: Value = 0, dim: Value = None) -> Array:
    return np.sqrt(var(x, normalisation, dim))


@builtin(returns="closed array", fresh=True)
@stays_sparse
def range_(x: Value, dim: Value = None) -> Array:
    a, axis = along(numeric(x), dim)
    spread = floating(np.fmax.reduce(a, axis, keepdims=True)) - floating(
        np.fmin.reduce(a, axis, keepdims=True)
    )
    return convert(spread, a.dtype)


@builtin(returns="real like", fresh=True)
def center(x: Value, dim: Value = None) -> Array:
    a, axis = along(floating(x), dim)
    return a - summed(a, axis, keepdims=True) / a.shape[axis]


@builtin(returns="real like; real array; real array", outputs=3, fresh=True)
def zscore(x: Value, normalisation: Value = 0, dim: Value = None) -> Value:
    spread = matrix(std(x, normalisation, dim))
    return matrix(center(x, dim)) / np.where(spread == 0, 1, spread), mean(x, dim), spread


def _centred_columns(x: Value) -> Array:
    a = floating(x)
    return matrix(center(a.T if len(a) == 1 else a, 1))


@builtin(
    returns="real array",
    fresh=True,
    check=lacks(
        "of two arrays, which differs between versions of Octave,", lambda _, y=0: not is_surely_scalar(y)
    ),
)
def cov(x: Value, normalisation: Value = 0) -> Array:
    if whole(normalisation) not in (0, 1):
        raise Error("cov: normalization OPT must be 0 or 1")
    a = _centred_columns(x)
    return a.conj().T @ a / max(len(a) - 1 + whole(normalisation), 1)


@builtin(returns="real matrix", fresh=True)
def corr(x: Value, y: Value = None) -> Array:
    a, b = _centred_columns(x), _centred_columns(x if y is None else y)
    if len(a) < 2:
        raise Unsupported("the correlation of one observation")
    return a.T @ b / np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0))


@builtin(returns="real matrix", fresh=True)
def corrcoef(x: Value, y: Value = None) -> Value:
    return corr(x if y is None else np.column_stack([vector(x), vector(y)]))


@builtin(returns="real array", fresh=True)
def quantile(x: Value, fractions: Value = EMPTY, dim: Value = None) -> Array:
    a, axis = along(floating(x), dim)
    if is_empty(fractions):
        fractions = _QUARTERS
    levels = np.nanquantile(a, vector(numeric(fractions)), axis, method="hazen")
    return (
        levels.reshape(shape_of(fractions))
        if dim is None and is_vector(a.shape)
        else np.moveaxis(levels, 0, axis)
    )


@builtin(returns="real array", fresh=True)
def prctile(x: Value, percents: Value = EMPTY, dim: Value = None) -> Value:
    return quantile(x, numeric(percents) / 100, dim)


@builtin(returns="real array; whole like", outputs=2, fresh=True)
def histc(x: Value, edges: Value, dim: Value = None) -> Value:
    a, axis = along(floating(x), dim)
    limits = np.sort(vector(floating(edges)))
    bins = np.where(a <= limits[-1], np.searchsorted(limits, a, "right"), 0)
    counts = blank((*a.shape[:axis], limits.size + 1, *a.shape[axis + 1 :]), np.dtype(float))
    places: list[Value] = list(np.indices(a.shape))
    places[axis] = bins
    np.add.at(counts, tuple(places), 1)
    return np.delete(counts, 0, axis), bins


@builtin(returns="whole like2", fresh=True)
def lookup(table: Value, x: Value) -> Array:
    limits, a = vector(floating(table)), floating(x)
    way = -1 if limits.size > 1 and limits[0] > limits[-1] else 1
    return np.searchsorted(way * limits, way * a, "right")


@builtin(returns="any", effects=True, fresh=True)
def accumarray(
    subscripts: Value, values: Value, size: Value = EMPTY, function: Value = EMPTY, fill: Value = 0
) -> Array:
    columns = (
        [vector(each) for each in vector(subscripts)] if is_cell(subscripts) else list(numeric(subscripts).T)
    )
    resolved = [resolve(column, 0) for column in columns]
    shape = tuple([each.top for each in resolved] if is_empty(size) else wholes(size))
    extents = (math.prod(shape),) if len(columns) == 1 else shape
    shape = shape if len(shape) > 1 else (*shape, 1)
    places = np.ravel_multi_index(tuple(map(listed, resolved)), extents, order="F")
    entries = np.broadcast_to(vector(numeric(values)), places.shape)
    order = places.argsort(kind="stable")
    used, starts = np.unique(places[order], return_index=True)
    if is_empty(function):
        results = np.add.reduceat(entries[order], starts)
    else:
        groups = (
            [feval(function, group) for group in np.split(entries[order], starts[1:])] if used.size else []
        )
        results = np.concatenate([vector(each) for each in groups] or [entries])
    if results.size != used.size:
        raise Error("accumarray: the function must give one value for each group")
    table = blank((math.prod(shape),), results.dtype)
    if results.dtype.kind != "O":
        table[:] = 0 if is_empty(fill) else number(fill)
    table[used] = results
    return table.reshape(shape, order="F")


@builtin(returns="closed array", fresh=True)
def nchoosek(x: Value, k: Value) -> Value:
    from itertools import combinations

    if shape_of(x) == (1, 1):
        if whole(k) > whole(x):
            raise Error("nchoosek: cannot choose that many")
        return float(math.comb(whole(x), whole(k)))
    if not is_vector(shape_of(x)):
        raise Error("nchoosek: cannot choose from a matrix")
    items = vector(x)
    picks = np.array(list(combinations(range(items.size), whole(k))), int)
    return items[picks.reshape(len(picks), whole(k))]


def _is_unsorted(x: Value) -> bool:
    return not is_cell(known(x)) and bool((np.diff(vector(floating(known(x)))) < 0).any())


@builtin(
    returns="closed matrix",
    fresh=True,
    check=lacks("of unsorted values, whose order differs between versions of Octave,", _is_unsorted),
)
def perms(x: Value) -> Array:
    from itertools import permutations

    items = vector(x)
    return items[np.array(list(permutations(reversed(range(items.size)))), int)]


@builtin(returns="closed array; closed array", outputs=2, fresh=True)
def bounds(x: Value, dim: Value = None) -> Value:
    a, axis = along(numeric(x), dim)
    return np.fmin.reduce(a, axis, keepdims=True), np.fmax.reduce(a, axis, keepdims=True)


@builtin(returns="real array", fresh=True)
def rescale(x: Value, low: Value = 0, high: Value = 1) -> Array:
    a = floating(x)
    least, most = np.nanmin(a), np.nanmax(a)
    return number(low) + (a - least) / (most - least or 1) * (number(high) - number(low))


def _moment(name: str, order: int) -> None:
    @builtin(name, returns="real array", fresh=True)
    def moment(x: Value) -> Value:
        return matrix(mean(matrix(center(x)) ** order)) / matrix(std(x, 1)) ** order


_moment("skewness", 3)
_moment("kurtosis", 4)
