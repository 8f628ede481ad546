"""Between weight matrices and the one long vector that an optimiser wants. All is column-major."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from octnn.errors import InputError
from octnn.lecture import arguments
from octnn.lecture.arguments import size_text


def unroll(*matrices: ArrayLike) -> np.ndarray:
    """`[Theta1(:); Theta2(:); ...]`, as a 1-D array."""
    columns = []
    for matrix in matrices:
        if isinstance(matrix, list | tuple) and any(np.ndim(item) > 1 for item in matrix):
            raise InputError("unroll takes each matrix as an argument of its own: write unroll(*Thetas)")
        columns.append(arguments.numbers(matrix, "each matrix").ravel(order="F"))
    return np.concatenate(columns) if columns else np.empty(0)


def roll(thetaVec: ArrayLike, shapes: Iterable[Sequence[int]]) -> list[np.ndarray]:
    """The matrices that `unroll` joined, as copies."""
    sizes = [arguments.whole_numbers(shape, "the sizes", least=0) for shape in shapes]
    return views(unrolled(thetaVec, sizes).copy(), sizes)


def reshape(A: ArrayLike, *sizes: Any) -> np.ndarray:
    """Octave's `reshape(A, rows, columns)`, as a copy. One size may be `[]` or -1, to be worked out."""
    array = np.array(A, order="F")
    given = np.ravel(sizes[0]) if len(sizes) == 1 else [size if np.size(size) else -1 for size in sizes]
    shape = arguments.whole_numbers([np.squeeze(size) for size in given], "the sizes", least=-1)
    if len(shape) < 2 or shape.count(-1) > 1:
        raise InputError("reshape needs two or more sizes, of which only one may be [] or -1")
    try:
        return array.reshape(shape, order="F")
    except ValueError:
        wanted = size_text(shape).replace("-1", "[]")
        raise InputError(f"can't reshape {array.size} numbers to {wanted}") from None


def splitTheta(Thetas: Iterable[ArrayLike]) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """`(W, b)` from matrices that have their bias column first. They are views, not copies."""
    matrices = [np.atleast_2d(Theta) for Theta in Thetas]
    return [Theta[:, 1:] for Theta in matrices], [Theta[:, :1] for Theta in matrices]


def joinTheta(W: Sequence[ArrayLike], b: Sequence[ArrayLike]) -> list[np.ndarray]:
    """`Theta = [b, W]` for each layer."""
    return [np.hstack([bias, weights]) for weights, bias in zip(*checked_layers(W, b), strict=True)]


def theta_shapes(layers: Sequence[int]) -> list[tuple[int, int]]:
    """Each Theta has a row for each unit, and a column for the bias and for each input."""
    return [(units, inputs + 1) for inputs, units in pairwise(layers)]


def unrolled(thetaVec: ArrayLike, shapes: Sequence[Sequence[int]], name: str = "thetaVec") -> np.ndarray:
    """`thetaVec` as a 1-D array of just the length that `shapes` need."""
    vector = arguments.flat(arguments.numbers(thetaVec, name), name)
    if vector.size != (needed := sum(map(prod, shapes))):
        matrices = ", ".join(map(size_text, shapes))
        raise InputError(f"{name} has {vector.size} entries, but matrices of {matrices} need {needed}")
    return vector


def views(vector: np.ndarray, shapes: Iterable[Sequence[int]]) -> list[np.ndarray]:
    """`roll` without checks or copies: writing to a matrix writes to the vector."""
    matrices, start = [], 0
    for shape in shapes:
        end = start + prod(shape)
        matrices.append(vector[start:end].reshape(shape, order="F"))
        start = end
    return matrices


def checked_layers(
    W: Sequence[ArrayLike], b: Sequence[ArrayLike]
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Each W as a matrix that takes the layer before it, and each b as its column."""
    if isinstance(W, np.ndarray) and W.dtype != object and W.ndim < 3:
        raise InputError("W and b are lists with an entry for each layer: for one layer, write [W] and [b]")
    if len(W) != len(b) or len(W) == 0:
        raise InputError(f"W and b need one entry for each layer, but they have {len(W)} and {len(b)}")
    weights = [np.atleast_2d(arguments.numbers(matrix, "W")) for matrix in W]
    biases = [arguments.flat(arguments.numbers(bias, "b"), "each b")[:, None] for bias in b]
    for layer, (matrix, bias) in enumerate(zip(weights, biases, strict=True), start=1):
        size = f"W{layer} is {size_text(matrix.shape)}"
        if matrix.ndim > 2 or len(bias) != len(matrix):
            raise InputError(f"{size} and b{layer} has {len(bias)} entries: both need a row for each unit")
        if layer > 1 and matrix.shape[1] != len(weights[layer - 2]):
            raise InputError(f"{size}, but layer {layer - 1} has {len(weights[layer - 2])} units to feed it")
    return weights, biases
