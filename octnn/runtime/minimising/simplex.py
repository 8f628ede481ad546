"""Nelder and Mead's search, from a regular simplex, in the form of Dennis and Woods (1987).

SciPy's starts from another simplex and stops by another test, so it ends at another point.
"""

import math
from collections.abc import Callable

import numpy as np

from octnn.runtime.values import Array


class Search:
    def __init__(self, function: Callable[[Array], float], start: Array) -> None:
        self.function, self.calls, self.iterations = function, 0, 0
        n = start.size
        unit = max(abs(start).max(), 1) / (n * math.sqrt(2))
        edges = np.where(np.eye(n), unit * (math.sqrt(n + 1) - 1 + n), unit * (math.sqrt(n + 1) - 1))
        self.points = np.vstack([start, start + edges])
        self.heights = np.array([self._height(each) for each in self.points])
        self._sort()

    def _height(self, point: Array) -> float:
        self.calls += 1
        return self.function(point)

    def _sort(self) -> None:
        """The best comes first; of equals, the newest."""
        order = np.argsort(-self.heights, kind="stable")[::-1]
        self.points, self.heights = self.points[order], self.heights[order]

    def _tried(self, centre: Array, other: Array, share: float) -> tuple[Array, float]:
        point = share * other + (1 - share) * centre
        return point, self._height(point)

    def _step(self) -> None:
        centre, worst = self.points[:-1].sum(0) / (len(self.points) - 1), (self.points[-1], self.heights[-1])
        new = self._tried(centre, worst[0], -1)
        if new[1] < self.heights[0]:
            further = self._tried(centre, new[0], 2)
            new = further if further[1] < self.heights[0] else new
        elif not new[1] < self.heights[-2]:
            new = self._tried(centre, (new if new[1] < worst[1] else worst)[0], 0.5)
            if not new[1] < self.heights[-2]:
                self.points[1:] = (self.points[0] + self.points[1:]) / 2
                self.heights[1:] = [self._height(each) for each in self.points[1:]]
                return
        self.points[-1], self.heights[-1] = new

    def run(
        self, size_limit: float, rise_limit: float, most_iterations: float, most_calls: float
    ) -> tuple[bool, str]:
        """Whether it converged, and Octave's words for why it stopped."""
        while True:
            self.iterations += 1
            if self.iterations > most_iterations:
                return False, "Exceeded maximum iterations\n"
            if self.calls >= most_calls:
                return False, "Exceeded maximum number of function evaluations\n"
            size = abs(self.points[1:] - self.points[0]).sum(1).max() / max(abs(self.points[0]).sum(), 1)
            rise = abs(self.heights[1:] - self.heights[0]).max()
            if size <= size_limit and rise <= rise_limit:
                how = f"Simplex size {size:9.4e} <= {size_limit:9.4e}"
                how += f" and step in function value {rise:9.4e} <= {rise_limit:9.4e}"
                return True, f"Algorithm converged.  {how}\n"
            self._step()
            self._sort()
