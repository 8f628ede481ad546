"""Writing: `X(i, j) = v`, with growth, and `X(i, :) = []`."""

from weakref import WeakValueDictionary

import numpy as np

from octnn.runtime.classes import Class, convert, type_name
from octnn.runtime.errors import Error, nonconformant
from octnn.runtime.subscripts import (
    ALL,
    Subscript,
    crossed,
    folded,
    is_colon,
    linear,
    listed,
    one_block,
    one_element,
    resolve,
)
from octnn.runtime.values import (
    DOUBLE,
    REAL,
    Array,
    Dense,
    Shape,
    Value,
    blank,
    cell_array,
    copy,
    field_names,
    is_cell,
    kind_of,
    matrix,
    padded,
    shape_of,
    value,
    vector,
)

_LONG = 500  # below this a copy costs less than the bookkeeping
_with_room: WeakValueDictionary[int, Array] = WeakValueDictionary()


def assign(x: Value, new: Value, *subscripts: Value) -> Value:
    """What `x` is after `x(subscripts...) = new`. `x` is None where it is not yet defined."""
    return put(copy(x), new, *subscripts)


def put(x: Value, new: Value, *subscripts: Value) -> Value:
    """As `assign`, but it writes into `x` where it can."""
    if type(x) is Dense and x.dtype == DOUBLE and x.ndim == 2 and x.size > 1:
        if type(new) is Dense and new.size == 1 and new.dtype.kind in "if":
            new = value(new)
        is_number = type(new) in REAL
        if is_number and len(subscripts) == 1 and type(i := subscripts[0]) is int and 0 < i <= len(x):
            x[i - 1, 0] = new
            return x
        if len(subscripts) == 2 and subscripts[0] is ALL and _is_next_column(x, new, subscripts[1]):
            grown = np.empty((len(x), x.shape[1] + 1), order="F")
            grown[:, :-1], grown[:, -1:] = x, new
            return grown
        place = one_element(x, subscripts) if is_number else None
        if place is None and (is_number or (type(new) is Dense and new.dtype == DOUBLE)):
            block = one_block(x, subscripts)
            place = block if block is not None and (is_number or x[block].shape == new.shape) else None
        if place is not None:
            x[place] = new
            return x
    elif type(x) is str and type(new) is str and len(subscripts) == 1 and (x + new).isascii():
        where = resolve(subscripts[0], len(x))
        if type(where.positions) is slice and where.positions.step in (None, 1) and where.length == len(new):
            start = where.top - where.length
            if new and start <= len(x):
                return x[:start] + new + x[where.top :]
    if not subscripts:
        raise Error("invalid empty index in indexed assignment")
    a, b = _in_one_class(x, new)
    if len(subscripts) == 1:
        return value(_put_linearly(a, b, subscripts[0]))
    return value(_put_crossed(a, b, subscripts))


def _is_next_column(x: Array, new: Value, column: Value) -> bool:
    """`x(:, end + 1) = new`, by which features are built up."""
    if type(column) not in REAL or column != x.shape[1] + 1:
        return False
    return type(new) in REAL or (type(new) is Dense and new.dtype == DOUBLE and new.shape == (len(x), 1))


def _in_one_class(x: Value, new: Value) -> tuple[Array, Array]:
    if x is not None and is_cell(x) and not is_cell(new):
        return matrix(x), cell_array([copy(value(new))])
    b = matrix(new)
    a = blank((0, 0), b.dtype) if x is None else matrix(x)
    kinds = a.dtype.kind + b.dtype.kind
    if kinds == "VV":
        if field_names(a) and set(field_names(a)) != set(field_names(b)):
            raise Error("incompatible fields in struct assignment")
        names = list(field_names(a) or field_names(b))
        return with_fields(a, names), with_fields(b, names)
    if kinds != "OO" and ("O" in kinds or "V" in kinds or (kinds == "bU" and a.size != 1)):
        raise Error(
            f"operator =: no conversion for assignment of '{type_name(new)}' to indexed '{type_name(a)}'"
        )
    dtype = _class_after(a.dtype, b.dtype)
    return convert(a, dtype), convert(b, dtype)


def _class_after(old: Class, new: Class) -> Class:
    """An array keeps its class, but for the few pairs that Octave takes to double."""
    if new.kind == "c":
        return np.result_type(old, 1j) if old.kind in "fc" else np.dtype(complex)
    if old.kind in "bU" and (new.char == "f" or (old.kind == "U" and new.kind in "iu")):
        return DOUBLE
    return old


def with_fields(records: Array, names: list[str]) -> Array:
    """A struct array with just these fields, in this order; new ones hold []."""
    if field_names(records) == tuple(names):
        return records
    result = blank(records.shape, np.dtype([(name, object) for name in names]))
    for name in set(names) & set(field_names(records)):
        result[name] = records[name]
    return result


def resized(a: Array, shape: Shape) -> Array:
    grown = blank(shape, a.dtype)
    if a.size:
        a = padded(a, len(shape))
        grown[tuple(map(slice, a.shape))] = a
    return grown


def _lengthened(a: Array, shape: Shape) -> Array:
    """A vector with one more element, and room behind it, so that `x(end + 1) = v` takes constant time."""
    store = a.base if _with_room.pop(id(a), None) is a else None
    if store is None or store.size == a.size:
        store = blank((2 * a.size,), a.dtype)
        store[: a.size] = vector(a)
    longer = store[: a.size + 1].reshape(shape)
    _with_room[id(longer)] = longer
    return longer


def _bad_resize() -> Error:
    return Error(
        "Invalid resizing operation or ambiguous assignment to an out-of-bounds array element",
        "Octave:invalid-resize",
    )


def _put_linearly(a: Array, b: Array, subscript: Value) -> Array:
    where = resolve(subscript, a.size)
    if b.size not in (1, where.length):
        raise nonconformant("=", (where.length, 1), b.shape)
    if where.top > a.size:
        if a.ndim > 2 or (a.shape[0] > 1 and a.shape[1] != 1):
            raise _bad_resize()
        shape = (1, where.top) if a.shape[0] < 2 else (where.top, 1)
        a = _lengthened(a, shape) if where.top == a.size + 1 > _LONG else resized(a, shape)
    if where.length:
        a[linear(a.shape, where)] = vector(b)
    return a


def _put_crossed(a: Array, b: Array, subscripts: tuple[Value, ...]) -> Array:
    count = len(subscripts)
    extents = folded(a.shape, count)
    resolved = [resolve(each, extents[axis], axis, count) for axis, each in enumerate(subscripts)]
    if not any(a.shape):
        resolved = _colons_fitted(resolved, b.shape)
    lengths = tuple([each.length for each in resolved])
    if b.size != 1 and [n for n in lengths if n != 1] != [n for n in b.shape if n != 1]:
        if 0 in lengths and b.size == 0:
            return a
        raise nonconformant("=", lengths, b.shape)
    needed = tuple(
        [
            each.top if not any(a.shape) else max(each.top, n)
            for each, n in zip(resolved, extents, strict=True)
        ]
    )
    if needed != extents:
        if count < a.ndim:
            raise _bad_resize()
        a, extents = resized(a, needed), needed
    target = a.reshape(extents, order="F")
    target[crossed(resolved)] = b.reshape((1,) * count if b.size == 1 else lengths)
    return target.reshape(a.shape, order="F")


def _colons_fitted(resolved: list[Subscript], shape: Shape) -> list[Subscript]:
    """In an assignment to [], a colon takes its extent from the right side."""
    free = [
        axis for axis, each in enumerate(resolved) if each.length != 1 or type(each.positions) is not slice
    ]
    offered = list(shape) if len(free) >= len(shape) else [size for size in shape if size != 1]
    fitted = list(resolved)
    for axis, size in zip(free, offered + [1] * len(free), strict=False):
        if fitted[axis].positions is ALL:
            fitted[axis] = resolve(ALL, size)
    return fitted


def delete(x: Value, *subscripts: Value) -> Value:
    """What `x` is after `x(subscripts...) = []`."""
    a, count = matrix(x), len(subscripts)
    if count == 1:
        return value(_delete_linearly(a, subscripts[0]))
    ndim, a = a.ndim, padded(a, count)
    resolved = [resolve(each, a.shape[axis], axis, count) for axis, each in enumerate(subscripts)]
    partial = [axis for axis, each in enumerate(subscripts) if not is_colon(each)]
    if len(partial) > 1:
        # Deleting nothing is allowed, if that shows before a second subscript that picks only a part.
        proper = [axis for axis in partial if resolved[axis].length != a.shape[axis]]
        if all(each.length for each in resolved[: proper[1] + 1 if len(proper) > 1 else None]):
            raise Error("a null assignment can only have one non-colon index")
        return value(a.copy())
    axis = partial[0] if partial else 0
    if axis >= ndim:
        raise Error("invalid dimension in delete_elements")
    _check_deletion("A(..,I,..)", resolved[axis], a.shape[axis])
    return value(np.delete(a, listed(resolved[axis]), axis))


def _delete_linearly(a: Array, subscript: Value) -> Array:
    where = resolve(subscript, a.size)
    if where.positions is ALL:
        return np.empty((0, 0), a.dtype)
    if not where.length:
        return a.copy()
    _check_deletion("A(I)", where, a.size)
    left = np.delete(vector(a), listed(where))
    # One element, or an unbroken range, leaves a row of all but a column; other subscripts leave a column.
    if type(where.positions) is slice:
        is_run = where.positions.step in (None, 1) or where.length == 1
    else:
        is_run = shape_of(subscript) == (1, 1) or (kind_of(subscript) == "b" and where.top == where.length)
    if a.ndim - a.shape.count(1) == 1 and (a.ndim == 2 or not is_run):
        return left.reshape([1 if size == 1 else left.size for size in a.shape])
    return left[None] if is_run else left[:, None]


def _check_deletion(form: str, where: Subscript, extent: int) -> None:
    if where.top > extent:
        raise Error(
            f"{form} = []: index out of bounds: value {where.top} out of bound {extent}",
            "Octave:index-out-of-bounds",
        )
