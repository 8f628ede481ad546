"""The minimum along a line: Brent, Algorithms for Minimization without Derivatives, chapter 5.

SciPy has it with another least step, which moves the result in the eighth digit.
"""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

_GOLDEN = (3 - math.sqrt(5)) / 2

Point = tuple[float, float]  # a place and its height


class Minimum(NamedTuple):
    x: float
    height: float
    steps: int
    bracket: tuple[float, float]
    is_converged: bool


def _to_vertex(best: Point, second: Point, third: Point) -> float:
    """The step from the best point to the vertex of the parabola through all three."""
    r, q = (best[0] - second[0]) * (best[1] - third[1]), (best[0] - third[0]) * (best[1] - second[1])
    return ((best[0] - third[0]) * q - (best[0] - second[0]) * r) / (2 * (r - q)) if r != q else math.inf


def minimum(
    function: Callable[[float], float], low: float, high: float, tolerance: float, most_steps: float
) -> Minimum:
    x = low + _GOLDEN * (high - low)
    best = second = third = (x, function(x))
    step = earlier = 0.0
    steps = 0
    while True:
        x, middle = best[0], (low + high) / 2
        least = 2 * sys.float_info.epsilon * abs(x) + tolerance / 3
        is_converged = abs(x - middle) <= 2 * least - (high - low) / 2
        if is_converged or steps >= most_steps:
            return Minimum(*best, steps, (low, high), is_converged)
        jump = _to_vertex(best, second, third) if abs(earlier) > least else math.inf
        if abs(jump) < abs(earlier) / 2 and low < x + jump < high:
            is_at_end = min(x + jump - low, high - x - jump) < 2 * least
            earlier, step = step, math.copysign(least, middle - x) if is_at_end else jump
        else:
            earlier = (low if x >= middle else high) - x
            step = _GOLDEN * earlier
        place = x + math.copysign(max(abs(step), least), step)
        new, steps = (place, function(place)), steps + 1
        if new[1] < best[1]:
            low, high = (low, x) if place < x else (x, high)
            best, second, third = new, best, second
            continue
        low, high = (place, high) if place < x else (low, place)
        if new[1] <= second[1] or second[0] == x:
            second, third = new, second
        elif new[1] <= third[1] or third[0] in (x, second[0]):
            third = new
