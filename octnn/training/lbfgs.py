"""L-BFGS that starts each direction from a given estimate of the curvature, which SciPy's cannot."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

MOST_TRIALS = 25


class Point(NamedTuple):
    x: np.ndarray
    cost: float
    gradient: np.ndarray


class Memory:
    """The last few steps S and the changes of gradient Y that they brought, in a ring.

    The usual two loops are written as matrix products, with the inverse of R = triu(S Y') kept up to date.
    """

    def __init__(self, pairs: int, parameters: int, dtype: np.dtype) -> None:
        self._S, self._Y = np.zeros((2, pairs, parameters), dtype)
        self._R_inverse = np.zeros((pairs, pairs), dtype)
        self.count = 0

    def clear(self) -> None:
        self._R_inverse[:] = 0
        self.count = 0

    def add(self, before: Point, after: Point) -> None:
        s, y = after.x - before.x, after.gradient - before.gradient
        if not (curvature := float(s @ y)) > 0:
            return
        slot, R_inverse = self.count % len(self._S), self._R_inverse
        # Scaled alike, a pair gives the same update; with s'y = 1 it stays within single precision's range.
        self._S[slot], self._Y[slot] = s / curvature**0.5, y / curvature**0.5
        R_inverse[slot] = R_inverse[:, slot] = 0
        R_inverse[:, slot] = -R_inverse @ (self._S @ self._Y[slot])
        R_inverse[slot, slot] = 1
        self.count += 1

    def direction(self, gradient: np.ndarray, precondition: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Minus the estimated inverse Hessian times the gradient."""
        S, Y, R_inverse = self._S, self._Y, self._R_inverse
        gradient = gradient.astype(S.dtype, copy=False)
        if self.count == 0:
            return -precondition(gradient)
        newest = Y[(self.count - 1) % len(Y)]
        alpha = R_inverse @ (S @ gradient)
        step = precondition(gradient - alpha @ Y) / (newest @ precondition(newest))
        step += ((alpha - Y @ step) @ R_inverse) @ S
        return -step


def line_search(evaluate: Callable[[np.ndarray], Point], start: Point, direction: np.ndarray) -> Point | None:
    """A point along `direction` that meets the weak Wolfe conditions, or at least a lower one, or None."""
    slope = float(start.gradient @ direction)
    if not slope < 0:
        return None
    best: Point | None = None
    length, shortened = 1.0, False
    for _ in range(MOST_TRIALS):
        trial = evaluate(start.x + length * direction)
        if trial.cost < start.cost + 1e-4 * length * slope and (best is None or trial.cost < best.cost):
            if trial.gradient @ direction >= 0.9 * slope or shortened:
                return trial
            best = trial
            length *= 3
        elif best:
            return best
        else:
            # The minimum of the parabola through what is known, kept well inside the interval.
            rise = trial.cost - start.cost - length * slope
            share = -slope * length / (2 * rise) if 0 < rise < np.inf else 0
            length, shortened = length * min(max(share, 0.1), 0.5), True
    return best
