"""The user's function, as the search sees it: a cost and a gradient at a 1-D point."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from octnn.runtime.calling import outputs_of
from octnn.runtime.errors import Error, Unsupported, nonconformant
from octnn.runtime.registry import Function
from octnn.runtime.values import Array, Double, Shape, Value, doubles, padded, value

EPS = np.finfo(float).eps
_FORWARD_STEP, _CENTRAL_STEP = np.sqrt(EPS), np.cbrt(EPS)


class Objective:
    def __init__(
        self,
        function: Function,
        shape: Shape,
        typical: Array,
        *,
        gives_gradient: bool,
        is_central: bool,
        is_checked: bool,
    ) -> None:
        self.function, self.shape, self.typical = function, shape, typical
        self.gives_gradient, self.is_central, self.is_checked = gives_gradient, is_central, is_checked

    def shaped(self, x: Array) -> Value:
        return value(x.reshape(self.shape, order="F"))

    def cost(self, x: Array) -> Double:
        return _real(self._any_cost(x))

    def trial_cost(self, x: Array, to_beat: Double) -> Double:
        """A step out of the domain of `log` may just fail, as Octave orders complex numbers by size."""
        cost = self._any_cost(x)
        return Double(np.inf) if type(cost) is not Double and abs(cost) >= abs(to_beat) else _real(cost)

    def calls_per_gradient(self, x: Array) -> int:
        return 1 if self.gives_gradient else len(x) * (1 + self.is_central)

    def cost_and_gradient(self, x: Array, known_cost: Double) -> tuple[Double, Array]:
        if not self.gives_gradient:
            return known_cost, self._differences(x, known_cost)
        results = outputs_of(self.function, (self.shaped(x),), 2)
        gradient = doubles(results[1], "fminunc").flatten(order="F")
        if gradient.dtype.kind == "c":
            self._check(gradient.imag.any(), "notreal", "non-real")
            gradient = _real(gradient)
        cost = _real(self._as_cost(results[0]))
        if len(gradient) != len(x):
            raise Error(f"fminunc: the gradient has {len(gradient)} elements, but X0 has {len(x)}")
        return cost, gradient

    def _any_cost(self, x: Array) -> Value:
        return self._as_cost(outputs_of(self.function, (self.shaped(x),), 1)[0])

    def _as_cost(self, cost: Value) -> Value:
        if type(cost) is not Double:
            costs = doubles(cost, "fminunc")
            if costs.size != 1:
                raise Error(f"fminunc: the cost must be one number, not {costs.size}")
            cost = value(costs)
        if self.is_checked:
            self._check(cost.imag, "notreal", "non-real")
            self._check(np.isnan(cost), "isnan", "NaN")
            self._check(np.isinf(cost), "isinf", "Inf")
        return cost

    def _check(self, is_bad: Value, identifier: str, what: str) -> None:
        if self.is_checked and is_bad:
            raise Error(f"fminunc: {what} value encountered", f"Octave:fminunc:{identifier}")

    def _differences(self, x: Array, cost: Double) -> Array:
        places, typical = self._step_sources
        sizes = np.fmax(abs(x[places]), typical)
        if self.is_central:
            ahead, behind = x + _CENTRAL_STEP * sizes, x - _CENTRAL_STEP * sizes
            pairs = zip(self._costs(x, ahead), self._costs(x, behind), strict=True)
            return np.array([first - second for first, second in pairs]) / (ahead - behind)
        ahead = x + np.where(x[places] < 0, -_FORWARD_STEP, _FORWARD_STEP) * sizes
        return (np.fromiter(self._costs(x, ahead), float) - cost) / (ahead - x)

    def _costs(self, x: Array, entries: Array) -> Iterator[Double]:
        """The cost with each entry of x replaced in turn."""
        for place, entry in enumerate(entries):
            moved = x.copy()
            moved[place] = entry
            yield self.cost(moved)

    @cached_property
    def _step_sources(self) -> tuple[Array, Array]:
        """The entry of x, and the typical size, that set each step.

        Octave broadcasts x against TypicalX, by default a column. So all the steps of a row follow its first
        entry, and a matrix is an error.
        """
        places = np.arange(np.prod(self.shape)).reshape(self.shape, order="F")
        ndim = max(places.ndim, self.typical.ndim)
        try:
            first, second = np.broadcast_arrays(padded(places, ndim), padded(self.typical, ndim))
        except ValueError:
            raise nonconformant("max", self.shape, self.typical.shape) from None
        return first.T.flat[: places.size], second.T.flat[: places.size]


def _real(x: Value) -> Value:
    if type(x) is Double:
        return x
    if x.imag.any():
        raise Unsupported("fminunc with a complex cost or gradient")
    return x.real
