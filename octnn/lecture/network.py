"""The network as the course has it: examples in rows, and each Theta with its bias column first."""

import numpy as np
from numpy.typing import ArrayLike

from octnn.lecture import arguments
from octnn.lecture.propagation import forward
from octnn.lecture.unrolling import splitTheta, theta_shapes, unrolled, views
from octnn.threads import in_row_blocks


def predict(thetaVec: ArrayLike, layers: ArrayLike, X: ArrayLike) -> np.ndarray:
    """Each row's label: 1..K for the largest output, or 0 and 1 where there is one output unit."""
    theta, sizes, X = checked_network(thetaVec, layers, X)
    W, b = splitTheta(views(theta, theta_shapes(sizes)))

    def labels(rows: np.ndarray) -> np.ndarray:
        with np.errstate(invalid="ignore"):
            Z, _ = forward(W, b, rows.T.astype(theta.dtype, copy=False))
        if not np.isfinite(Z[0]).all():
            arguments.require_finite(X, "X")
        # z ranks the units as g(z) does, and still tells them apart where g rounds to 1.
        return (Z[-1][0] >= 0).astype(int) if sizes[-1] == 1 else Z[-1].argmax(axis=0) + 1

    return np.concatenate(in_row_blocks(labels, sizes, X))


def randInitializeWeights(L_in: int, L_out: int, seed: int | np.random.Generator | None = None) -> np.ndarray:
    """A random L_out x (1 + L_in) Theta. Random weights break the symmetry between a layer's units."""
    inputs, units = arguments.layer_sizes([L_in, L_out])
    epsilon = np.sqrt(6 / (inputs + units))
    return np.random.default_rng(seed).uniform(-epsilon, epsilon, (units, 1 + inputs))


def checked_network(
    thetaVec: ArrayLike, layers: ArrayLike, X: ArrayLike
) -> tuple[np.ndarray, list[int], np.ndarray]:
    """The arguments as arrays. thetaVec is single only if X is single too."""
    sizes = arguments.layer_sizes(layers)
    theta = unrolled(thetaVec, theta_shapes(sizes))
    arguments.require_finite(theta, "thetaVec")
    X = arguments.examples(X, sizes[0])
    return theta if theta.dtype == X.dtype == np.float32 else theta.astype(float, copy=False), sizes, X
