"""`[value, place] = max(a)` and `min`, for a real array that is not empty, in the port's own shapes."""

import math
from collections.abc import Callable

import numpy as np

from octnn.runtime.values import Array, Value


def max(a: Array, axis: int = 0) -> tuple[Value, Value]:
    """The greatest elements that are not NaN, and where they first stand, counted from 1."""
    return _extreme(a, axis, np.ndarray.argmax, np.fmax)


def min(a: Array, axis: int = 0) -> tuple[Value, Value]:
    return _extreme(a, axis, np.ndarray.argmin, np.fmin)


def _extreme(a: Array, axis: int, find: Callable[..., Value], pick: np.ufunc) -> tuple[Value, Value]:
    if a.ndim == 1 and not math.isnan(a[place := find(a)]):
        return a[place], int(place) + 1
    best = pick.reduce(a, axis, keepdims=True)
    return best.squeeze(axis)[()], (a == best).argmax(axis) + 1
