"""Optimisation under constraints."""

import numpy as np
from scipy import linalg, optimize

from octnn.runtime.arguments import given, reals
from octnn.runtime.calling import feval
from octnn.runtime.errors import Unsupported
from octnn.runtime.registry import Function, builtin
from octnn.runtime.values import (
    EMPTY,
    Array,
    Value,
    doubles,
    is_cell,
    is_empty,
    text,
    value,
    vector,
    whole,
)


def _real(name: str, x: Value) -> Array:
    return reals(name, doubles(x, name))


def _nonnegative(design: Array, targets: Array) -> Array:
    if not design.size:  # SciPy would crash.
        raise Unsupported("least squares with an empty matrix")
    return optimize.nnls(design, targets)[0]


@builtin(returns="double column; double scalar; double column", outputs=3, fresh=True)
def lsqnonneg(c: Value, d: Value, _start: Value = None) -> Value:
    design, targets = _real("lsqnonneg", c), vector(_real("lsqnonneg", d))
    x = _nonnegative(design, targets)
    residuals = targets - design @ x
    return x, residuals @ residuals, residuals


@builtin(returns="double column; double scalar", outputs=2, fresh=True)
def pqpnonneg(c: Value, d: Value, _start: Value = None) -> Value:
    curvature, slope = _real("pqpnonneg", c), vector(_real("pqpnonneg", d))
    try:
        factor = np.linalg.cholesky(curvature, upper=True)
    except np.linalg.LinAlgError:
        raise Unsupported("pqpnonneg of a matrix that is not positive definite") from None
    x = _nonnegative(factor, -linalg.solve_triangular(factor, slope, trans="T"))
    return x, x @ curvature @ x / 2 + slope @ x


def _limits(name: str, low: Value, high: Value, count: int) -> list[Array]:
    ends = given(low, -np.inf), given(high, np.inf)
    return [np.broadcast_to(vector(_real(name, each)), count) for each in ends]


def _minimum(name: str, cost: Function, start: Array, slope: Value, **conditions: Value) -> Array:
    found = optimize.minimize(
        cost, start, method="SLSQP", jac=slope, options={"ftol": 1e-15, "maxiter": 2000}, **conditions
    )
    # It gives up its line search where only rounding is left.
    if found.status not in (0, 8) or any(
        _violation(each, found.x) > 1e-6 for each in conditions["constraints"]
    ):
        raise Unsupported(f"{name} of a problem for which no solution is found")
    return found.x


def _violation(constraint: Value, x: Array) -> float:
    heights = constraint.A @ x if hasattr(constraint, "A") else constraint.fun(x)
    return np.maximum(constraint.lb - heights, heights - constraint.ub).max(initial=0)


def _of_point(function: Value) -> Function:
    """The function itself, where a cell holds it with its derivatives."""
    function = vector(function)[0] if is_cell(function) else function
    return lambda x: vector(reals("sqp", feval(function, value(x.copy()))))


@builtin(returns="double column; double scalar", outputs=2, effects=True, fresh=True)
def sqp(
    start: Value,
    cost: Value,
    equal: Value = EMPTY,
    above: Value = EMPTY,
    low: Value = EMPTY,
    high: Value = EMPTY,
) -> Value:
    x, height = vector(_real("sqp", start)), _of_point(cost)
    constraints = [
        optimize.NonlinearConstraint(_of_point(function), 0, top, "3-point")
        for function, top in ((equal, 0), (above, np.inf))
        if not is_empty(function)
    ]
    bounds = optimize.Bounds(*_limits("sqp", low, high, x.size))
    x = _minimum(
        "sqp", lambda point: height(point).item(), x, "3-point", bounds=bounds, constraints=constraints
    )
    return x, height(x)


@builtin(returns="double column; double scalar", outputs=2, fresh=True)
def qp(start: Value, h: Value, *others: Value) -> Value:
    if len(others) not in (0, 1, 3, 5, 8) or any(isinstance(each, dict) for each in others):
        raise Unsupported("this form of qp")
    q, a, b, low, high, floor, rows, ceiling = (others + (EMPTY,) * 8)[:8]
    curvature = (_real("qp", h) + _real("qp", h).T) / 2
    count = len(curvature)
    if np.linalg.eigvalsh(curvature)[0] < -1e-9 * abs(curvature).max():
        raise Unsupported("qp of a problem that is not convex")
    slope, x = (np.zeros(count) + vector(_real("qp", given(each, 0))) for each in (q, start))
    constraints = [
        optimize.LinearConstraint(_real("qp", table), *_limits("qp", least, most, len(_real("qp", table))))
        for table, least, most in ((a, b, b), (rows, floor, ceiling))
        if not is_empty(table)
    ]

    def cost(x: Array) -> float:
        return x @ curvature @ x / 2 + slope @ x

    bounds = optimize.Bounds(*_limits("qp", low, high, count))
    x = _minimum("qp", cost, x, lambda x: curvature @ x + slope, bounds=bounds, constraints=constraints)
    return x, cost(x)


@builtin(returns="double column; double scalar; double scalar", outputs=3, fresh=True)
def glpk(
    c: Value,
    a: Value,
    b: Value,
    low: Value = EMPTY,
    high: Value = EMPTY,
    senses: Value = EMPTY,
    kinds: Value = EMPTY,
    way: Value = 1,
) -> Value:
    costs, sides = vector(_real("glpk", c)), vector(_real("glpk", b))
    letters = np.array([*text(given(senses, "S" * sides.size)).upper()])
    if not np.isin(letters, [*"FULS"]).all():
        raise Unsupported("glpk with a constraint other than F, U, L or S")
    rows = optimize.LinearConstraint(
        _real("glpk", a),
        np.where(np.isin(letters, [*"LS"]), sides, -np.inf),
        np.where(np.isin(letters, [*"US"]), sides, np.inf),
    )
    is_whole = [letter == "I" for letter in text(given(kinds, "C" * costs.size)).upper()]
    bounds = optimize.Bounds(*_limits("glpk", given(low, 0), high, costs.size))
    found = optimize.milp(
        np.sign(whole(way)) * costs,
        integrality=is_whole,
        bounds=bounds,
        constraints=rows,
        options={"mip_rel_gap": 0},
    )
    if not found.success:
        raise Unsupported("glpk of a problem that has no optimum")
    return found.x + 0, costs @ found.x, 0
