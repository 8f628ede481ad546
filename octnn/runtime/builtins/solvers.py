"""Roots and minima, without derivatives."""

import math

import numpy as np

from octnn.runtime.arguments import call, reals
from octnn.runtime.builtins.display import write
from octnn.runtime.calling import check_callee, feval
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.minimising import brent, simplex
from octnn.runtime.registry import Function, builtin
from octnn.runtime.values import (
    EMPTY,
    Array,
    Value,
    doubles,
    floating,
    is_empty,
    matrix,
    number,
    value,
    vector,
)

_EPS = np.finfo(float).eps
# Where Octave looks for a change of sign, as multiples of a single starting point.
_TRIALS = (0.99, 1.025, 0.95, 1.1, 0.75, 1.5, 0, 3.5, -4, 11, -49, 101, -499, 1001)
_SAMPLES = 24  # points at which a bracket is searched for further roots


class _Options:
    def __init__(self, solver: str, options: Value) -> None:
        self.given = {} if options is None or is_empty(options) else options
        self.display = str(self.get("Display", "notify")).lower()
        if not is_empty(self.get("OutputFcn", EMPTY)) or self.display not in ("notify", "off", "none"):
            raise Unsupported(f"{solver} with an OutputFcn or a Display of its progress")
        self.is_checked = self.is_on("FunValCheck")

    def get(self, name: str, default: Value) -> Value:
        return call("optimget", self.given, name, default)

    def number(self, name: str, default: float) -> float:
        return number(self.get(name, default))

    def is_on(self, name: str) -> bool:
        return str(self.get(name, "off")).lower() == "on"

    def notify(self, message: str) -> None:
        if self.display == "notify":
            write(message)

    def of_number(self, solver: str, function: Value, *extra: Value) -> Function:
        def evaluated(x: Value) -> float:
            height = reals(solver, feval(function, value(x), *extra)).item()
            if self.is_checked and math.isnan(height):
                raise Error(f"{solver}: NaN value encountered", f"Octave:{solver}:isnan")
            return height

        return evaluated


def _bracket(function: Function, start: list[float]) -> tuple[float, float]:
    first, sign = start[0], np.sign(function(start[0]))
    scale = first if abs(first) >= 0.001 else math.copysign(0.1, first)
    for second in start[1:] or [scale * each for each in _TRIALS]:
        if sign * np.sign(function(second)) <= 0:
            return min(first, second), max(first, second)
    raise Error("fzero: not a valid initial bracketing", "Octave:fzero:bracket")


@builtin(
    returns="double scalar; double scalar; double scalar",
    outputs=3,
    effects=True,
    fresh=True,
    check=check_callee,
)
def fzero(function: Value, start: Value, options: Value = None) -> Value:
    from scipy.optimize import brentq

    chosen = _Options("fzero", options)
    height = chosen.of_number("fzero", function)
    low, high = _bracket(height, vector(doubles(start, "fzero")).tolist()[:2])
    heights = np.array([height(x) for x in np.linspace(low, high, _SAMPLES)])
    if heights[0] * heights[-1] and np.count_nonzero(np.diff(heights > 0)) > 1:
        raise Unsupported(f"fzero between {low:g} and {high:g}, where the sign changes more than once,")
    root, report = brentq(height, low, high, xtol=1e-300, rtol=4 * _EPS, maxiter=2000, full_output=True)
    if report.function_calls > min(chosen.number("MaxIter", np.inf), chosen.number("MaxFunEvals", np.inf)):
        raise Unsupported("fzero that is stopped by a limit")
    if abs(left := height(root)) > 1e-6 * abs(heights[[0, -1]]).max():
        chosen.notify("\nAlgorithm seemingly converged to a singular point.\n\n")
        return root, left, -5
    return root, left, 1


@builtin(
    returns="double scalar; double scalar; double scalar; struct scalar",
    outputs=4,
    effects=True,
    fresh=True,
    check=check_callee,
)
def fminbnd(function: Value, low: Value, high: Value, options: Value = None) -> Value:
    chosen = _Options("fminbnd", options)
    ends = [doubles(each, "fminbnd").item() for each in (low, high)]
    if ends[0] > ends[1]:
        raise Error(
            "fminbnd: the lower bound cannot be greater than the upper one", "Octave:invalid-input-arg"
        )
    most_steps = min(chosen.number("MaxIter", 500), chosen.number("MaxFunEvals", 500) - 1)
    found = brent.minimum(
        chosen.of_number("fminbnd", function), ends[0], ends[1], chosen.number("TolX", 1e-4), most_steps
    )
    if not found.is_converged:
        raise Unsupported("fminbnd that is stopped by a limit")
    output = {
        "iterations": value(found.steps),
        "funcCount": value(found.steps + 1),
        "algorithm": "golden section search, parabolic interpolation",
        "bracket": np.array([found.bracket]),
    }
    return found.x, found.height, 1, output


@builtin(
    returns="double like2; double scalar; double scalar; struct scalar",
    outputs=4,
    effects=True,
    fresh=True,
    check=check_callee,
)
def fminsearch(function: Value, start: Value, options: Value = None, *extra: Value) -> Value:
    chosen, x = _Options("fminsearch", options), reals("fminsearch", doubles(start, "fminsearch"))
    height = chosen.of_number("fminsearch", function, *extra)
    search = simplex.Search(lambda point: height(point.reshape(x.shape, order="F").copy()), vector(x))
    limits = [chosen.number(name, 200 * x.size) for name in ("MaxIter", "MaxFunEvals")]
    is_converged, message = search.run(chosen.number("TolX", 1e-4), chosen.number("TolFun", 1e-4), *limits)
    if not is_converged:
        chosen.notify(message)
    output = {
        "iterations": value(search.iterations),
        "funcCount": value(search.calls),
        "algorithm": "Nelder-Mead simplex direct search",
        "message": message,
    }
    return search.points[0].reshape(x.shape, order="F"), search.heights[0], int(is_converged), output


@builtin(
    returns="double like2; double array; double scalar",
    outputs=3,
    effects=True,
    fresh=True,
    check=check_callee,
)
def fsolve(function: Value, start: Value, options: Value = None) -> Value:
    from scipy import optimize

    chosen, x = _Options("fsolve", options), reals("fsolve", doubles(start, "fsolve"))

    def outputs(point: Array, count: int = 1) -> Value:
        return feval(function, value(point.reshape(x.shape, order="F").copy()), nargout=count)

    def residuals(point: Array) -> Array:
        return vector(reals("fsolve", outputs(point)))

    slopes = (lambda point: matrix(outputs(point, 2)[1])) if chosen.is_on("Jacobian") else None
    first = residuals(vector(x))
    if first.any() and not optimize.approx_fprime(vector(x), residuals).any():
        raise Unsupported("fsolve from a point where the function is flat")
    if first.size == x.size:
        steps = {"factor": 1, "diag": np.ones(x.size), "xtol": 1e-13}
        root = optimize.root(residuals, vector(x), jac=slopes, options=steps).x
    else:
        root = optimize.least_squares(
            residuals, vector(x), slopes or "2-point", ftol=1e-14, xtol=1e-14, gtol=1e-14
        ).x
    left = outputs(root)
    if first.size <= x.size and not abs(matrix(left)).max() <= 1e-7 * max(abs(first).max(), 1):
        raise Unsupported("fsolve where no root is found")
    return root.reshape(x.shape, order="F"), left, 1


@builtin(returns="real array; real array", outputs=2)
def humps(x: Value = None, *, nargout: int = 1) -> Value:
    a = np.arange(21)[None] * 0.05 if x is None else floating(x)
    heights = 1 / ((a - 0.3) ** 2 + 0.01) + 1 / ((a - 0.9) ** 2 + 0.04) - 6
    return (a, heights) if nargout > 1 else heights
