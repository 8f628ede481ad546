"""A caller's cost function, seen as a function of one flat vector, with its answers checked."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from octnn.errors import InputError
from octnn.lecture import arguments


class UserFunction:
    """`f` takes x in the shape of `x0`, and returns the cost or `(cost, gradient)`."""

    def __init__(self, f: Callable[[Any], Any], x0: ArrayLike) -> None:
        if not callable(f):
            raise InputError("f must be a function, as in lambda theta: costFunction(theta, layers, X, y, 1)")
        start = arguments.numbers(x0, "the start point")
        if start.size == 0:
            raise InputError("the start point is empty")
        arguments.require_finite(start, "the start point")
        self._f, self._shape = f, start.shape
        self.start = start.astype(float).ravel(order="F")
        self.precision = float(np.finfo(float).eps)

    def shaped(self, x: np.ndarray) -> np.ndarray:
        """A copy, so that a function that writes to its argument does no harm."""
        return x.reshape(self._shape, order="F").copy()[()]

    def __call__(self, x: np.ndarray) -> tuple[float, Any]:
        """The cost, and whatever came as the gradient (None if nothing did)."""
        with np.errstate(all="ignore"):  # trial points may well overflow
            answer = self._f(self.shaped(x))
        cost, gradient = (*answer, None, None)[:2] if isinstance(answer, tuple | list) else (answer, None)
        if cost is None:
            raise InputError("the function returned None: it must return the cost")
        cost = arguments.numbers(cost, "the cost")
        if cost.size != 1:
            size = arguments.size_text(cost.shape)
            raise InputError(f"the cost must be one number, but it has the size {size}: is a sum missing?")
        if cost.dtype.kind == "f":
            self.precision = max(self.precision, float(np.finfo(cost.dtype).eps))
        return float(cost.item()), gradient

    def flat_gradient(self, gradient: Any) -> np.ndarray:
        if gradient is None:
            raise InputError("the function must return (cost, gradient), but it returned the cost alone")
        array = arguments.numbers(gradient, "the gradient")
        is_vector = array.size == max(array.shape, default=1) or self.start.size in self._shape
        if array.size != self.start.size or not (is_vector or array.shape == self._shape):
            sizes = arguments.size_text(array.shape), arguments.size_text(self._shape)
            raise InputError("the gradient has the size {}, but x has the size {}".format(*sizes))
        return array.astype(float).ravel(order="F")


def central_differences(J: Callable[[np.ndarray], Any], x: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """(J(x + e) - J(x - e)) / 2e, for each entry of x in turn."""
    slopes, moved = [], x.copy()
    for i, step in enumerate(steps):
        moved[i] = x[i] + step
        above = J(moved)
        moved[i] = x[i] - step
        slopes.append((above - J(moved)) / (2 * step))
        moved[i] = x[i]
    return np.array(slopes)
