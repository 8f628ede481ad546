"""Octave's classes, and the conversions between them."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from octnn.files.values import INT64
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.values import (
    CHAR,
    DOUBLE,
    Array,
    Value,
    characters,
    dtype_of,
    kind_of,
    numeric,
    shape_of,
)

Class: TypeAlias = np.dtype[Any]

_WIDEST_FLOAT: type = np.longdouble  # On Windows and on Apple's processors it is no wider than a double.
SINGLE = np.dtype(np.float32)
LOGICAL = np.dtype(bool)
CLASSES: dict[str, Class] = {
    "double": DOUBLE,
    "single": SINGLE,
    "logical": LOGICAL,
    "char": CHAR,
    "int64": INT64,
    **{name: np.dtype(name) for name in ("int8", "int16", "int32", "uint8", "uint16", "uint32", "uint64")},
}
_NAMES = {"b": "logical", "U": "char", "O": "cell", "V": "struct", "@": "function_handle"}


def class_name(x: Value) -> str:
    kind = kind_of(x)
    if kind in _NAMES:
        return _NAMES[kind]
    if kind == "X":
        return x.class_name
    dtype = dtype_of(x)
    return dtype.name if kind in "iu" else "single" if is_single(dtype) else "double"


def class_named(name: str) -> Class:
    if name not in CLASSES:
        raise Error(f"invalid data type '{name}' specified")
    return CLASSES[name]


def type_name(x: Value) -> str:
    """What Octave's error messages call the value."""
    name, one = class_name(x), shape_of(x) == (1, 1)
    if name in ("cell", "char", "function_handle"):
        return {"cell": "cell", "char": "string", "function_handle": "function handle"}[name]
    if name == "struct":
        return "scalar struct" if one else "struct"
    if name == "logical":
        return "bool" if one else "bool matrix"
    prefix = {"double": "", "single": "float "}.get(name, f"{name} ") + "complex " * (kind_of(x) == "c")
    return prefix + ("scalar" if one else "matrix")


def is_single(dtype: Class) -> bool:
    return dtype.char in "fF"


def round_half_away(a: Array) -> Array:
    truncated = np.trunc(a)
    return truncated + np.copysign(np.abs(a - truncated) >= 0.5, a).astype(a.dtype)


def logical(a: Array) -> Array:
    if a.dtype.kind == "b":
        return a
    a = numeric(a)
    if np.isnan(a).any():
        raise Error("invalid conversion from NaN to logical")
    return a != 0


def convert(a: Array, dtype: Class) -> Array:
    """`a` in another class: integers round and saturate; complex values stay complex."""
    if a.dtype.char == dtype.char:
        return a.view(INT64) if dtype.metadata else a
    if dtype.kind == "b":
        return logical(a)
    a = numeric(a)
    with np.errstate(all="ignore"):
        if dtype.kind in "fc":
            return a.astype(np.result_type(dtype, 1j) if a.dtype.kind == "c" else dtype, copy=False)
        if a.dtype.kind == "c":
            raise Error("wrong type argument 'complex matrix'")
        if dtype.kind == "U":
            if np.isnan(a).any():
                raise Error("invalid conversion from NaN to character")
            codes = round_half_away(a.astype(float))
            return characters(np.where((codes < 0) | (codes > 255), 0, codes).astype(np.uint8))
        return _saturated(a, dtype)


def integer_result(function: Callable[[Array, Array], Array], a: Array, b: Array, dtype: Class) -> Array:
    """Arithmetic with an integer: done in a floating type that holds all its digits, then converted."""
    exact = _WIDEST_FLOAT if dtype.itemsize == 8 else np.float64
    result = function(a.astype(exact), b.astype(exact)).real
    if dtype.itemsize == 8 and np.finfo(exact).nmant < 63:
        sizes = [abs(each.astype(float)) for each in (a, b, result)]
        if any(((each >= 2**53) & (each < np.inf)).any() for each in sizes):
            raise Unsupported("on this platform, 64-bit integer arithmetic beyond 2^53")
    return convert(result, dtype)


def _saturated(a: Array, dtype: Class) -> Array:
    limits = np.iinfo(dtype)
    if a.dtype.kind == "f":
        a = np.nan_to_num(round_half_away(a.astype(np.result_type(a, float))), copy=False)
    # Not `clip`: no double holds the largest 64-bit integer.
    result = a.astype(dtype)
    result[a >= limits.max], result[a <= limits.min] = limits.max, limits.min
    return result


def joined_class(dtypes: list[Class]) -> Class:
    """The class of a concatenation: char beats the first integer, which beats single, double and logical."""
    if all(dtype.kind == "b" for dtype in dtypes):
        return LOGICAL
    for kinds in ("U", "iu"):
        for dtype in dtypes:
            if dtype.kind in kinds:
                return dtype
    return SINGLE if any(map(is_single, dtypes)) else DOUBLE


def complex_ranks(a: Array) -> Array:
    """Real numbers in the order of these complex ones: by magnitude, and then by angle."""
    angles = np.angle(a)
    ranks = np.unique(abs(a) + 1j * np.where(angles == -np.pi, np.pi, angles), return_inverse=True)[1]
    return np.where(a == a, ranks.reshape(a.shape), np.nan)
