"""Holds a builtin's `returns` against a call of it. The evaluator does so for every call of every case."""

import numpy as np

from octnn import runtime as rt
from octnn.runtime.values import is_structured, is_text, kind_of, shape_of, trimmed

ALWAYS = {"double", "whole", "bool", "char", "scalar", "row"}


def is_dense(x):
    return callable(x) or (
        isinstance(x, str | int | float | np.generic | np.ndarray) and kind_of(x) not in "OV"
    )


def is_real_double(x):
    return rt.class_(x) == "double" and kind_of(x) == "f"


def is_whole(x):
    a = rt.matrix(x)
    return is_real_double(x) and bool((np.isfinite(a) & (a >= 0) & (a == np.floor(a))).all())


def has_kind(kind, x, arguments):
    numbers = [each for each in arguments if kind_of(each) in "iufc"]
    are_real = all(map(is_real_double, numbers))
    first = arguments[0] if arguments else None
    return {
        "any": lambda: True,
        "double": lambda: is_real_double(x),
        "whole": lambda: is_whole(x),
        "bool": lambda: rt.islogical(x),
        "text": lambda: isinstance(x, str) or not all(map(is_str_or_number, arguments)),
        "real": lambda: is_real_double(x) or not are_real,
        "real-default": lambda: is_real_double(x) or not are_real or any(map(is_text, arguments)),
        "closed": lambda: is_real_double(x) or not all(map(is_real_double, arguments)),
        "number": lambda: rt.class_(x) == "double" or any(rt.class_(each) != "double" for each in numbers),
        "same": lambda: rt.class_(x) == rt.class_(first) and (rt.isreal(x) or not rt.isreal(first)),
        "cellstr": lambda: rt.iscellstr(x),
        "handle": lambda: callable(x),
        "sparse": lambda: rt.issparse(x),
        "diagonal": lambda: rt.isdiag(x),
    }.get(kind, lambda: rt.class_(x) == kind)()


def is_str_or_number(x):
    return isinstance(x, str) or kind_of(x) in "biufc"


def broadcast(arguments):
    return trimmed(np.broadcast_shapes(*[(*shape_of(each), *[1] * 9)[:9] for each in arguments]))


def is_reduced(found, first, dims):
    if len(dims) > 1 or any(is_text(dim) or shape_of(dim) != (1, 1) for dim in dims):
        return True
    return found == shape_of(rt.sum(np.zeros(shape_of(first)), *dims))


def is_widest(found, arguments):
    wide = [shape_of(each) for each in arguments if not is_text(each) and shape_of(each) != (1, 1)]
    return len(wide) > 1 or [found] == (wide or [(1, 1)])


def is_query(arguments):
    return len(arguments) > 2 and not any(map(is_text, arguments[:3])) and rt.isvector(arguments[1])


def is_sized(found, sizes):
    return any(map(is_text, sizes)) or found == shape_of(rt.zeros(*sizes))


def has_shape(shape, x, arguments):
    found = tuple(shape_of(x))
    return {
        "array": lambda: True,
        "scalar": lambda: found == (1, 1),
        "row": lambda: found[:-1] == (1,) or isinstance(x, str),
        "column": lambda: found[1:] == (1,),
        "matrix": lambda: len(found) == 2,
        "like": lambda: found == shape_of(arguments[0]),
        "like2": lambda: found == shape_of(arguments[1]),
        "like3": lambda: found == shape_of(arguments[2]),
        "transposed": lambda: found == shape_of(arguments[0])[::-1],
        "broadcast": lambda: found == broadcast(arguments),
        "reduced": lambda: len(arguments) > 1 or is_reduced(found, arguments[0], []),
        "reduced-dim": lambda: is_reduced(found, arguments[0], arguments[1:]),
        "widest": lambda: is_widest(found, arguments),
        "queried": lambda: not is_query(arguments) or found == shape_of(arguments[2]),
        "sized": lambda: is_sized(found, arguments),
        "sized2": lambda: is_sized(found, arguments[1:]) if arguments[1:] else is_widest(found, arguments),
        "sized3": lambda: is_sized(found, arguments[2:]) if arguments[2:] else is_widest(found, arguments),
    }[shape]()


def untrue_declarations(entry, arguments, outputs):
    if outputs and not entry.returns:
        return ["no output"]
    are_dense = all(map(is_dense, arguments))
    for result, output in zip(entry.returns, outputs, strict=False):
        if are_dense and is_structured(output) and result.kind not in ("any", "sparse", "diagonal"):
            return ["not full"]
    return [
        word
        for result, output in zip(entry.returns, outputs, strict=False)
        for word, holds in zip(result, (has_kind, has_shape), strict=True)
        if (are_dense or word in ALWAYS) and not holds(word, output, arguments)
    ]
