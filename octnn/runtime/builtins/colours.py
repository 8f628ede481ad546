"""Colour spaces and more colour tables."""

import numpy as np

from octnn.runtime.arguments import call, in_precision_of
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.registry import Function, builtin
from octnn.runtime.values import Array, Value, matrix, whole


def _conversion(name: str, of_matplotlib: str) -> None:
    @builtin(name, returns="real like", fresh=True)
    def convert(x: Value) -> Array:
        from matplotlib import colors

        a = matrix(call("im2double", x))
        if a.shape[-1] != 3 or a.ndim > 3:
            raise Error(f"{name}: the argument must be a colour table or an image of three planes")
        if not ((a >= 0) & (a <= 1)).all():
            raise Unsupported(f"{name} of values outside 0 to 1")
        return in_precision_of(getattr(colors, of_matplotlib)(a), x)


_conversion("rgb2hsv", "rgb_to_hsv")
_conversion("hsv2rgb", "hsv_to_rgb")


def _ramp(name: str, colours: Function) -> None:
    @builtin(name, returns="double matrix", fresh=True)
    def table(n: Value = 256) -> Array:
        return np.column_stack(np.broadcast_arrays(*colours(np.linspace(0, 1, whole(n))))).astype(float)


_ramp("autumn", lambda t: (1, t, 0))
_ramp("cool", lambda t: (t, 1 - t, 1))
_ramp("copper", lambda t: (np.minimum(1.25 * t, 1), 0.7812 * t, 0.4975 * t))
_ramp("spring", lambda t: (1, t, 1 - t))
_ramp("summer", lambda t: (t, 0.5 + t / 2, 0.4))
_ramp("winter", lambda t: (0, t, 1 - t / 2))


@builtin(returns="double matrix", fresh=True)
def hot(n: Value = 256) -> Array:
    """Red rises over three eighths of the table, then green over as many, then blue."""
    count = whole(n)
    if count < 3:
        raise Unsupported("hot with fewer than three colours")
    run = 3 * count // 8
    steps = np.arange(1, count + 1)[:, None] - run * np.arange(3)
    return np.clip(steps / [run, run, count - 2 * run], 0, 1)
