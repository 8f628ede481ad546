"""Turn what callers pass into arrays, or say what is wrong with it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from octnn.errors import InputError


def size_text(shape: Iterable[int]) -> str:
    return "x".join(map(str, shape)) or "1x1"


def numbers(value: ArrayLike, name: str) -> np.ndarray:
    """`value` as an array of real numbers. An array is not copied, and keeps its class."""
    try:
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
        if array.dtype == object:
            array = array.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {array.dtype.name}")
    return array


def require_finite(array: np.ndarray, name: str) -> None:
    # The extremes tell, without a mask as large as the array.
    if array.size == 0 or (np.isfinite(array.min()) and np.isfinite(array.max())):
        return
    index = np.unravel_index(np.argmin(np.isfinite(array)), array.shape)
    axes = ("row", "column") if array.ndim == 2 else ("entry",) * array.ndim
    place = ", ".join(f"{axis} {position + 1}" for axis, position in zip(axes, index, strict=True))
    what = "NaN" if np.isnan(array[index]) else "Inf"
    raise InputError(f"{name} holds {what} at {place or 'entry 1'} (counting from 1)")


def flat(array: np.ndarray, name: str) -> np.ndarray:
    """A row, a column or a 1-D array, as a 1-D array."""
    if array.size != max(array.shape, default=1) and array.size:
        raise InputError(f"{name} must be a vector, but it is {size_text(array.shape)}")
    return array.ravel()


def whole_numbers(values: Any, name: str, least: int) -> list[int]:
    given = numbers(values, name).ravel().tolist()
    if not all(number >= least and number % 1 == 0 for number in given):
        raise InputError(f"{name} must be whole numbers of {least} or more, not {given}")
    return [int(number) for number in given]


def layer_sizes(layers: ArrayLike) -> list[int]:
    sizes = whole_numbers(layers, "the layers' sizes", least=1)
    if len(sizes) < 2:
        raise InputError(f"layers needs an input size and an output size, as in [400, 25, 10], not {sizes}")
    return sizes


def examples(X: ArrayLike, features: int | None = None) -> np.ndarray:
    """X with an example in each row. A 1-D X is one feature, or one example if the network takes several."""
    matrix = numbers(X, "X")
    if matrix.ndim < 2:
        matrix = matrix.reshape((-1, 1) if features in (None, 1) else (1, -1))
    if matrix.ndim > 2:
        raise InputError(
            f"X must be a matrix with an example in each row, but it is {size_text(matrix.shape)}"
        )
    if features not in (None, matrix.shape[1]):
        raise InputError(
            f"X has {matrix.shape[1]} columns, but the network takes {features} features "
            "(examples go in rows, without a column of ones)"
        )
    return matrix


def require_one_label_each(X: np.ndarray, y: np.ndarray) -> None:
    if len(X) != len(y):
        raise InputError(f"X has {len(X)} rows, but y has {len(y)} labels")
    if X.size == 0:
        raise InputError(f"X is empty ({size_text(X.shape)})")


def output_units(y: ArrayLike, X: np.ndarray, outputs: int) -> np.ndarray:
    """The course's labels as output units, counting from 0. With one output unit, the label 0 gives -1."""
    labels = flat(numbers(y, "y"), "y")
    require_one_label_each(X, labels)
    require_finite(labels, "y")
    wrong = (labels < (0 if outputs == 1 else 1)) | (labels > outputs) | (labels != np.floor(labels))
    if wrong.any():
        row = wrong.argmax()
        rule = "one output unit takes 0 and 1" if outputs == 1 else f"labels must be 1..{outputs}"
        advice = " (the course stores the digit 0 as 10; train takes any labels)" if labels[row] == 0 else ""
        raise InputError(f"y holds the label {labels[row]:g} in row {row + 1}, but {rule}{advice}")
    return labels.astype(int) - 1


def penalty(lambda_: ArrayLike) -> float:
    value = numbers(lambda_, "lambda")
    if value.size != 1 or not 0 <= value.item() < np.inf:
        raise InputError(f"lambda must be one finite number, 0 or more, not {value.tolist()}")
    return float(value.item())


def column_names(names: Iterable[Any], features: int) -> tuple[str, ...]:
    texts = tuple(map(str, names))
    if len(texts) not in (0, features):
        raise InputError(f"there are {len(texts)} feature names for {features} features")
    return texts
