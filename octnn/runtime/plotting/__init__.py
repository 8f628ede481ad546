"""What ported plots import: Octave's `hold` and figures, and each drawing function under Octave's name.

A port calls matplotlib itself where the translator can see the arguments. See docs/plots.md.
"""

from collections.abc import Callable
from typing import Any

from octnn.runtime.plotting import charts, handles, layout, marks
from octnn.runtime.plotting.data import (
    arrows,
    extent,
    flat,
    histogram,
    levels,
    lowest,
    outline,
    pixels,
    point_colours,
    series,
    surface,
)
from octnn.runtime.plotting.figures import (
    close_figures,
    drawn,
    erase,
    ishold,
    legends,
    newplot,
    set_colormap,
    set_hold,
    set_ratio,
    shaded,
    tighten,
)
from octnn.runtime.plotting.plans import PLANS, Call
from octnn.runtime.plotting.properties import ContourMatrix, read_property
from octnn.runtime.plotting.showing import pyplot, redraw, show_after_each_cell
from octnn.runtime.plotting.styles import label
from octnn.runtime.values import Value, number, row, value

__all__ = [
    "PLANS",
    "arrows",
    "charts",
    "close_figures",
    "drawn",
    "erase",
    "extent",
    "flat",
    "handles",
    "ishold",
    "label",
    "layout",
    "legends",
    "levels",
    "lowest",
    "marks",
    "newplot",
    "number",
    "outline",
    "pixels",
    "point_colours",
    "read_property",
    "redraw",
    "series",
    "set_colormap",
    "set_hold",
    "set_ratio",
    "shaded",
    "show_after_each_cell",
    "surface",
    "tighten",
]  # fmt: skip


def _evaluate(call: Any) -> Any:
    if isinstance(call, list):
        return [_evaluate(each) for each in call]
    if not isinstance(call, Call):
        return call
    arguments: list[Any] = []
    for argument in call.arguments:
        found = _evaluate(argument)
        arguments += found if isinstance(argument, Call) and argument.spread else [found]
    if call.owner == "plotting":
        function = globals()[call.name]
    else:
        function = getattr(pyplot() if call.owner == "plt" else pyplot().gca(), call.name)
    return function(*arguments, **{name: _evaluate(each) for name, each in call.keywords.items()})


def _drawing(name: str) -> Callable[..., Value]:
    def draw(*arguments: Value, nargout: int = 0) -> Value:
        """Make the plan's calls. The last one gives the handle."""
        if name == "hist" and nargout:
            counts, centres = map(value, histogram(*arguments))
            return (counts, centres) if nargout > 1 else counts
        if arguments and name not in ("set", "get") and hasattr(arguments[0], "get_xlim"):
            if name == "axes":
                return pyplot().sca(arguments[0])
            current = pyplot().gca()
            pyplot().sca(arguments[0])
            result = draw(*arguments[1:], nargout=nargout)
            if current is not arguments[0]:  # which a 3-D plot may have replaced
                pyplot().sca(current)
            return result
        result = next(reversed(_evaluate(PLANS[name](*arguments))), None)
        if nargout and name in ("contour", "contourf"):
            return (ContourMatrix(), shaded()) if nargout > 1 else ContourMatrix()
        if name == "waitbar":
            return value(0)
        if type(result) is tuple and name != "pie":  # limits
            return row(list(result))
        return result[0] if isinstance(result, list) and len(result) == 1 else result

    draw.__name__ = name
    return draw


def __getattr__(name: str) -> Callable[..., Value]:
    if name not in PLANS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _drawing(name)
