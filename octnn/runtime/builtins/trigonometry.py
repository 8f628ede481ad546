"""Reciprocal and degree forms of the circular functions, and spherical coordinates."""

import numpy as np

from octnn.runtime.arguments import call, in_precision_of, of_one_size, reals
from octnn.runtime.errors import Error
from octnn.runtime.operators import power, rdivide, times
from octnn.runtime.registry import builtin
from octnn.runtime.values import Array, Value, along, floating, is_empty, kind_of, matrix, number


def _reciprocal(name: str, of: str) -> None:
    @builtin(name, returns="real like", fresh=True)
    def apply(x: Value) -> Value:
        return rdivide(1, call(of, x))


def _of_reciprocal(name: str, inverse: str, kind: str = "number") -> None:
    @builtin(name, returns=f"{kind} like", fresh=True)
    def apply(x: Value) -> Value:
        return call(inverse, rdivide(1, floating(x)))


def _in_degrees(name: str, kind: str = "number") -> None:
    @builtin(f"{name}d", returns=f"{kind} like", fresh=True)
    def apply(x: Value) -> Value:
        angles = np.array(matrix(call(name, x)), order="C")
        parts = angles.view(angles.real.dtype)
        parts[...] = parts * 180 / np.pi  # part by part, so that an infinite one leaves the other alone
        return angles


for _name, _of in {
    "sech": "cosh",
    "csch": "sinh",
    "coth": "tanh",
    "secd": "cosd",
    "cscd": "sind",
    "cotd": "tand",
}.items():
    _reciprocal(_name, _of)
for _name, _of in {
    "asec": "acos",
    "acsc": "asin",
    "asech": "acosh",
    "acsch": "asinh",
    "acoth": "atanh",
}.items():
    _of_reciprocal(_name, _of)
_of_reciprocal("acot", "atan", "real")
for _name in ("asin", "acos", "asec", "acsc"):
    _in_degrees(_name)
_in_degrees("acot", "real")


@builtin(returns="real like", fresh=True)
def tand(x: Value) -> Array:
    a = reals("tand", x)

    return in_precision_of(
        np.where(a % 180 == 90, np.inf, np.where(a % 180 == 0, 0, np.tan(a / 180 * np.pi))), x
    )


@builtin(returns="real broadcast", fresh=True)
def atan2d(y: Value, x: Value) -> Value:
    return times(180 / np.pi, call("atan2", y, x))


@builtin(returns="real like", fresh=True)
def sinpi(x: Value) -> Array:
    a = reals("sinpi", x)
    return in_precision_of(np.where(a % 1 == 0, 0, np.sin(((a - 1) % 2 - 1) * np.pi)), x)


@builtin(returns="real like", fresh=True)
def cospi(x: Value) -> Array:
    a = reals("cospi", x)
    return in_precision_of(np.where(a % 1 == 0.5, 0, np.cos(((a - 1) % 2 - 1) * np.pi)), x)


@builtin(returns="bool like", numpy="numpy.signbit", fresh=True)
def signbit(x: Value) -> Array:
    return np.signbit(reals("signbit", x))


def _real(name: str, result: Value) -> Value:
    if kind_of(result) == "c":
        raise Error(f"{name}: produced complex result")
    return result


@builtin(returns="real like", fresh=True)
def realsqrt(x: Value) -> Value:
    return _real("realsqrt", call("sqrt", x))


@builtin(returns="real like", fresh=True)
def reallog(x: Value) -> Value:
    return _real("reallog", call("log", x))


@builtin(returns="real broadcast", fresh=True)
def realpow(x: Value, y: Value) -> Value:
    return _real("realpow", power(x, y))


def _coordinates(name: str, arguments: tuple[Value, ...]) -> tuple[Array, ...]:
    if len(arguments) == 1 and matrix(arguments[0]).shape[1:] == (3,):
        arguments = tuple(matrix(arguments[0]).T)
    if len(arguments) != 3:
        raise Error(f"{name}: it needs three coordinates, or a matrix of three columns")
    return of_one_size(name, *map(floating, arguments))


@builtin(returns="real array; real array; real array", outputs=3, fresh=True)
def cart2sph(first: Value, *others: Value) -> Value:
    x, y, z = _coordinates("cart2sph", (first, *others))
    return np.arctan2(y, x), np.arctan2(z, np.sqrt(x * x + y * y)), np.sqrt(x * x + y * y + z * z)


@builtin(returns="real array; real array; real array", outputs=3, fresh=True)
def sph2cart(first: Value, *others: Value) -> Value:
    azimuth, elevation, radius = _coordinates("sph2cart", (first, *others))
    across = radius * np.cos(elevation)
    return across * np.cos(azimuth), across * np.sin(azimuth), radius * np.sin(elevation)


@builtin(returns="real like", fresh=True)
def unwrap(x: Value, tolerance: Value = None, dim: Value = None) -> Array:
    a, axis = along(reals("unwrap", x), dim)
    limit = np.pi if tolerance is None or is_empty(tolerance) else abs(number(tolerance))
    steps = np.diff(a, axis=axis, prepend=a.take([0], axis))
    jumps = np.floor(abs(steps) / (2 * np.pi) + 0.5) * 2 * np.pi * np.sign(steps) * (abs(steps) > limit)
    return in_precision_of(a - jumps.cumsum(axis), x)
