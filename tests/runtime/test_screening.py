"""The quick way through an entry check gives what the check itself gives."""

import itertools

import numpy as np
import pytest

from octnn import runtime as rt
from octnn.runtime.entry import CALLS_BEFORE_SCREEN

SIGNATURES = [
    ((), {"a": "float", "b": "finite"}),
    ((), {"a": "index", "b": "any"}),
    ((), {"a": "(m, n)", "b": "(n,)"}),
    ((), {"a": "(b,) row", "b": "int"}),
    (("a >= 2",), {"a": "whole", "b": "(_, _) uint8"}),
    ((), {"a": "{x: (n,), y: float}", "b": "(n,) or []"}),
    ((), {"a": "{x: (2,), y?: index, ...}", "b": "ascii"}),
]
NUMBERS = [0, 1, 2, 3, -1, 2.0, 2.5, np.nan, np.inf, 2**40, True, np.float64(3), np.int64(2), np.uint8(2), 1j]
ARRAYS = [
    np.ones(shape, dtype)
    for shape in [(), 0, 2, 3, (0, 0), (1, 2), (2, 1), (3, 2), (200, 2)]
    for dtype in (float, int, bool, np.uint8)
]
STRUCTS = [{"x": x, "y": y} for x in (np.ones(2), np.arange(3), 1) for y in (1, 0.5)]
VALUES = [*NUMBERS, *ARRAYS, *STRUCTS, {"x": np.ones(2)}, {**STRUCTS[0], "z": 1}, "ab", "é", None, [1, 2]]


def described(x):
    if isinstance(x, dict):
        return [(name, described(each)) for name, each in x.items()]
    return (x.dtype, x.shape, x.strides, x.tobytes()) if isinstance(x, np.ndarray) else (type(x), repr(x))


def outcome(function, arguments):
    try:
        return list(map(described, function(*arguments)))
    except rt.ShapeError as error:
        return str(error)


@pytest.mark.parametrize(("limits", "notations"), SIGNATURES, ids=str)
def test_a_busy_function_takes_the_same_by_position_as_by_keyword(limits, notations):
    """Keywords always go through the check itself."""
    function = rt.shapes(*limits, **notations)(lambda a, b: (a, b))
    for _ in range(CALLS_BEFORE_SCREEN):
        outcome(function, (1, 1))
    for pair in itertools.product(VALUES, repeat=2):
        assert outcome(function, pair) == outcome(lambda a, b: function(a=a, b=b), pair)
