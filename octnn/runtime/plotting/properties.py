"""The properties that `get` can read. They are matplotlib's, so limits and ticks may not be Octave's."""

from collections.abc import Callable
from typing import Any

import numpy as np

from octnn.runtime.errors import Unsupported
from octnn.runtime.objects import Object
from octnn.runtime.plotting.showing import pyplot
from octnn.runtime.values import Value, value


class ContourMatrix(Object):
    """Stands for the first output of `contour`, which only `clabel` can take."""

    class_name = "contour matrix"

    @property
    def shape(self) -> tuple[int, int]:
        raise Unsupported("the size of a contour matrix")

    def index(self, *subscripts: Any) -> Any:
        raise Unsupported("reading a contour matrix")


def _position(artist: Any) -> Any:
    if hasattr(artist, "get_size_inches"):
        return (0, 0, *artist.get_size_inches() * 100)
    place = artist.get_position()
    return place.bounds if hasattr(place, "bounds") else (*place, 0)


def _colour(artist: Any) -> Any:
    from matplotlib.colors import to_rgb

    return to_rgb(artist.get_color() if hasattr(artist, "get_color") else artist.get_facecolor())


def _getter(name: str) -> Callable[[Any], Any]:
    return lambda artist: getattr(artist, f"get_{name}")()


READERS: dict[str, Callable[[Any], Any]] = {
    **{name: _getter(name) for name in ("xlim", "ylim", "zlim", "xscale", "yscale", "xdata", "ydata")},
    **{name: _getter(name) for name in ("linewidth", "markersize", "fontsize")},
    **{f"{side}tick": _getter(f"{side}ticks") for side in "xyz"},
    "position": _position,
    "color": _colour,
    "string": _getter("text"),
    "title": lambda axes: axes.title,
    "xlabel": lambda axes: axes.xaxis.label,
    "ylabel": lambda axes: axes.yaxis.label,
    "currentaxes": lambda figure: figure.gca(),
    "currentfigure": lambda _: pyplot().gcf(),
    "screensize": lambda _: (1, 1, 1920, 1080),
}


def read_property(artist: Value, name: str) -> Value:
    try:
        found = READERS[name](artist)
    except AttributeError:
        raise Unsupported(f"get of '{name}' from this object") from None
    return value(np.array([found], float) if isinstance(found, tuple | np.ndarray) else found)
