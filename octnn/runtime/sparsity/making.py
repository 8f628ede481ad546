"""Making sparse matrices, taking them apart, and giving a builtin a sparse form."""

import functools
from collections.abc import Callable

import numpy as np

from octnn.runtime.classes import convert, type_name
from octnn.runtime.errors import Error
from octnn.runtime.registry import Function
from octnn.runtime.values import (
    DOUBLE,
    Array,
    Shape,
    Value,
    is_sparse,
    is_structured,
    matrix,
    numeric,
    shape_of,
    value,
    vector,
)


def to_sparse(x: Value) -> Value:
    """Any matrix as a `csc_array` with sorted rows and no stored zero. It may share memory with `x`."""
    from scipy.sparse import csc_array

    if is_structured(x):
        if type(x) is csc_array and x.dtype.char in "?dD" and x.has_canonical_format and x.data.all():
            return x
        return tidied(csc_array(x, copy=True))
    a = matrix(x)
    if a.dtype.kind not in "bfcU":
        raise Error(f"sparse: wrong type argument '{type_name(x)}'")
    if a.ndim > 2:
        raise Error("sparse: a sparse matrix has two dimensions")
    a = a if a.dtype.kind == "b" else convert(matrix(value(numeric(a))), DOUBLE)
    columns, rows = a.T.nonzero()
    starts = columns.searchsorted(np.arange(a.shape[1] + 1))
    index = np.int32 if a.size < 2**31 else np.int64
    made = unchecked(
        "csc", a.shape, data=a[rows, columns], indices=rows.astype(index), indptr=starts.astype(index)
    )
    made.has_canonical_format = True
    return made


def tidied(made: Value) -> Value:
    """A new result of SciPy's, which is changed, in canonical form."""
    made = made.tocsc()
    made.sum_duplicates()
    made.eliminate_zeros()
    if made.dtype.kind == "c" and not made.data.imag.any():
        made.data = made.data.real.copy()
    if made.dtype.char not in "?dD":
        made.data = made.data.astype(complex if made.dtype.kind == "c" else float)
    return made


def triples(x: Value) -> tuple[Array, Array, Array]:
    """The rows and the columns, from 0, and the values of the nonzeros, in column-major order."""
    s = to_sparse(x)
    return s.indices.astype(np.intp), np.arange(s.shape[1]).repeat(np.diff(s.indptr)), s.data


def flattened(x: Value) -> tuple[Array, Array]:
    """The column-major positions and the values of the nonzeros."""
    rows, columns, entries = triples(x)
    return columns * shape_of(x)[0] + rows, entries


def assembled(rows: Array, columns: Array, entries: Array, shape: Shape) -> Value:
    """Entries that share a place are added."""
    from scipy.sparse import csc_array

    return tidied(csc_array((entries, (rows, columns)), shape=shape))


def unflattened(positions: Array, entries: Array, shape: Shape) -> Value:
    columns, rows = np.divmod(positions, max(shape[0], 1))
    return assembled(rows, columns, entries, shape)


def refilled(function: Function, x: Value) -> Value:
    """`function` of the nonzeros alone, which it gets as a column."""
    made = to_sparse(x).copy()
    made.data = vector(function(made.data[:, None]))
    return tidied(made)


def mapped(function: Function, x: Value) -> Value:
    """A function of each element."""
    if function(x.dtype.type(0)) != 0:
        return to_sparse(function(matrix(x)))
    return refilled(function, x)


def sparse_form(special: Function, operands: int | None = 1) -> Callable[[Function], Function]:
    """Call `special(function, *arguments)` instead, where one of the first `operands` is sparse."""

    def decorate(function: Function) -> Function:

        def choose(*arguments: Value, **options: Value) -> Value:
            if any(map(is_sparse, arguments[:operands])):
                return special(function, *arguments, **options)
            return function(*arguments, **options)

        choose.__kwdefaults__ = function.__kwdefaults__
        return functools.update_wrapper(choose, function)

    return decorate


def through_full(function: Function, *arguments: Value, **options: Value) -> Value:
    """Work on the full matrices, and make the first output sparse."""
    results = function(*[matrix(each) if is_sparse(each) else each for each in arguments], **options)
    return (to_sparse(results[0]), *results[1:]) if type(results) is tuple else to_sparse(results)


stays_sparse = sparse_form(through_full)
maps_sparse = sparse_form(mapped)


def looked_up(positions: Array, entries: Array, wanted: Array) -> Array:
    """The elements at the `wanted` positions, of a matrix that has been `flattened`."""
    places = positions.searchsorted(wanted)
    is_stored = np.append(positions, -1)[places] == wanted
    return np.append(entries, np.zeros(1, entries.dtype))[np.where(is_stored, places, -1)]


@functools.lru_cache(maxsize=128)
def _template(form: str, shape: Shape) -> Value:
    from scipy import sparse

    return getattr(sparse, f"{form}_array")(shape)


def unchecked(form: str, shape: Shape, **arrays: Array) -> Value:
    """A SciPy array of these attributes. For a small one, the constructor would take most of the time."""
    template = _template(form, shape)
    made = object.__new__(type(template))
    made.__dict__ = template.__dict__ | arrays
    return made
