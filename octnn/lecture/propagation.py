"""The forward and the backward pass. Examples are columns; Z and A have a row for each unit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from octnn.errors import InputError
from octnn.lecture import arguments
from octnn.lecture.unrolling import checked_layers

Matrices = list[np.ndarray]


def sigmoid(z: ArrayLike) -> np.ndarray:
    """g(z) = 1 / (1 + e^-z), for each element."""
    z = np.asarray(z)
    g = np.asarray(-(z if z.dtype.kind in "fc" else z.astype(float)))
    with np.errstate(over="ignore", under="ignore"):  # e^-z may overflow, and then g is rightly 0
        np.exp(g, out=g)
        g += 1
        return np.divide(1, g, out=g)[()]


def forward(W: Matrices, b: Matrices, X: np.ndarray) -> tuple[Matrices, Matrices]:
    """Z[l] = W[l] A[l-1] + b[l] and A[l] = g(Z[l]), where the first layer takes X."""
    Z, A = [], [X]
    for weights, bias in zip(W, b, strict=True):
        z = weights @ A[-1]
        z += bias
        Z.append(z)
        A.append(sigmoid(z))
    return Z, A[1:]


def backward(W: Matrices, A: Matrices, output_delta: np.ndarray) -> Matrices:
    """Each layer's error: delta[l] = (W[l+1]' delta[l+1]) .* A[l] .* (1 - A[l])."""
    deltas = [output_delta]
    for weights, a in zip(W[:0:-1], A[-2::-1], strict=True):
        delta = weights.T @ deltas[0]
        delta *= a
        delta *= 1 - a
        deltas.insert(0, delta)
    return deltas


def forwardProp(W: Sequence[ArrayLike], b: Sequence[ArrayLike], X: ArrayLike) -> tuple[Matrices, Matrices]:
    """`(Z, A)` for all examples at once: lists with one entry a layer, of which `A[-1]` is the output.

    X has an example in each column. Each W has a row for each unit and a column for each input.
    """
    return forward(*_checked(W, b, X))


def forwardPropLoop(
    W: Sequence[ArrayLike], b: Sequence[ArrayLike], X: ArrayLike
) -> tuple[Matrices, Matrices]:
    """`forwardProp`, one example at a time: example i gives column i of each Z and A."""
    weights, biases, columns = _checked(W, b, X)
    m = columns.shape[1]
    Z = [np.empty((len(matrix), m), columns.dtype) for matrix in weights]
    A = [np.empty_like(z) for z in Z]
    for i in range(m):
        z, a = forward(weights, biases, columns[:, i : i + 1])
        for layer in range(len(weights)):
            Z[layer][:, i : i + 1] = z[layer]
            A[layer][:, i : i + 1] = a[layer]
    return Z, A


def _float_class(*arrays: np.ndarray) -> np.dtype:
    """Integers count as doubles: in their own class, they would wrap around."""
    return np.result_type(*(array.dtype if array.dtype.kind in "fc" else float for array in arrays))


def _checked(
    W: Sequence[ArrayLike], b: Sequence[ArrayLike], X: ArrayLike
) -> tuple[Matrices, Matrices, np.ndarray]:
    weights, biases = checked_layers(W, b)
    columns, features = arguments.numbers(X, "X"), weights[0].shape[1]
    if columns.ndim < 2:
        columns = columns.reshape((1, -1) if features == 1 else (-1, 1))
    if columns.ndim > 2 or len(columns) != features:
        raise InputError(
            f"X is {arguments.size_text(columns.shape)}, but W1 takes {features} features: "
            "X needs a row for each feature and a column for each example"
        )
    return weights, biases, columns.astype(_float_class(columns, *weights, *biases), copy=False)
