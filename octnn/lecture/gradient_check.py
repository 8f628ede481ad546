"""Gradient checking: hold back propagation against the slope of the cost itself."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from octnn.errors import InputError
from octnn.lecture.minimising.user_function import UserFunction, central_differences


@dataclass(frozen=True, eq=False)
class GradientReport:
    """`relative_difference` is norm(gradApprox - gradient) / (norm(gradApprox) + norm(gradient))."""

    ok: bool
    relative_difference: float
    gradient: np.ndarray = field(repr=False)
    gradApprox: np.ndarray = field(repr=False)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        summary = f"relative difference {self.relative_difference:.2g}"
        if self.ok:
            return f"The gradient is right: {summary}."
        worst = np.argmax(np.abs(self.gradient - self.gradApprox) / (1 + np.abs(self.gradApprox)))
        return (
            f"The gradient is wrong: {summary}. At index {worst} it is {self.gradient[worst]:.9g}, "
            f"but the cost's slope is {self.gradApprox[worst]:.9g}."
        )


def checkGradient(
    f: Callable[[Any], Any], thetaVec: ArrayLike, epsilon: float = 1e-4, tolerance: float = 1e-7
) -> GradientReport:
    """Compare the gradient from `f`, which returns `(cost, gradient)`, with two-sided differences.

    That takes two calls for each parameter, so check a small network.
    """
    if not epsilon > 0:
        raise InputError(f"epsilon must be above 0, not {epsilon}")
    function = UserFunction(f, thetaVec)
    theta = function.start
    cost, answer = function(theta)
    gradient = function.flat_gradient(answer)

    # The differences have an error of their own where the cost bends sharply, as on unscaled features.
    # It shrinks with the step, where a wrong gradient's does not.
    reports, bend = [], 0.0
    for step in epsilon, epsilon / 100, epsilon / 10_000:
        gradApprox = central_differences(lambda x: function(x)[0], theta, np.full(theta.size, step))
        with np.errstate(invalid="ignore", over="ignore"):
            difference = float(np.linalg.norm(gradApprox - gradient))
            size = float(np.linalg.norm(gradApprox) + np.linalg.norm(gradient))
        # At a minimum both are only rounding and the differences' own error, and their ratio means nothing.
        noise = float(np.finfo(float).eps) * abs(cost) * theta.size**0.5 / epsilon
        bend = max(bend, min(size, epsilon))
        ok = bool(
            np.isfinite(size + cost) and difference <= tolerance * max(size, bend) + 4 * min(noise, tolerance)
        )
        reports.append(GradientReport(ok, difference / size if size else 0.0, gradient, gradApprox))
        if ok:
            return replace(reports[-1], ok=_each_entry_agrees(function, cost, reports[0], epsilon, tolerance))
    return min(reports, key=lambda report: report.relative_difference)


def _each_entry_agrees(
    function: UserFunction, cost: float, first: GradientReport, epsilon: float, tolerance: float
) -> bool:
    """In the norm a large entry hides a wrong small one, such as the bias's on unscaled features."""
    noise = 10 * function.precision * abs(cost) / epsilon
    excess = (
        np.abs(first.gradient - first.gradApprox)
        - 1000 * tolerance * np.abs(first.gradApprox)
        - tolerance
        - noise
    )
    if not (excess > 0).any():
        return True
    # Other steps show how far the differences themselves can be trusted.
    steps = (np.full(excess.size, epsilon / divisor) for divisor in (2, 5))
    others = [central_differences(lambda x: function(x)[0], function.start, step) for step in steps]
    return not (excess > 4 * np.abs(others - first.gradApprox).max(axis=0)).any()
