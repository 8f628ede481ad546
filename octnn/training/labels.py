"""From labels of any kind to output units."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from octnn.errors import InputError
from octnn.lecture import arguments

MOST_LABELS = 5000


def label_vector(y: ArrayLike) -> np.ndarray:
    """y as a 1-D array of numbers or of words."""
    # In a list of words, NumPy would turn a missing label into the word "nan".
    labels = arguments.flat(np.asarray(y, object if isinstance(y, list | tuple) else None), "y")
    if labels.dtype.kind in "OT":
        items = labels.tolist()
        for row, item in enumerate(items, start=1):
            if not isinstance(item, str | bytes | Real | np.bool_) or item != item:
                raise InputError(f"y holds {item!r} in row {row}, which is neither a number nor a word")
        labels = np.array(items)
    if labels.dtype.kind in "SU":
        return labels.astype(str)
    labels = arguments.numbers(labels, "y")
    arguments.require_finite(labels, "y")
    return labels


def output_units(y: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """The sorted labels, each example's output unit, and the number of units (one for 0 and 1)."""
    labels = np.unique(y)
    units = labels.searchsorted(y)
    if len(labels) < 2:
        raise InputError(f"every label in y is {labels[0]}: a classifier needs two labels or more")
    if len(labels) > MOST_LABELS:
        raise InputError(f"y holds {len(labels)} different labels, and the limit is {MOST_LABELS}")
    if labels.tolist() == [0, 1]:
        return labels, units - 1, 1
    return labels, units, len(labels)


def cost_of_guessing(units: np.ndarray, outputs: int) -> float:
    """The least cost of a network that ignores X: each output unit gives its label's share."""
    shares = np.bincount(units[units >= 0], minlength=outputs) / len(units)
    return float(-np.sum(shares * np.log(shares) + (1 - shares) * np.log(1 - shares)))
