"""Splines and other piecewise polynomials."""

import math

import numpy as np

from octnn.runtime import precise
from octnn.runtime.arguments import series
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.registry import builtin
from octnn.runtime.values import Array, Value, doubles, is_vector, matrix, value, vector, whole, wholes

_MOST_REFINED = 1000  # points


@builtin(returns="struct scalar")
def mkpp(breaks: Value, coefficients: Value, dim: Value = 1) -> Value:
    edges, table = vector(breaks), matrix(coefficients)
    pieces = edges.size - 1
    if pieces < 1:
        raise Error("mkpp: at least one interval is needed")
    table = table.reshape(pieces * math.prod(wholes(dim)), -1, order="F")
    fields = {
        "breaks": edges[None].copy(),
        "coefs": table.copy(),
        "pieces": pieces,
        "order": table.shape[1],
        "dim": dim,
    }
    return {"form": "pp"} | {name: value(each) for name, each in fields.items()}


@builtin(returns="any", outputs=5)
def unmkpp(pp: Value) -> Value:
    if not isinstance(pp, dict) or pp.get("form") != "pp":
        raise Error("unmkpp: PP must be a piecewise polynomial structure")
    return tuple(pp[name] for name in ("breaks", "coefs", "pieces", "order", "dim"))


def _parts(pp: Value) -> tuple[Array, Array]:
    """The breaks, and the coefficients by component, piece and power."""
    breaks, table, pieces, order, _ = unmkpp(pp, nargout=5)
    return vector(breaks), doubles(table, "a piecewise polynomial").reshape(
        -1, whole(pieces), whole(order), order="F"
    )


def _horner(table: Array, offsets: Array) -> Array:
    total = table[..., 0]
    for power in range(1, table.shape[-1]):
        total = total * offsets + table[..., power]
    return total


def evaluated(curve: Value, at: Array) -> Array:
    """A piecewise polynomial of SciPy's, by Horner's rule as in `ppval`. The points are its first axis."""
    pieces = np.clip(curve.x.searchsorted(at, "right") - 1, 0, curve.x.size - 2)
    return _horner(curve.c[:, pieces].T, at - curve.x[pieces]).T


@builtin(returns="any", fresh=True)
def ppval(pp: Value, x: Value) -> Array:
    (breaks, table), points = _parts(pp), doubles(x, "ppval")
    at = vector(points)
    pieces = np.clip(breaks.searchsorted(at, "right") - 1, 0, breaks.size - 2)
    found, dims = _horner(table[:, pieces], at - breaks[pieces]), wholes(pp["dim"])
    if dims == [1]:
        return found.reshape(points.shape, order="F")
    shape = (at.size,) if is_vector(points.shape) else points.shape
    if pp.get("orient") == "first":
        return found.T.reshape((*shape, *dims), order="F")
    return found.reshape((*dims, *shape), order="F")


@builtin(returns="struct scalar")
def ppder(pp: Value, m: Value = 1) -> Value:
    breaks, table = _parts(pp)
    for _ in range(whole(m)):
        table = (table * np.arange(table.shape[2])[::-1])[..., : max(table.shape[2] - 1, 1)]
    return mkpp(breaks, table, pp["dim"])


@builtin(returns="struct scalar")
def ppint(pp: Value, constant: Value = 0) -> Value:
    breaks, table = _parts(pp)
    table = table / np.arange(table.shape[2], 0, -1)
    areas = _horner(table, np.diff(breaks)) * np.diff(breaks)
    starts = np.insert(areas[:, :-1], 0, 0, 1).cumsum(1) + vector(doubles(constant, "ppint"))[:, None]
    return mkpp(breaks, np.concatenate([table, starts[..., None]], 2), pp["dim"])


@builtin(returns="any", fresh=True)
def ppjumps(pp: Value) -> Array:
    breaks, table = _parts(pp)
    jumps = table[:, 1:, -1] - _horner(table, np.diff(breaks))[:, :-1]
    return jumps.reshape((*wholes(pp["dim"]), -1), order="F")


def _samples(name: str, x: Value, y: Value) -> tuple[Array, Array, list[int]]:
    """The points, the heights with a row for each component, and the size of one height."""
    points, heights = series(name, doubles(x, name)), doubles(y, name)
    if points.size < 2:
        raise Error(f"{name}: requires at least 2 points")
    if is_vector(heights.shape):
        heights = vector(heights)[None]
    return points, heights.reshape(-1, heights.shape[-1], order="F"), list(heights.shape[:-1])


def _from_scipy(curve: Value, order: int, dims: list[int], at: Value) -> Value:
    pp = mkpp(curve.x, curve.c[-order:].T, np.array([dims], float))
    return pp if at is None else ppval(pp, at)


def cubic_spline(points: Array, heights: Array, ends: Value = "not-a-knot") -> Value:
    """Along axis 0. A short one has correctly rounded slopes, so a table of a cubic gives that cubic."""
    from scipy.interpolate import CubicHermiteSpline, CubicSpline

    curve = CubicSpline(points, heights, bc_type=ends)
    if ends != "not-a-knot" or not 2 < points.size <= _MOST_REFINED:
        return curve
    if points.size > 3:
        slopes = curve(points, 1)
        slopes = slopes + _slope_errors(points, heights, slopes)
    else:
        (left, right), chords = np.diff(points), (np.diff(heights.T) / np.diff(points)).T
        bend = (chords[1] - chords[0]) / (left + right)
        slopes = np.array([chords[0] - bend * left, chords[0] + bend * left, chords[1] + bend * right])
    return CubicHermiteSpline(points, heights, slopes)


def _slope_errors(points: Array, heights: Array, slopes: Array) -> Array:
    """One step of iterative refinement, from the jumps of the derivatives in extended precision."""
    from scipy.linalg import solve_banded

    y, s = (each.reshape(points.size, -1) * precise.Wide(1) for each in (heights, slopes))
    h = np.diff(points)
    steps = h[:, None] * precise.Wide(1)
    chords = np.diff(y, axis=0) / steps
    before, after = steps[:-1], steps[1:]
    second = 3 * (after * chords[:-1] + before * chords[1:])
    second -= after * s[:-2] + 2 * (before + after) * s[1:-1] + before * s[2:]
    cubic = (s[:-1] + s[1:] - 2 * chords) / steps**2
    third = cubic[[1, -1]] - cubic[[0, -2]]
    bands = np.zeros((5, points.size))
    bands[1, 2:], bands[2, 1:-1], bands[3, :-2] = h[:-1], 2 * (h[:-1] + h[1:]), h[1:]
    bands[[2, 1, 0], [0, 1, 2]] = h[0] ** -2, h[0] ** -2 - h[1] ** -2, -(h[1] ** -2)
    bands[[4, 3, 2], [-3, -2, -1]] = h[-2] ** -2, h[-2] ** -2 - h[-1] ** -2, -(h[-1] ** -2)
    jumps = np.concatenate([third[:1], second, third[1:]]).astype(slopes.dtype)
    return solve_banded((2, 2), bands, jumps).reshape(slopes.shape)


@builtin(returns="any", fresh=True)
def spline(x: Value, y: Value, at: Value = None) -> Value:
    points, heights, dims = _samples("spline", x, y)
    ends: Value = "not-a-knot"
    if heights.shape[1] == points.size + 2:
        ends, heights = ((1, heights[:, 0]), (1, heights[:, -1])), heights[:, 1:-1]
    if heights.shape[1] != points.size:
        raise Error("spline: X and Y must have the same length, or Y two more")
    if np.isnan(heights).any():
        raise Unsupported("spline through NaN")
    order = points.argsort()
    curve = cubic_spline(points[order], heights.T[order], ends)
    if ends != "not-a-knot" or points.size > 3:
        return _from_scipy(curve, 4, dims, at)
    # A line or a parabola is one piece.
    curve.x, curve.c = curve.x[[0, -1]], curve.c[:, :1]
    return _from_scipy(curve, points.size, dims, at)


@builtin(returns="any", fresh=True)
def pchip(x: Value, y: Value, at: Value = None) -> Value:
    points, heights, dims = _samples("pchip", x, y)
    if heights.shape[1] != points.size:
        raise Error("pchip: length of X and last dimension of Y must match")
    if points[0] > points[-1]:
        points, heights = points[::-1], heights[:, ::-1]
    return _from_scipy(monotone_cubic(points, heights.T), 4, dims, at)


def monotone_cubic(points: Array, heights: Array) -> Value:
    """Along the first axis of a table."""
    from scipy.interpolate import CubicHermiteSpline

    slopes = _monotone_slopes(points, heights.real)
    if heights.dtype.kind == "c":
        slopes = slopes + 1j * _monotone_slopes(points, heights.imag)
    return CubicHermiteSpline(points, heights, slopes)


def _monotone_slopes(points: Array, heights: Array) -> Array:
    """Fritsch and Butland's, in the scaled form that does not overflow."""
    steps = np.diff(points)[:, None]
    chords = np.diff(heights, axis=0) / steps
    if points.size == 2:
        return chords.repeat(2, 0)
    before, after, spans = chords[:-1], chords[1:], steps[:-1] + steps[1:]
    small, large = np.minimum(abs(before), abs(after)), np.maximum(abs(before), abs(after))
    left, right = (spans + steps[:-1]) / (3 * spans), (spans + steps[1:]) / (3 * spans)
    inner = np.where(before * after > 0, small / (left * (before / large) + right * (after / large)), 0)
    outer, next_in, step, span = chords[[0, -1]], chords[[1, -2]], steps[[0, -1]], spans[[0, -1]]
    ends = (step + span) / span * outer - step / span * next_in
    ends = np.where((outer * next_in < 0) & (abs(ends) > 3 * abs(outer)), 3 * outer, ends)
    ends[ends * outer <= 0] = 0
    return np.concatenate([ends[:1], inner, ends[1:]])
