"""Where figures go: to windows, below a notebook's cells, or to files."""

import atexit
import contextlib
import io
import itertools
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from octnn.runtime.builtins.console import WHILE_WAITING, wait_until

# A loop that redraws would otherwise fill the folder. What a figure shows last is always kept.
MAX_ERASED_PICTURES = 12
_GAP_INCHES = 0.75  # between subplots: room for the numbers and label of one, and the title of the next


@dataclass
class _Session:
    keep: Any = None  # what is done with the picture of a figure that nobody can see
    has_windows: bool = False
    erased: int = 0
    numbers: Any = field(default_factory=lambda: itertools.count(1))


_session = _Session()


@cache
def pyplot() -> Any:
    """pyplot, imported on first use: a script that draws nothing does not pay for it."""
    import matplotlib.pyplot as plt
    from matplotlib.backends import BackendFilter, backend_registry

    plt.rcParams["image.interpolation_stage"] = "data"  # shrink a large matrix first, and colour it then
    backend = plt.get_backend().lower()
    headless = backend in backend_registry.list_builtin(BackendFilter.NON_INTERACTIVE)
    if backend == "template" or _session.keep or (not headless and "ipykernel" in sys.modules):
        return plt
    if not headless and sys.stdin and sys.stdin.isatty():
        _session.has_windows = True
        plt.interactive(plt.isinteractive() or hasattr(sys, "ps1"))  # at a prompt, nobody calls `redraw`
        WHILE_WAITING.append(redraw)
        atexit.register(_leave_windows_open)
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
        _session.keep = lambda picture: display(Image(picture))
        get_ipython().events.register("post_execute", keep_all)


def open_figures() -> list[Any]:
    if "matplotlib.pyplot" not in sys.modules:
        return []
    from matplotlib._pylab_helpers import Gcf

    return [manager.canvas.figure for _, manager in sorted(Gcf.figs.items())]


def _tidy(figure: Any) -> None:
    """Keep labels apart and inside. `tight_layout` would take longer than drawing the figure."""
    labelled = [axes for axes in figure.axes if axes.axison and axes.get_visible() and axes.get_subplotspec()]
    for axes in figure.axes:
        axes.title.set_wrap(True)
    grids = (axes.get_subplotspec().get_topmost_subplotspec().get_geometry()[:2] for axes in labelled)
    rows, columns = max(grids, default=(1, 1))
    if rows * columns > 1:
        (width, height), margins = figure.get_size_inches(), figure.subplotpars
        figure.subplots_adjust(
            wspace=_gap(width * (margins.right - margins.left), columns),
            hspace=_gap(height * (margins.top - margins.bottom), rows),
        )


def _gap(inches: float, count: int) -> float:
    """The gap as a share of one subplot, which is never the smaller of the two."""
    return _GAP_INCHES / max((inches - (count - 1) * _GAP_INCHES) / count, _GAP_INCHES)


def redraw() -> None:
    """Bring the windows up to date, and let them answer the mouse."""
    for figure in open_figures() if _session.has_windows else []:
        if not getattr(figure, "octave_is_shown", False):
            figure.octave_is_shown = True
            figure.show()
        if figure.stale:
            _tidy(figure)
            figure.canvas.draw_idle()
        figure.canvas.flush_events()


def _leave_windows_open() -> None:
    """But not after an error or Ctrl-C, or where the interpreter itself has been waiting for its user."""
    if open_figures() and not hasattr(sys, "last_value") and not hasattr(sys, "ps1"):
        _tell("Close the figures, or press Ctrl-C, to end.")
        with contextlib.suppress(KeyboardInterrupt):
            wait_until(lambda: not open_figures())


def _png(figure: Any) -> bytes:
    _tidy(figure)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", pil_kwargs={"compress_level": 1})
    return picture.getvalue()


def _tell(notice: str) -> None:
    """Past any redirection: a comparison captures what the code prints, and this is no part of that."""
    print(notice, file=sys.__stderr__)


def _save(picture: bytes) -> None:
    """Write the picture under the next name that is free, or that holds this very picture already."""
    script = Path(sys.argv[0])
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


def _is_unseen(figure: Any) -> bool:
    drawn = any(axes.has_data() or axes.texts for axes in figure.axes)
    return bool(_session.keep and drawn and figure.stale and hasattr(figure, "octave_colormap"))


def keep(figure: Any) -> None:
    if _is_unseen(figure):
        picture = _png(figure)
        if picture != getattr(figure, "octave_picture", None):
            _session.keep(picture)
        figure.octave_picture, figure.stale = picture, False


def keep_all() -> None:
    for figure in open_figures():
        keep(figure)
    _session.erased = 0


def keep_before_erasing(figure: Any) -> None:
    if _session.erased < MAX_ERASED_PICTURES and _is_unseen(figure):
        _session.erased += 1
        keep(figure)
