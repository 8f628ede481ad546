"""Embedded Runge-Kutta pairs, with the step control of Hairer, Nørsett and Wanner (section II.4).

The coefficients are SciPy's. Its own control would pick other times, and the times are part of the result.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from octnn.runtime.errors import Unsupported
from octnn.runtime.values import Array

Slope = Callable[[float, Array], Array]

_SAFETY, _LEAST_GROWTH, _MOST_GROWTH = 0.38, 0.8, 1.5


class Control(NamedTuple):
    absolute: Array
    relative: float
    first_step: float  # 0 to estimate it
    longest_step: float

    def norm(self, a: Array, size: Array) -> float:
        return (abs(a) / np.maximum(self.absolute, self.relative * abs(size))).max()


def _first_step(slope: Slope, t: float, y: Array, order: int, control: Control) -> float:
    rate = slope(t, y)
    size, speed = control.norm(y, y), control.norm(rate, rate)
    trial = 1e-6 if min(size, speed) < 1e-5 else 0.01 * size / speed
    change = slope(t + trial, y + trial * rate) - rate
    fastest = max(speed, control.norm(change, change) / trial)
    return min(
        100 * trial, (0.01 / fastest) ** (1 / (order + 1)) if fastest > 1e-15 else max(1e-6, trial / 1000)
    )


def _stages(pair: Any, slope: Slope, t: float, y: Array, rate: Array, step: float) -> tuple[Array, Array]:
    """The next state, and the slopes, of which the last is that state's."""
    rates = [rate]
    for weights, share in zip(pair.A[1:], pair.C[1:], strict=True):
        rates.append(slope(t + share * step, y + (step * weights[: len(rates)]) @ rates))
    new = y + (step * pair.B) @ rates
    return new, np.array([*rates, slope(t + step, new)])


def integrated(method: str, slope: Slope, times: Array, y: Array, control: Control) -> tuple[Array, Array]:
    """The times and the states: at each step between two `times`, or at the `times` if there are more."""
    from scipy import integrate

    pair, t, way = getattr(integrate, method), times[0], np.sign(times[-1] - times[0])
    length = min(control.first_step or _first_step(slope, t, y, pair.order, control), control.longest_step)
    rate, reached, states = slope(t, y), [t], [y]
    lost = 0.0  # what rounding took from the sum of the steps
    while way * (times[-1] - t) > 0:
        step = way * length
        new, rates = _stages(pair, slope, t, y, rate, step)
        error = control.norm(step * pair.E @ rates, np.maximum(abs(y), abs(new)))
        if error <= 1:
            later = t + (step - lost)
            wanted = times[(way * (times - t) > 0) & (way * (later - times) >= 0)]
            shares = ((wanted - t) / step)[:, None] ** np.arange(1, pair.P.shape[1] + 1)
            reached += [later] if times.size == 2 else [*wanted]
            states += [new] if times.size == 2 else [*(y + step * shares @ (pair.P.T @ rates))]
            t, y, rate, lost = later, new, rates[-1], (later - t) - (step - lost)
        growth = (_SAFETY / (error + np.finfo(float).eps)) ** (1 / (pair.order + 1))
        length = min(length * min(_MOST_GROWTH, max(_LEAST_GROWTH, growth)), control.longest_step)
        if not length > np.spacing(abs(t)):
            raise Unsupported(f"an equation that cannot be solved past t = {t:g}")
        length = min(length, abs(times[-1] - t))
    return np.array(reached), np.array(states)
