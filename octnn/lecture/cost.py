"""The cost J of a network, and its gradient by back propagation."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from octnn.lecture import arguments
from octnn.lecture.network import checked_network
from octnn.lecture.propagation import Matrices, backward, forward
from octnn.lecture.unrolling import splitTheta, theta_shapes, views
from octnn.threads import in_row_blocks


def costFunction(
    thetaVec: ArrayLike, layers: ArrayLike, X: ArrayLike, y: ArrayLike, lambda_: float = 0
) -> tuple[float, np.ndarray]:
    """`(jval, gradientVec)`: the mean cross-entropy plus lambda/2m times the squared weights, biases apart.

    X is m x n, with an example in each row. `layers` holds the sizes from input to output, as in
    [400, 25, 10]. y holds labels 1..K, or 0 and 1 where there is one output unit.
    """
    thetaVec, layers, X = checked_network(thetaVec, layers, X)
    units = arguments.output_units(y, X, layers[-1])
    m = len(X)

    W, b = splitTheta(views(thetaVec, theta_shapes(layers)))
    losses, Deltas = zip(*in_row_blocks(partial(cross_entropy, W, b), layers, X, units), strict=True)
    penalty, decayVec = regularisation(thetaVec, layers, arguments.penalty(lambda_))

    # J = 1/m sum(-y log(h) - (1 - y) log(1 - h)) + lambda/2m sum(W.^2)
    jval = (sum(losses) + penalty) / m
    # D = 1/m (Delta + lambda [0, W])
    gradientVec = (sum(Deltas) + decayVec) / m

    # NaN or Inf in X always reaches the gradient, which is far quicker to look through.
    if not np.isfinite(gradientVec).all():
        arguments.require_finite(X, "X")
    return jval, gradientVec


@np.errstate(all="ignore")
def cross_entropy(W: Matrices, b: Matrices, X: np.ndarray, units: np.ndarray) -> tuple[float, np.ndarray]:
    """The loss and its unrolled gradient, each summed over the rows of X, in the weights' precision.

    `units` holds the output unit that should be 1 for each example, counting from 0; -1 for none.
    """
    A0 = X.T.astype(W[0].dtype, copy=False)  # n x m
    Y = (np.arange(len(W[-1]))[:, None] == units).astype(A0.dtype)  # K x m

    Z, A = forward(W, b, A0)
    z, h = Z[-1], A[-1]

    # -y log(h) - (1 - y) log(1 - h), written in z so that it stays finite where h rounds to 0 or 1.
    loss = np.log1p(np.exp(-np.abs(z))).sum() + (np.maximum(z, 0) - Y * z).sum()

    # delta[L] = h - y, and then Delta[l] = delta[l] [1; A[l-1]]'
    Delta = []
    for delta, a in zip(backward(W, A, h - Y), [A0, *A[:-1]], strict=True):
        Delta += [delta.sum(axis=1), _times_transpose(delta, a).ravel(order="F")]
    return float(loss), np.concatenate(Delta)


def regularisation(
    thetaVec: np.ndarray, layers: Sequence[int], lambda_: float | np.ndarray
) -> tuple[float, np.ndarray]:
    """lambda/2 sum(W.^2), and its unrolled gradient lambda [0, W]. Each weight may have its own lambda."""
    decayVec = lambda_ * thetaVec
    for decay in views(decayVec, theta_shapes(layers)):
        decay[:, 0] = 0  # The biases are left out.
    return float(decayVec @ thetaVec) / 2, decayVec


def _times_transpose(delta: np.ndarray, a: np.ndarray) -> np.ndarray:
    """delta a'. BLAS is quicker along the order in which `a` is stored."""
    return (a @ delta.T).T if a.flags.f_contiguous else delta @ a.T
