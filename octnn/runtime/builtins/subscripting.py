"""Indexing by a list of subscripts."""

from octnn.files.values import struct_value
from octnn.runtime.containers import assign_path
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.indexing import content, field, index
from octnn.runtime.registry import builtin
from octnn.runtime.subscripts import ALL
from octnn.runtime.values import Value, copy, is_cell, shape_of, text, value, vector


@builtin(returns="struct array")
def substruct(*pairs: Value) -> Value:
    if not pairs or len(pairs) % 2 or any(text(kind) not in ("()", "{}", ".") for kind in pairs[::2]):
        raise Error('substruct: it needs pairs of "()", "{}" or "." and subscripts')
    return struct_value(
        {"type": [*pairs[::2]], "subs": [copy(value(each)) for each in pairs[1::2]]}, (1, len(pairs) // 2)
    )


def _path(steps: Value) -> list[Value]:
    path: list[Value] = []
    for step in vector(steps):
        kind, given = step["type"], step["subs"]
        if kind == ".":
            path.append("." + text(given))
        else:
            subscripts = [
                ALL if isinstance(each, str) and each == ":" else each
                for each in (vector(given) if is_cell(given) else [given])
            ]
            path.append(tuple(subscripts) if kind == "()" else subscripts)
    return path


@builtin(returns="any", effects=True)
def subsref(x: Value, steps: Value) -> Value:
    for step in _path(steps):
        x = (
            field(x, step[1:])
            if isinstance(step, str)
            else (index if isinstance(step, tuple) else content)(x, *step)
        )
    return x


@builtin(returns="any", effects=True)
def subsasgn(x: Value, steps: Value, new: Value) -> Value:
    path = _path(steps)
    if path and isinstance(path[-1], tuple) and shape_of(new) == (0, 0):
        raise Unsupported("subsasgn of [], which may or may not delete,")
    return assign_path(x, new, *path) if path else new
