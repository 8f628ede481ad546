"""Writing into cells and structs, at any depth."""

from collections.abc import Callable

import numpy as np

from octnn.runtime.assignment import delete, put, with_fields
from octnn.runtime.classes import type_name
from octnn.runtime.errors import Error
from octnn.runtime.indexing import contents, fields, index
from octnn.runtime.objects import Object
from octnn.runtime.subscripts import folded, one_element, resolve
from octnn.runtime.values import (
    Value,
    cell_array,
    copy,
    field_names,
    is_cell,
    is_empty,
    kind_of,
    matrix,
    shape_of,
    value,
)

DELETE = object()  # the `[]` of a deletion, for `assign_path`

Step = str | tuple[Value, ...] | list[Value]


def _stored(new: Value) -> Value:
    """A copy, so that the caller may go on to change its own array in place."""
    return copy(value(new))


def assign_content(cell: Value, new: Value, *subscripts: Value) -> Value:
    """What `cell` is after `cell{subscripts...} = new`."""
    return put_content(_shallow(cell), new, *subscripts)


def put_content(cell: Value, new: Value, *subscripts: Value) -> Value:
    """As `assign_content`, but it writes into `cell` where it can."""
    return _with_content(cell, _stored(new), subscripts)


def _with_content(cell: Value, new: Value, subscripts: tuple[Value, ...]) -> Value:
    if type(cell) is np.ndarray and cell.dtype.char == "O":
        place = one_element(cell, subscripts)
        if place is not None:
            cell[place] = new
            return cell
    if cell is not None and not is_cell(cell):
        if not is_empty(cell):
            raise Error(f"{type_name(cell)} cannot be indexed with {{")
        cell = None
    extents = folded((0, 0) if cell is None else shape_of(cell), len(subscripts))
    if any(resolve(each, extent).length > 1 for each, extent in zip(subscripts, extents, strict=True)):
        raise Error("invalid number of output arguments for expression X{...} = VAL")
    return put(cell, cell_array([new]), *subscripts)


def assign_field(struct: Value, new: Value, name: str) -> dict[str, Value]:
    """What `struct` is after `struct.name = new`."""
    return _with_field(struct, _stored(new), name)


def _with_field(struct: Value, new: Value, name: str) -> dict[str, Value]:
    if not isinstance(name, str):
        raise Error("dynamic structure field names must be strings")
    if isinstance(struct, Object):
        return put_path(struct, new, "." + name)
    if not isinstance(struct, dict):
        struct = value(struct)
    if isinstance(struct, dict):
        return {**struct, name: new}
    if struct is None or (is_empty(struct) and kind_of(struct) != "V"):
        return {name: new}
    raise Error(f"invalid use of a {type_name(struct)} in an assignment to a field")


def assign_path(x: Value, new: Value, *path: Step) -> Value:
    """What `x` is after `x.a(i, j){k} = new`, whose path is `".a", (i, j), [k]`."""
    return put_path(_shallow(x), copy(new), *path)


def put_path(x: Value, new: Value, *path: Step) -> Value:
    """As `assign_path`, but it writes into `x` itself, and stores `new` itself. Its parts may be shared."""
    return _along(x, new, path, _shallow)


def put_deep(x: Value, new: Value, *path: Step) -> Value:
    """As `put_path`, but it writes into the parts of `x` too, which must all be its own."""
    return _along(x, new, path, lambda part: part)


def _shallow(x: Value) -> Value:
    return x.copy(order="K") if isinstance(x, np.ndarray) else dict(x) if isinstance(x, dict) else copy(x)


def _along(x: Value, new: Value, path: tuple[Step, ...], writable: Callable[[Value], Value]) -> Value:
    if isinstance(x, Object):
        x.put(new, *path)
        return x
    if slot := _slot(x, path):
        holder, key, rest = slot
        if rest:
            new = _along(writable(holder[key]), new, rest, writable)
        holder[key] = value(new)
        return x
    step, rest = path[0], path[1:]
    if rest:
        new = _along(writable(_inside(x, step)), new, rest, writable)
    if isinstance(step, str):
        return _with_field(x, value(new), step[1:])
    if isinstance(step, list):
        return _with_content(x, value(new), tuple(step))
    if new is DELETE:
        return delete(x, *step)
    if rest and isinstance(new, dict) and x is not None and (kind_of(x) == "V" or is_empty(x)):
        # `s(i).name = v` may add a field to all elements, and may make a struct array of [].
        names = list(dict.fromkeys([*field_names(matrix(x)), *new]))
        x, new = with_fields(matrix(x), names), with_fields(matrix(new), names)
    return put(x, new, *step)


def _slot(x: Value, path: tuple[Step, ...]) -> tuple[Value, Value, tuple[Step, ...]] | None:
    """The holder and the key of an existing field or cell where the path begins, and the rest of the path."""
    match x, path:
        case dict(), [str(name), *_] if name[1:] in x:
            return x, name[1:], path[1:]
        case np.ndarray(), [list(step), *_] if x.dtype.kind == "O":
            place = one_element(x, tuple(step))
            return (x, place, path[1:]) if place else None
        case np.ndarray(), [tuple(step), str(name), *_] if name[1:] in field_names(x):
            place = one_element(x, step)
            return (x[name[1:]], place, path[2:]) if place else None
    return None


def _inside(x: Value, step: Step) -> Value:
    """What one step leads to, or None where that does not exist yet."""
    if x is None or is_empty(x):
        return None
    if isinstance(step, str):
        if kind_of(x) == "V" and step[1:] not in field_names(matrix(x)):
            return None
        return _only(fields(x, step[1:]))
    try:
        return index(x, *step) if isinstance(step, tuple) else _only(contents(x, *step))
    except Error as error:
        if error.identifier != "Octave:index-out-of-bounds":
            raise
        return None


def _only(values: list[Value]) -> Value:
    if len(values) != 1:
        raise Error("a cs-list cannot be further indexed")
    return values[0]


def peek(x: Value, *path: Step) -> Value:
    """The value along a path, or None where there is none yet: what `end` counts on the left of `=`."""
    for step in path:
        x = _inside(x, step)
    return x
