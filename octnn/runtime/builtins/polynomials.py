"""Polynomials, interpolation, filters and Fourier transforms."""

import numpy as np

from octnn.runtime.errors import Error, warn
from octnn.runtime.forms import only_options
from octnn.runtime.registry import Function, builtin
from octnn.runtime.values import (
    EMPTY,
    Array,
    Value,
    along,
    doubles,
    floating,
    is_empty,
    is_vector,
    number,
    shape_of,
    vector,
    whole,
)


def _series(x: Value) -> Array:
    a = doubles(x, "a polynomial or a signal")
    if a.size and not is_vector(a.shape):
        raise Error("argument must be a vector")
    return vector(a)


@builtin(returns="real like2", fresh=True)
def polyval(p: Value, x: Value) -> Array:
    a, coefficients = floating(x), _series(p)
    total = np.zeros_like(a) + coefficients[:1].sum()
    for coefficient in coefficients[1:]:
        total = total * a + coefficient
    return total


@builtin(returns="real row", fresh=True)
def polyfit(x: Value, y: Value, n: Value) -> Array:
    points, heights, degree = vector(floating(x)), vector(floating(y)), whole(n)
    if points.size != heights.size:
        raise Error("polyfit: x and y differ in length")
    count = min(degree + 1, points.size)
    if count <= degree:
        warn("polyfit: the degree is too high for so few points, so the solution is not unique")
    q, r = np.linalg.qr(np.vander(points, count))
    return np.pad(np.linalg.solve(r, q.conj().T @ heights), (degree + 1 - count, 0))[None]


@builtin(returns="real row", fresh=True)
def polyder(p: Value) -> Value:
    return np.polyder(_series(p))[None] if _series(p).size > 1 else 0


@builtin(returns="real row", fresh=True)
def polyint(p: Value, constant: Value = 0) -> Array:
    return np.polyint(_series(p), k=number(constant))[None]


@builtin(returns="number matrix", fresh=True)
def roots(p: Value) -> Array:
    found = np.roots(_series(p))
    return found if _series(p).any() else EMPTY


@builtin(returns="number matrix", fresh=True)
def poly(x: Value) -> Array:
    a = doubles(x, "poly")
    return np.atleast_2d(np.poly(vector(a) if is_vector(a.shape) else a))


def _part(full: Array, first: Array, second: Array, shape: Value) -> Array:
    """The part of a convolution that `shape` names."""
    pairs = list(zip(first.shape, second.shape, strict=True))
    parts = {
        "full": [slice(None) for _ in pairs],
        "same": [slice(n // 2, n // 2 + m) for m, n in pairs],
        "valid": [slice(n - 1, m) for m, n in pairs],
    }
    if shape not in parts:
        raise Error('SHAPE must be "full", "same", or "valid"')
    return full[tuple(parts[shape])]


@builtin(returns="real matrix", fresh=True)
def conv(x: Value, y: Value, shape: Value = "full") -> Array:
    a, b = _series(x), _series(y)
    result = _part(np.convolve(a, b), a, b, shape)
    return result[None] if shape_of(y if b.size >= a.size and shape == "full" else x)[0] == 1 else result


@builtin(returns="real matrix", fresh=True)
def conv2(x: Value, y: Value, third: Value = "full", shape: Value = "full") -> Array:
    from scipy.signal import convolve2d

    if isinstance(third, str):
        a, b, shape = floating(x), floating(y), third
    else:
        a, b = floating(third), np.outer(_series(x), _series(y))
    return _part(convolve2d(a, b), a, b, shape)


@builtin(returns="real like3", fresh=True)
def filter_(numerator: Value, denominator: Value, x: Value) -> Array:
    from scipy.signal import lfilter

    return lfilter(_series(numerator), _series(denominator), *along(floating(x)))


_METHODS = ("linear", "nearest", "previous", "next", "spline", "pchip", "cubic")


@builtin(returns="real array", fresh=True, check=only_options(*_METHODS, "extrap"))
def interp1(x: Value, y: Value, *options: Value) -> Array:
    if options and not isinstance(options[0], str):
        wanted, options = options[0], options[1:]
    else:
        x, y, wanted = np.arange(max(shape_of(x)) if is_vector(shape_of(x)) else shape_of(x)[0]) + 1, x, y
    words = [option.lower() for option in options if isinstance(option, str)]
    method = next((word for word in words if word != "extrap"), "linear")
    outside = next((number(option) for option in options if not isinstance(option, str)), np.nan)
    points, table, at = _series(x), floating(y), vector(floating(wanted))
    table = table.T if len(table) == 1 else table
    if len(table) != points.size or points.size < 2:
        raise Error("interp1: X and Y must have the same length, of at least 2")
    order = points.argsort(kind="stable")
    result = _interpolated(points[order], table[order], at, method)
    if "extrap" not in words:
        result[~((at >= points.min()) & (at <= points.max()))] = outside
    return result.reshape(shape_of(wanted), order="F") if table.shape[1] == 1 else result


def _interpolated(points: Array, table: Array, at: Array, method: str) -> Array:
    if method in ("spline", "pchip", "cubic"):
        from scipy.interpolate import CubicSpline, PchipInterpolator

        return (CubicSpline if method == "spline" else PchipInterpolator)(points, table)(at)
    left = np.clip(points.searchsorted(at, "right") - 1, 0, points.size - 2)
    low, high = points[left], points[left + 1]
    if method == "linear":
        return table[left] + (table[left + 1] - table[left]) / (high - low)[:, None] * (at - low)[:, None]
    return table[left + {"nearest": at >= (low + high) / 2, "previous": at >= high, "next": at > low}[method]]


def _transform(name: str, function: Function) -> None:
    @builtin(name, returns="number array", fresh=True)
    def transform(x: Value, n: Value = EMPTY, dim: Value = None) -> Array:
        a, axis = along(floating(x), dim)
        return function(a, None if is_empty(n) else whole(n), axis)


def _inverse_transform(a: Array, n: int | None, axis: int) -> Array:
    result = np.fft.ifft(a, n, axis)
    is_symmetric = n is None and np.array_equal(a, np.roll(np.flip(a, axis), 1, axis).conj())
    return result.real if is_symmetric else result


def _forward_transform(a: Array, n: int | None, axis: int) -> Array:
    return np.fft.fft(a, n, axis)


_transform("fft", _forward_transform)
_transform("ifft", _inverse_transform)


@builtin(returns="real array; real array", outputs=2, fresh=True)
def gradient(x: Value, spacing: Value = 1) -> Value:
    a = doubles(x, "gradient")
    axes = [int(len(a) == 1)] if is_vector(a.shape) else [1, 0]
    return tuple([np.gradient(a, number(spacing), axis=axis) for axis in axes])


@builtin(returns="number array", fresh=True)
def fft2(x: Value) -> Array:
    return np.fft.fft2(floating(x), axes=(0, 1))
