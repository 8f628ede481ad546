"""The network as the course has it: examples in rows, and each Theta with its bias column first."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from octnn.errors import InputError
from octnn.lecture import arguments
from octnn.lecture.blocks import Mapper, row_blocks, workers
from octnn.lecture.propagation import Matrices, backward, forward
from octnn.lecture.unrolling import splitTheta, theta_shapes, unrolled, views

# Some rows of X, and for each the output unit that should be 1 (counting from 0; -1 for none).
Block = tuple[np.ndarray, np.ndarray]


def costFunction(
    thetaVec: ArrayLike, layers: ArrayLike, X: ArrayLike, y: ArrayLike, lambda_: float = 0
) -> tuple[float, np.ndarray]:
    """`(jval, gradientVec)`: the mean cross-entropy plus lambda/2m times the squared weights, biases apart.

    `layers` holds the sizes from input to output, as in [400, 25, 10]. y holds labels 1..K, or 0 and 1
    where there is one output unit.
    """
    theta, sizes, X = _checked(thetaVec, layers, X)
    y = arguments.flat(arguments.numbers(y, "y"), "y")
    arguments.require_one_label_each(X, y)
    units = _units_of(y, sizes[-1])
    blocks = [(X[rows], units[rows]) for rows in row_blocks(len(X), sizes)]
    with workers(len(blocks)) as mapper:
        cost = Objective(sizes, blocks, arguments.penalty(lambda_), theta.dtype, mapper, np.ones(sizes[0]))
        jval, gradientVec = cost(theta)
    # NaN or Inf in X always reaches the gradient, which is far quicker to look through.
    if not np.isfinite(gradientVec).all():
        arguments.require_finite(X, "X")
    return jval, gradientVec


def predict(thetaVec: ArrayLike, layers: ArrayLike, X: ArrayLike) -> np.ndarray:
    """Each row's label: 1..K for the largest output, or 0 and 1 where there is one output unit."""
    theta, sizes, X = _checked(thetaVec, layers, X)
    W, b = splitTheta(views(theta, theta_shapes(sizes)))

    def labels(rows: slice) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            Z, _ = forward(W, b, X[rows].T.astype(theta.dtype, copy=False))
        if not np.isfinite(Z[0]).all():
            arguments.require_finite(X, "X")
        # z ranks the units as g(z) does, and still tells them apart where g rounds to 1.
        return (Z[-1][0] >= 0).astype(int) if sizes[-1] == 1 else Z[-1].argmax(axis=0) + 1

    blocks = row_blocks(len(X), sizes)
    with workers(len(blocks)) as mapper:
        return np.concatenate(list(mapper(labels, blocks)))


def randInitializeWeights(L_in: int, L_out: int, seed: int | np.random.Generator | None = None) -> np.ndarray:
    """A random L_out x (1 + L_in) Theta. Random weights break the symmetry between a layer's units."""
    inputs, units = arguments.layer_sizes([L_in, L_out])
    epsilon = np.sqrt(6 / (inputs + units))
    return np.random.default_rng(seed).uniform(-epsilon, epsilon, (units, 1 + inputs))


@dataclass(frozen=True)
class Objective:
    """`costFunction` on data that has been checked. The passes over the data are made in `dtype`.

    The first layer is penalised as it would be on X / `scales`.
    """

    layers: Sequence[int]
    blocks: Sequence[Block]
    lambda_: float
    dtype: np.dtype
    mapper: Mapper
    scales: np.ndarray

    def __call__(self, thetaVec: np.ndarray) -> tuple[float, np.ndarray]:
        shapes = theta_shapes(self.layers)
        m = sum(len(units) for _, units in self.blocks)

        # The penalty: lambda/2 times the squared weights, with the biases left out.
        gradientVec = self.lambda_ * thetaVec
        D = views(gradientVec, shapes)
        for matrix in D:
            matrix[:, 0] = 0
        D[0][:, 1:] *= self.scales**2
        J = float(gradientVec @ thetaVec) / 2

        W, b = splitTheta(views(thetaVec.astype(self.dtype, copy=False), shapes))
        for loss, Delta in self.mapper(partial(self._sums, W, b), self.blocks):
            J += loss
            gradientVec += Delta
        gradientVec /= m
        return J / m, gradientVec

    def _sums(self, W: Matrices, b: Matrices, block: Block) -> tuple[float, np.ndarray]:
        """The loss and its unrolled gradient, summed over a block's examples."""
        X = block[0].T.astype(self.dtype, copy=False)
        Y = (np.arange(self.layers[-1])[:, None] == block[1]).astype(self.dtype)
        with np.errstate(all="ignore"):
            Z, A = forward(W, b, X)

            # -y log(h) - (1 - y) log(1 - h), written in z so that it stays finite where h rounds to 0 or 1.
            z = Z[-1]
            loss = np.log1p(np.exp(-np.abs(z))).sum() + (np.maximum(z, 0) - Y * z).sum()

            # Delta[l] = delta[l] [1; A[l-1]]'
            Delta = []
            for delta, a in zip(backward(W, A, A[-1] - Y), [X, *A[:-1]], strict=True):
                # The same product either way; BLAS is quicker along the order in which `a` is stored.
                product = (a @ delta.T).T if a.flags.f_contiguous else delta @ a.T
                Delta += [delta.sum(axis=1), product.ravel(order="F")]
        return float(loss), np.concatenate(Delta)


def _checked(
    thetaVec: ArrayLike, layers: ArrayLike, X: ArrayLike
) -> tuple[np.ndarray, list[int], np.ndarray]:
    """The arguments as arrays. thetaVec is single only if X is single too."""
    sizes = arguments.layer_sizes(layers)
    theta = unrolled(thetaVec, theta_shapes(sizes))
    arguments.require_finite(theta, "thetaVec")
    X = arguments.examples(X, sizes[0])
    return theta if theta.dtype == X.dtype == np.float32 else theta.astype(float, copy=False), sizes, X


def _units_of(y: np.ndarray, outputs: int) -> np.ndarray:
    arguments.require_finite(y, "y")
    wrong = (y < (0 if outputs == 1 else 1)) | (y > outputs) | (y != np.floor(y))
    if wrong.any():
        row = wrong.argmax()
        rule = "one output unit takes 0 and 1" if outputs == 1 else f"labels must be 1..{outputs}"
        advice = " (the course stores the digit 0 as 10; train takes any labels)" if y[row] == 0 else ""
        raise InputError(f"y holds the label {y[row]:g} in row {row + 1}, but {rule}{advice}")
    return y.astype(int) - 1
