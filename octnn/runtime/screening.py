"""A quick way through an entry check, for a function that is called over and over.

The check takes far longer than a small function's body. A screen is one expression, compiled for the stated
shapes, that passes the usual forms of arguments in sizes that the check has passed before.
"""

import math
from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from octnn.runtime.conforming import LARGEST_WHOLE, is_tall
from octnn.runtime.shapes import STORED, UNKNOWN, WHOLE, Shape
from octnn.runtime.values import DOUBLE, REAL, Dense, Double, Value

Arguments: TypeAlias = tuple[Value, ...]
Screen: TypeAlias = Callable[[Arguments], Sequence[Value] | None]
MOST_SIZES = 256  # so many combinations of sizes are kept for each function

_SOURCE = """
def screen(arguments):
    if len(arguments) == {count}:
        {names}, = arguments
        if {tests}:
            return {converted},
"""
_NAMES = {
    "Dense": Dense,
    "Double": Double,
    "DOUBLE": DOUBLE,
    "INT": np.dtype(int),
    "REAL": REAL,
    "isfinite": math.isfinite,
    **{name: np.dtype(name) for name in STORED if name != "int64"},  # Octave's int64 has a mark
}


class _Code(NamedTuple):
    """Python about one value."""

    tests: list[str]
    converted: str
    sizes: Sequence[str] = ()


def _scalar(x: str, shape: Shape) -> _Code:
    if shape.element in WHOLE:
        least = max(WHOLE[shape.element], -LARGEST_WHOLE)
        tests = [f"type({x}) in REAL", f"{least} <= {x} <= {LARGEST_WHOLE}", f"{x} % 1 == 0"]
        return _Code(tests, f"int({x})")
    if shape.element not in ("float", "double", "finite"):
        return _Code(["False"], x)
    tests = [f"type({x}) in REAL", *[f"isfinite({x})"] * (shape.element == "finite")]
    return _Code(tests, f"({x} if type({x}) is Double else Double({x}))")


def _array(x: str, shape: Shape) -> _Code:
    tests, sizes = [f"type({x}) is Dense", f"{x}.ndim == {len(shape.sizes)}"], (f"{x}.shape",)
    if shape.element in ("float", "double"):
        tests.append(f"({x}.dtype is DOUBLE or {x}.dtype is INT)")
        return _Code(tests, f"({x} if {x}.dtype is DOUBLE else {x}.astype(float))", sizes)
    return _Code([*tests, f"{x}.dtype is {shape.element}" if shape.element in _NAMES else "False"], x, sizes)


def _struct(x: str, shape: Shape) -> _Code:
    tests = [f"type({x}) is dict", *[f"len({x}) == {len(shape.fields)}"] * (not shape.is_open)]
    entries, sizes = [f"**{x}"], list[str]()
    for name, each in shape.fields:  # one that may be missing has a ? in its name, so it is never found
        field = _code(f"{x}[{name!r}]", each)
        tests += [f"{name!r} in {x}", *field.tests]
        entries.append(f"{name!r}: {field.converted}")
        sizes += field.sizes
    return _Code(tests, f"{{{', '.join(entries)}}}", sizes)


def _code(x: str, shape: Shape) -> _Code:
    match shape.form:
        case "unknown":
            return _Code([], x)
        case "scalar":
            return _scalar(x, shape)
        case "any" if shape.element in ("float", "double"):
            return _scalar(x, shape)
        case "array":
            return _array(x, shape)
        case "struct":
            return _struct(x, shape)
        case "str":
            return _Code([f"type({x}) is str", *[f"{x}.isascii()"] * (shape.element == "ascii")], x)
    return _Code(["False"], x)


def screen_for(
    names: Sequence[str],
    shapes: Mapping[str, Shape],
    counts: Container[str],
    fits: Callable[[Arguments], bool],
) -> Screen:
    """It gives the arguments as the check would, or None to leave them to the check.

    `counts` are the whole numbers that sizes or limits speak of. `fits` is the check's word on new sizes.
    """
    places = [f"x{place}" for place in range(len(names))]
    codes = [_code(x, shapes.get(name, UNKNOWN)) for x, name in zip(places, names, strict=True)]
    sizes = [each for code in codes for each in code.sizes]
    sizes += [x for x, name in zip(places, names, strict=True) if name in counts]
    tests = [each for code in codes for each in code.tests]
    tests += [f"(known.get(sizes := ({', '.join(sizes)},)) or learn(sizes, arguments))"] * bool(sizes)
    known: dict[Arguments, bool] = {}

    def learn(sizes: Arguments, arguments: Arguments) -> bool:
        if sizes not in known and len(known) < MOST_SIZES:
            known[sizes] = not any(type(each) is tuple and is_tall(each) for each in sizes) and fits(
                arguments
            )
        return known.get(sizes, False)

    source = _SOURCE.format(
        count=len(names),
        names=", ".join(places),
        tests="False" if "False" in tests else " and ".join(tests) or "True",
        converted=", ".join(code.converted for code in codes),
    )
    namespace: dict[str, Value] = {**_NAMES, "known": known, "learn": learn}
    exec(source, namespace)
    return namespace["screen"]
