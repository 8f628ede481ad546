"""What all the optimisers share: the record of a search, its limits, and the ways in which it ends."""

from collections.abc import Callable
from enum import Enum

import numpy as np

from octnn.lecture.minimising.options import Options


class Ending(Enum):
    """Why a search ended: Octave's `info` code, above 0 for success alone, and a message."""

    SMALL_GRADIENT = 1, "Converged: the gradient is smaller than TolFun."
    SMALL_STEP = 2, "Converged: x changes by less than TolX."
    SMALL_CHANGE = 3, "Converged: the cost changes by less than TolFun."
    LEVELLED_OFF = 3, "The cost levelled off: it fell by under 0.5% in 30 iterations. Set MaxIter to go on."
    OBJECTIVE_LIMIT = 4, "The cost reached ObjectiveLimit."
    MAX_ITER = 0, "Not converged: MaxIter was reached. Raise it to go on."
    MAX_FUN_EVALS = 0, "Not converged: MaxFunEvals was reached. Raise it to go on."
    OUTPUT_FCN = -1, "Stopped by OutputFcn."
    UNBOUNDED = -3, "Not converged: the cost falls without bound. Check its sign."
    EDGE = -3, "Not converged: the cost is NaN or Inf right beside x. Look for log(0) or an overflow."
    WRONG_GRADIENT = -3, "Not converged: the gradient is wrong or the cost is not smooth. Try checkGradient."
    SYMMETRIC = (
        -3,
        "Not converged: the hidden units start alike, and so stay alike. Start from random weights.",
    )
    STUCK = -3, "Not converged: no step lowers the cost, though the gradient is not small."

    def __init__(self, info: int, message: str) -> None:
        self.info, self.message = info, message


class Finished(Exception):
    """Ends a search from wherever it is, be that deep inside a line search."""

    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Search:
    """The best point so far and the way there. `present` gives a vector the form that the caller knows."""

    x: np.ndarray

    def __init__(self, options: Options, present: Callable[[np.ndarray], np.ndarray]) -> None:
        self.options, self.present = options, present
        self.costs: list[float] = []
        self.evaluations = 0
        self._checkpoint = 0, np.empty(0)

    @property
    def iterations(self) -> int:
        return len(self.costs) - 1

    @property
    def cost(self) -> float:
        return self.costs[-1]

    @property
    def cost_scale(self) -> float:
        """What TolFun is a share of. It never exceeds the fall so far, so small costs are minimised too."""
        return min(max(abs(self.cost), 1), self.costs[0] - self.cost)

    def run(self, steps: Callable[[], Ending]) -> Ending:
        try:
            ending = steps()
        except Finished as finished:
            ending = finished.ending
        display = self.options["Display"]
        if display in ("iter", "final") or (display == "notify" and ending.info <= 0):
            print(ending.message)
        return ending

    def count_evaluation(self) -> None:
        """Call before each evaluation. The start is evaluated whatever the limit."""
        if self.costs and self.evaluations >= self.options["MaxFunEvals"]:
            raise Finished(Ending.MAX_FUN_EVALS)
        self.evaluations += 1

    def move(self, x: np.ndarray, cost: float) -> None:
        """Record the start or an iteration, and finish if an option says so."""
        previous = self.x if self.costs else x
        self.x = x
        self.costs.append(cost)
        if self.iterations == 0:
            self._checkpoint = 0, x
        if self.options["Display"] == "iter":
            print(f"Iteration {self.iterations:5d} | Evaluations {self.evaluations:6d} | Cost {cost:.6e}")
        if watcher := self.options["OutputFcn"]:
            values = {
                "iter": self.iterations,
                "funccount": self.evaluations,
                "fval": cost,
                "searchdirection": self.present(x - previous),
            }
            if watcher(self.present(x), values, "iter" if self.iterations else "init"):
                raise Finished(Ending.OUTPUT_FCN)
        if cost <= self.options["ObjectiveLimit"]:
            raise Finished(Ending.OBJECTIVE_LIMIT)
        if self.iterations >= self.options["MaxIter"]:
            raise Finished(Ending.MAX_ITER)

    def settled(self) -> Ending | None:
        """Whether a tolerance is met over the last fifth of the search. One short step proves nothing."""
        iteration, x = self._checkpoint
        if self.iterations - iteration < max(5, iteration // 4):
            return None
        self._checkpoint = self.iterations, self.x
        if self.costs[iteration] - self.cost <= self.options["TolFun"] * self.cost_scale:
            return Ending.SMALL_CHANGE
        return Ending.SMALL_STEP if self.is_near(x) else None

    def is_near(self, x: np.ndarray) -> bool:
        return bool(np.all(np.abs(x - self.x) <= self.options["TolX"] * np.abs(self.x)))
