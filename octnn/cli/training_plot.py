"""The picture that `octnn train --plot` draws."""

import io
import math
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from octnn.files.atomic import write_atomically
from octnn.files.examples.labelled import label_texts
from octnn.training.model import Model

_MOST_TICKS = 30
_MOST_COUNTS = 15
_MOST_TILES = 100
_SMALLEST_IMAGE = 8
_WEIGHT_COLOURS = "RdBu_r"


def save_plot(
    path: Path, model: Model, X: np.ndarray, y: np.ndarray, predicted: np.ndarray, rows: str
) -> None:
    """X is what the model was trained on; `y` and `predicted` are for the `rows` that judge it."""
    picture = io.BytesIO()
    with matplotlib.rc_context({"text.parse_math": False}):  # A label such as $5-$10 is text.
        figure = Figure(figsize=(15, 5), layout="constrained")
        cost, confusion, units = figure.subplots(1, 3)
        _draw_cost(cost, model.costs)
        _draw_confusion(confusion, model.labels, y, predicted, rows)
        _draw_units(units, model, X)
        figure.savefig(picture, format=path.suffix[1:].lower())
    write_atomically(path, picture.getvalue())


def _draw_cost(axes: Axes, costs: np.ndarray) -> None:
    axes.plot(costs)
    axes.set(title=f"Cost: {costs[-1]:.4g} at the end", xlabel="iteration", ylabel="J", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)


def _draw_confusion(axes: Axes, labels: np.ndarray, y: np.ndarray, predicted: np.ndarray, rows: str) -> None:
    counts = np.zeros((len(labels), len(labels)), int)
    np.add.at(counts, (np.searchsorted(labels, y), np.searchsorted(labels, predicted)), 1)
    axes.imshow(counts, cmap="Blues", vmin=0)
    axes.set(title=f"{rows} rows: {(y == predicted).mean():.1%} right", xlabel="predicted", ylabel="true")
    names = label_texts(labels).tolist()
    _name_columns(axes, names)
    if len(names) <= _MOST_TICKS:
        axes.set_yticks(range(len(names)), _shortened(names))
    if len(names) <= _MOST_COUNTS:
        for row, column in np.argwhere(counts):
            colour = "white" if counts[row, column] > counts.max() / 2 else "black"
            axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour)


def _draw_units(axes: Axes, model: Model, X: np.ndarray) -> None:
    weights = model.Thetas[0][:, 1:]
    units = "Hidden units" if len(model.layers) > 2 else "Output units"
    side = math.isqrt(X.shape[1])
    if side >= _SMALLEST_IMAGE and side**2 == X.shape[1]:
        axes.imshow(_tiles(weights[:_MOST_TILES], side), cmap=_WEIGHT_COLOURS, vmin=-1, vmax=1)
        axes.set_title(f"{units}, as {side}x{side} images")
        axes.set_axis_off()
        return
    effects = weights * X.std(axis=0)  # So that features in different units can be compared.
    limit = np.abs(effects).max()
    extent = -0.5, X.shape[1] - 0.5, len(effects) + 0.5, 0.5
    image = axes.imshow(effects, cmap=_WEIGHT_COLOURS, vmin=-limit, vmax=limit, aspect="auto", extent=extent)
    axes.figure.colorbar(image, label="weight times the feature's deviation")
    axes.set(title=units, xlabel="feature", ylabel="unit")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _name_columns(axes, list(model.feature_names) or [str(index + 1) for index in range(X.shape[1])])


def _tiles(weights: np.ndarray, side: int) -> np.ndarray:
    """Each unit's weights as Octave's `reshape` lays them out, scaled to [-1, 1], with NaN between."""
    across = math.ceil(math.sqrt(len(weights)))
    sheet = np.full((math.ceil(len(weights) / across) * (side + 1) - 1, across * (side + 1) - 1), np.nan)
    for index, unit in enumerate(weights):
        top, left = (place * (side + 1) for place in divmod(index, across))
        tile = unit.reshape(side, side, order="F")
        sheet[top : top + side, left : left + side] = tile / (np.abs(tile).max() or 1)
    return sheet


def _name_columns(axes: Axes, names: list[str]) -> None:
    if len(names) <= _MOST_TICKS:
        rotation, alignment = (45, "right") if max(map(len, names)) > 3 else (0, "center")
        axes.set_xticks(range(len(names)), _shortened(names), rotation=rotation, ha=alignment)


def _shortened(names: list[str]) -> list[str]:
    return [name if len(name) <= 20 else name[:19] + "…" for name in names]
