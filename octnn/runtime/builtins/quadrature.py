"""Numerical integration.

SciPy's rules are run to near full precision, so a result meets any tolerance that a call asks for.
"""

import itertools
import math
from collections.abc import Callable

import numpy as np
from scipy import integrate

from octnn.runtime.arguments import in_precision_of, only_settings, settings, widened
from octnn.runtime.calling import check_callee, feval
from octnn.runtime.control import truth
from octnn.runtime.errors import Error, Unsupported, warn
from octnn.runtime.forms import is_surely_empty, lacks
from octnn.runtime.registry import builtin
from octnn.runtime.values import EMPTY, Array, Value, number, shape_of, value, vector

_RELATIVE, _ABSOLUTE = 1e-12, 1e-14
_DOUBTFUL = 1e-6  # an estimate of the error above this is worth a warning
_TOLERANCES = {"abstol": None, "reltol": None}


def _warn_if_doubtful(name: str, total: Value, error: Value) -> None:
    if not np.max(error) <= _DOUBTFUL * max(np.max(abs(total)), 1):
        warn(f"{name}: the error tolerance was not met", f"Octave:{name}:warning-termination")


def _segment(name: str, function: Callable[[Value], Array], low: float, high: float) -> Value:
    """The integral of a function of one real number, which may give complex numbers or an array."""
    if low == high:
        return np.zeros(function(low).shape)
    if low > high:
        return -_segment(name, function, high, low)
    is_complex = False

    def real_part(x: float) -> float:
        nonlocal is_complex
        height = function(x).item()
        is_complex |= isinstance(height, complex)
        return height.real

    def area(part: Callable[[float], float]) -> float:
        total, error, *_ = integrate.quad(
            part, low, high, full_output=1, epsabs=_ABSOLUTE, epsrel=_RELATIVE, limit=500
        )
        _warn_if_doubtful(name, total, error)
        return total

    return area(real_part) + (1j * area(lambda x: function(x).item().imag) if is_complex else 0)


def _array_segment(name: str, function: Callable[[Value], Array], low: float, high: float) -> Value:
    total, error = integrate.quad_vec(function, low, high, _ABSOLUTE, _RELATIVE, limit=2000)
    _warn_if_doubtful(name, total, error)
    return total


def _along_path(
    name: str,
    function: Value,
    a: Value,
    b: Value,
    through: Value = EMPTY,
    extra: tuple[Value, ...] = (),
    of_arrays: bool = False,
) -> Array:
    if not shape_of(a) == shape_of(b) == (1, 1):
        raise Error(f"{name}: the limits of integration must be scalars")
    corners = np.concatenate([vector(widened(each)) for each in (a, through, b)])
    segment = _array_segment if of_arrays else _segment

    def height(x: Value) -> Array:
        return widened(feval(function, value(x), *extra))

    def straight(start: complex, stop: complex) -> Value:
        if corners.dtype.kind != "c":
            return segment(name, height, start.real, stop.real)
        return (stop - start) * segment(name, lambda t: height(start + t * (stop - start)), 0, 1)

    return in_precision_of(sum(itertools.starmap(straight, itertools.pairwise(corners.tolist()))), a, b)


_INTEGRAL = {**_TOLERANCES, "waypoints": EMPTY, "arrayvalued": False}


@builtin(returns="any", effects=True, fresh=True, check=only_settings(*_INTEGRAL, after=3))
def integral(function: Value, a: Value, b: Value, *pairs: Value) -> Array:
    options = settings("integral", pairs, **_INTEGRAL)
    return _along_path(
        "integral", function, a, b, options["waypoints"], of_arrays=truth(options["arrayvalued"])
    )


@builtin(returns="any scalar", effects=True, fresh=True, check=check_callee)
def quadgk(function: Value, a: Value, b: Value, *pairs: Value) -> Array:
    if pairs and not isinstance(pairs[0], str):
        pairs = ("abstol", pairs[0], *(("trace", pairs[1]) if pairs[1:] and truth(pairs[1]) else ()))
    options = settings("quadgk", pairs, **_TOLERANCES, waypoints=EMPTY, maxintervalcount=None)
    return _along_path("quadgk", function, a, b, options["waypoints"])


@builtin("quad", "quadcc", returns="any scalar", effects=True, fresh=True, check=check_callee)
def quad(
    function: Value, a: Value, b: Value, _tolerance: Value = None, singularities: Value = EMPTY
) -> Array:
    return _along_path("quad", function, a, b, singularities)


_NO_TRACE = lacks("with a trace", lambda *given: len(given) > 4 and not is_surely_empty(given[4]))


@builtin("quadl", "quadv", returns="any", effects=True, fresh=True, check=_NO_TRACE)
def quadl(
    function: Value, a: Value, b: Value, _tolerance: Value = None, _trace: Value = None, *extra: Value
) -> Array:
    of_arrays = shape_of(feval(function, value((widened(a) + widened(b)) / 2), *extra)) != (1, 1)
    return _along_path("quadl", function, a, b, extra=extra, of_arrays=of_arrays)


def _over_region(name: str, function: Value, limits: tuple[Value, ...], is_vectorised: bool = True) -> Value:
    """Each inner limit may be a function of the outer variables. The region is mapped to the unit cube."""

    def heights(cube: Array) -> Array:
        points: list[Array] = []
        scale: Value = 1.0
        for t, *ends in zip(cube.T, limits[::2], limits[1::2], strict=True):
            low, high = (at(end, points) if callable(end) else np.full(t.shape, number(end)) for end in ends)
            x, stretch = _stretched(t, low, high)
            points.append(x)
            scale = scale * stretch
        found = at(function, points) * scale
        return np.column_stack([found.real, found.imag])

    def at(each: Value, points: list[Array]) -> Array:
        if is_vectorised:
            return np.broadcast_to(vector(widened(feval(each, *map(value, points)))), points[0].shape)
        return np.array([widened(feval(each, *point)).item() for point in zip(*points, strict=True)])

    count = len(limits) // 2
    found = integrate.cubature(
        heights, [0] * count, [1] * count, rtol=1e-10, atol=1e-12, max_subdivisions=3000 // count**2
    )
    _warn_if_doubtful(name, found.estimate, found.error)
    return complex(*found.estimate)


def _stretched(t: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Points between the limits, which crowd at both so that a singularity there does no harm; and dx/dt."""
    u, slope = t * t * (3 - 2 * t), 6 * t * (1 - t)
    if np.isfinite(low).all() and np.isfinite(high).all():
        return low + (high - low) * u, (high - low) * slope
    start, stop = np.arctan(low), np.arctan(high)
    x = np.tan(start + (stop - start) * u)
    return x, (stop - start) * slope * (1 + x * x)


_REGION = {**_TOLERANCES, "method": None, "vectorized": True, "singular": None, "maxfunevals": None}


def _multiple(name: str, count: int) -> None:
    @builtin(
        name,
        returns="any scalar",
        effects=True,
        fresh=True,
        check=only_settings(*_REGION, after=2 * count + 1),
    )
    def apply(function: Value, *arguments: Value) -> Value:
        if len(arguments) < 2 * count:
            raise Error(f"Invalid call to {name}")
        options = settings(name, arguments[2 * count :], **_REGION)
        return _over_region(name, function, arguments[: 2 * count], truth(options["vectorized"]))


_multiple("integral2", 2)
_multiple("quad2d", 2)
_multiple("integral3", 3)


def _iterated(name: str, count: int) -> None:
    @builtin(name, returns="any scalar", effects=True, fresh=True, check=check_callee)
    def apply(function: Value, *arguments: Value) -> Value:
        """The function gets a vector of x, and one number for each other variable."""
        limits, extra = arguments[: 2 * count], arguments[2 * count + 2 :]
        if len(limits) < 2 * count or not all(math.isfinite(number(each)) for each in limits):
            raise Unsupported(f"{name} without finite limits")

        def by_lines(x: Array, *others: Array) -> Array:
            found = np.empty(len(x), complex)
            lines, which = np.unique(np.hstack(others), axis=0, return_inverse=True)
            for n, line in enumerate(lines):
                found[which == n] = vector(feval(function, value(x[which == n]), *line, *extra))
            return found

        return _over_region(name, by_lines, limits)


_iterated("dblquad", 2)
_iterated("triplequad", 3)
