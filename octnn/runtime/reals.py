"""Functions that a recorded run saw only real results of. Each raises where Octave's would turn complex."""

import numpy as np

from octnn.runtime.conforming import REMEDY, ShapeError
from octnn.runtime.values import Dense, Value


def _real(name: str, x: Value, is_complex: Value) -> Value:
    if is_complex.any() if type(is_complex) is Dense else is_complex:
        raise ShapeError(f"this {name} was ported for real results, but is complex here. {REMEDY}")
    return x


def sqrt(x: Value) -> Value:
    return np.sqrt(_real("sqrt", x, x < 0))


def log(x: Value) -> Value:
    return np.log(_real("log", x, x < 0))


def log2(x: Value) -> Value:
    return np.log2(_real("log2", x, x < 0))


def log10(x: Value) -> Value:
    return np.log10(_real("log10", x, x < 0))


def log1p(x: Value) -> Value:
    return np.log1p(_real("log1p", x, x < -1))


def asin(x: Value) -> Value:
    return np.arcsin(_real("asin", x, abs(x) > 1))


def acos(x: Value) -> Value:
    return np.arccos(_real("acos", x, abs(x) > 1))


def power(x: Value, y: Value) -> Value:
    return np.float_power(_real("power", x, (x < 0) & (y != np.floor(y))), y)
