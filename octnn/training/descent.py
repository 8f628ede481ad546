"""The loop that `train` runs: preconditioned L-BFGS, in single precision for as long as that resolves it."""

import numpy as np

from octnn.errors import InputError
from octnn.lecture.minimising.search import Ending, Search
from octnn.training.curvature import Curvature
from octnn.training.lbfgs import Memory, Point, line_search
from octnn.training.objective import Objective

REMEMBERED_STEPS = 12
STEPS_BETWEEN_ESTIMATES = 4
# A share of the cost, well above single precision's rounding.
COARSE_RESOLUTION = 1e-5
LEVEL_STEPS, LEVEL_SHARE = 30, 0.005


class Descent:
    """L-BFGS on the coarse objective, and on the exact one once the steps are too fine for the coarse.

    Below `baseline`, the cost of having learnt nothing, it also ends when the cost levels off.
    """

    def __init__(
        self, search: Search, coarse: Objective, exact: Objective, curvature: Curvature, baseline: float
    ) -> None:
        self._search, self._objective, self._exact = search, coarse, exact
        self._curvature, self._baseline = curvature, baseline

    def run(self, theta: np.ndarray) -> Ending:
        ending = self._search.run(lambda: self._steps(theta))
        if self._objective is not self._exact:
            self._search.costs[-1] = self._exact(self._search.x)[0]
        return ending

    def _steps(self, theta: np.ndarray) -> Ending:
        search = self._search
        memory = Memory(REMEMBERED_STEPS, theta.size, self._objective.dtype)
        point = self._evaluate(theta)
        if not np.isfinite(point.cost):
            raise InputError(f"the cost is {point.cost} at the start point")
        point = self._move(point)
        while True:
            with np.errstate(all="ignore"):
                if search.iterations % STEPS_BETWEEN_ESTIMATES == 0:
                    self._curvature.refresh(point.x)
                direction = memory.direction(point.gradient, self._curvature.solve)
                after = line_search(self._evaluate, point, direction)
                if after:
                    memory.add(point, after)
            if after:
                point = self._move(after)
                if ending := search.settled() or self._levelled_off():
                    return ending
            elif self._objective is not self._exact:
                point = self._refined(point)
            elif memory.count:
                memory.clear()
            else:
                # Nothing is lower: a minimum if the fall that the curvature promises is negligible.
                share = max(search.options["TolFun"], 1000 * float(np.finfo(self._exact.dtype).eps))
                promised = -point.gradient @ direction
                return Ending.SMALL_CHANGE if 0 <= promised <= share * max(point.cost, 1) else Ending.STUCK

    def _levelled_off(self) -> Ending | None:
        costs = self._search.costs
        # The less a network has learnt, the longer it may creep before it finds the pattern.
        learnt = 1 - costs[-1] / self._baseline if costs[-1] < self._baseline else 0
        scale = costs[-1] * learnt**2
        is_level = len(costs) > LEVEL_STEPS and costs[-1 - LEVEL_STEPS] - costs[-1] < LEVEL_SHARE * scale
        return Ending.LEVELLED_OFF if is_level else None

    def _evaluate(self, x: np.ndarray) -> Point:
        self._search.count_evaluation()
        return Point(x, *self._objective(x))

    def _refined(self, point: Point) -> Point:
        self._objective = self._exact
        return Point(point.x, *self._exact(point.x))

    def _move(self, point: Point) -> Point:
        search = self._search
        if self._objective is not self._exact:
            fall = search.cost - point.cost if search.costs else np.inf
            if min(fall, point.cost - search.options["ObjectiveLimit"]) < COARSE_RESOLUTION * point.cost:
                point = self._refined(point)
        search.move(point.x, point.cost)
        return point
