"""Octave's figures and `hold` on top of pyplot, and keeping the pictures where there is no window."""

import atexit
import io
import itertools
import sys
import warnings
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

# A loop that redraws would otherwise fill the folder. What a figure shows last is always kept.
MAX_ERASED_PICTURES = 12
DEFAULT_COLORMAP = "viridis"


@dataclass
class _Session:
    keep: Any = None  # what is done with a figure that nobody can see
    has_windows: bool = False
    erased: int = 0
    numbers: Any = field(default_factory=lambda: itertools.count(1))


_session = _Session()


@cache
def pyplot() -> Any:
    """pyplot, imported on first use: a script that draws nothing does not pay for it."""
    import matplotlib.pyplot as plt
    from matplotlib.backends import BackendFilter, backend_registry

    backend = plt.get_backend().lower()
    headless = backend in backend_registry.list_builtin(BackendFilter.NON_INTERACTIVE)
    if backend == "template" or _session.keep or (not headless and "ipykernel" in sys.modules):
        return plt
    if not headless and sys.stdin and sys.stdin.isatty():
        _session.has_windows = True
        plt.ion()
        atexit.register(plt.show, block=True)
    else:
        _session.keep = _save
        atexit.register(keep_all)
    return plt


def show_after_each_cell() -> None:
    """In a notebook, keep figures open as Octave does, and show each one below the cells that change it."""
    import matplotlib
    from IPython import get_ipython
    from IPython.display import Image, display

    if _session.keep is None:
        matplotlib.use("agg")
        _session.keep = lambda figure: display(Image(_png(figure)))
        get_ipython().events.register("post_execute", keep_all)


def _png(figure: Any) -> bytes:
    if sum(axes.axison for axes in figure.axes) > 1:
        with warnings.catch_warnings(action="ignore"):
            figure.tight_layout()  # or one subplot's labels run into the next
    picture = io.BytesIO()
    figure.savefig(picture, format="png", pil_kwargs={"compress_level": 1})
    return picture.getvalue()


def _tell(notice: str) -> None:
    """Past any redirection: a comparison captures what the code prints, and this is no part of that."""
    print(notice, file=sys.__stderr__)


def _save(figure: Any) -> None:
    """Write the picture under the next name that is free, or that holds this very picture already."""
    picture, script = _png(figure), Path(sys.argv[0])
    for number in _session.numbers:
        path = Path(f"{script.stem}_figure{number}.png" if script.suffix == ".py" else f"figure{number}.png")
        try:
            with path.open("xb") as file:
                file.write(picture)
        except FileExistsError:
            if not path.is_file() or path.read_bytes() != picture:
                continue
        except OSError as error:
            _tell(f"Could not save {path}: {error.strerror}")
            return
        _tell(f"Saved {path}")
        return


def _open_figures() -> list[Any]:
    if "matplotlib.pyplot" not in sys.modules:
        return []
    from matplotlib._pylab_helpers import Gcf

    return [manager.canvas.figure for _, manager in sorted(Gcf.figs.items())]


def _is_unseen(figure: Any) -> bool:
    drawn = any(axes.has_data() or axes.texts for axes in figure.axes)
    return bool(_session.keep and drawn and figure.stale and hasattr(figure, "octave_colormap"))


def _keep(figure: Any) -> None:
    if _is_unseen(figure):
        _session.keep(figure)
        figure.stale = False


def keep_all() -> None:
    for figure in _open_figures():
        _keep(figure)
    _session.erased = 0


def _keep_before_erasing(figure: Any) -> None:
    if _session.erased < MAX_ERASED_PICTURES and _is_unseen(figure):
        _session.erased += 1
        _keep(figure)


def _current_figure() -> Any:
    figure = pyplot().gcf()
    if not hasattr(figure, "octave_colormap"):
        figure.octave_colormap = DEFAULT_COLORMAP
        if _session.has_windows:
            figure.show()
    return figure


def ishold() -> bool:
    return getattr(pyplot().gca(), "octave_hold", False)


def set_hold(on: bool | None = None) -> None:
    """Whether the next plot is added to the current axes, or replaces what they show. No argument toggles."""
    _current_figure().gca().octave_hold = not ishold() if on is None else on


def newplot(projection: str = "rectilinear", keep: bool = False) -> Any:
    """The axes for the next plot: the current ones, which are emptied unless `hold` is on."""
    figure = _current_figure()
    axes, held = figure.gca(), keep or ishold()
    _remove_covered(axes)
    if axes.has_data() and not held:
        _keep_before_erasing(figure)
        _empty(axes)
    if axes.name != projection and (projection == "3d" or not held):
        axes = _with_projection(axes, projection)
    pyplot().rcParams["image.cmap"] = figure.octave_colormap
    return axes


def _remove_covered(axes: Any) -> None:
    """A new subplot takes the place of the axes that it overlaps."""
    if axes.has_data() or not axes.get_subplotspec():
        return
    others = [each for each in axes.figure.axes if each is not axes and each.get_subplotspec()]
    place = axes.get_position(original=True)
    if covered := [each for each in others if place.fully_overlaps(each.get_position(original=True))]:
        axes.set_visible(False)
        _keep_before_erasing(axes.figure)
        axes.set_visible(True)
        for each in covered:
            each.remove()


def _empty(axes: Any) -> None:
    for shaded in (*axes.images, *axes.collections):
        if shaded.colorbar:
            shaded.colorbar.remove()
    if len(axes.images) == 1 and not (axes.lines or axes.collections or axes.patches or axes.texts):
        # One image after another is what loops draw, and `clear` takes ten times as long as this.
        axes.images[0].remove()
        axes.set(
            title="", xlabel="", ylabel="", aspect="auto", box_aspect=None, ylim=(0, 1), autoscale_on=True
        )
        axes.set_axis_on()
        axes.relim()
    else:
        axes.clear()
        axes.set(aspect="auto", box_aspect=None)
    pyplot().sca(axes)


def _with_projection(old: Any, projection: str) -> Any:
    figure = old.figure
    axes = figure.add_subplot(old.get_subplotspec(), projection=projection)
    axes.octave_hold = getattr(old, "octave_hold", False)
    for line in old.lines:
        style = {name: getattr(line, f"get_{name}")() for name in ("color", "linestyle", "marker", "label")}
        axes.plot(*line.get_data(), **style)
    old.remove()
    return figure.sca(axes)


def set_colormap(colours: Any) -> None:
    """Give the current figure's images and surfaces a colour map: a name, or a table of RGB rows."""
    if not isinstance(colours, str):
        from matplotlib.colors import ListedColormap

        colours = ListedColormap(colours)
    figure = _current_figure()
    if figure.octave_colormap != colours:
        figure.octave_colormap = colours
        for axes in figure.axes:
            for shaded in (*axes.images, *axes.collections):
                if shaded.get_array() is not None:
                    shaded.set_cmap(colours)


def erase(what: str) -> None:
    """Empty the current "axes" or "figure"."""
    figure = _current_figure()
    _keep_before_erasing(figure)
    if what == "axes":
        _empty(figure.gca())
    else:
        figure.clear()


def close_figures(*which: Any) -> None:
    """Close the current figure, "all" figures, or those given."""
    figures = _open_figures()
    if figures and not any(isinstance(each, str) and each == "all" for each in which):
        numbers = [getattr(each, "number", each) for each in which or [pyplot().gcf()]]
        figures = [figure for figure in figures if any(figure.number == number for number in numbers)]
    for figure in figures:
        _keep(figure)
        pyplot().close(figure)


def redraw() -> None:
    if _session.has_windows:
        pyplot().pause(0.001)


def legends() -> list[Any]:
    return list(filter(None, [pyplot().gca().get_legend()]))


def shaded() -> Any:
    """What a colour bar explains: the last image or surface of the current axes."""
    axes = pyplot().gca()
    found = [each for each in (*axes.collections, *axes.images) if each.get_array() is not None]
    return found[-1] if found else pyplot().cm.ScalarMappable()


def drawn(count: int) -> list[Any]:
    """What a legend's labels belong to, in the order of drawing. matplotlib would pass over contours."""
    plt = pyplot()
    axes, found = plt.gca(), []
    charts = {*axes.lines, *axes.collections, *axes.patches}
    for artist in filter(charts.__contains__, axes.get_children()):
        if hasattr(artist, "levels"):
            found += artist.legend_elements()[0][:1]
        elif artist.get_label() != "_nolegend_":
            found.append(artist)
    return (found + axes.containers)[:count]
