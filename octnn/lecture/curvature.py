"""An estimate of the cost's curvature that is cheap to invert. It shapes the steps, not the objective.

For one layer, the Gauss-Newton matrix is close to a Kronecker product (Martens and Grosse's K-FAC): the
covariance of the layer's inputs times that of its errors. In the eigenvectors of the two it is diagonal.
"""

from collections.abc import Sequence

import numpy as np

from octnn.lecture.propagation import backward, forward
from octnn.lecture.unrolling import splitTheta, theta_shapes, views

RANK = 96
SAMPLE_ROWS = 1000
INPUT_DAMPING = 1e-3
HIDDEN_DAMPING = 1e-3
POWER = 1.0


class Spectrum:
    """The largest eigenvalues of the columns' second moment, their vectors, and one value for the rest."""

    def __init__(self, columns: np.ndarray, rng: np.random.Generator) -> None:
        size, count = columns.shape
        if size <= RANK:
            values, self.vectors = np.linalg.eigh(columns @ columns.T / count)
            self.values, self.rest = np.maximum(values, 0), 0.0
        else:
            # A random mix of the columns, put through one power step, spans the leading eigenvectors.
            mix = columns @ rng.standard_normal((count, min(RANK, count)), dtype=columns.dtype)
            basis = np.linalg.qr(columns @ (columns.T @ mix))[0]
            projected = basis.T @ columns
            values, rotation = np.linalg.eigh(projected @ projected.T / count)
            self.values, self.vectors = np.maximum(values, 0), basis @ rotation
            self.rest = float(self.values[0])
        self.is_complete = size <= RANK


class Curvature:
    def __init__(
        self,
        layers: Sequence[int],
        sample: np.ndarray,
        spread: np.ndarray,
        penalty: float,
        rng: np.random.Generator,
    ) -> None:
        self._shapes, self._sample, self._penalty, self._rng = theta_shapes(layers), sample.T, penalty, rng
        self._signs = rng.choice(np.array([-1, 1], sample.dtype), (layers[-1], len(sample)))
        self._first = self._inputs(self._sample, INPUT_DAMPING * spread**2)

    def _inputs(self, a, damping):
        mean = a.mean(axis=1)
        floor = damping + self._penalty
        scale = (np.where(floor > 0, floor, 1) ** -0.5 * np.ones(len(a))).astype(a.dtype)
        return mean, scale, Spectrum((a - mean[:, None]) * scale[:, None], self._rng)

    def refresh(self, thetaVec: np.ndarray) -> None:
        W, b = splitTheta(views(thetaVec.astype(self._sample.dtype), self._shapes))
        _, A = forward(W, b, self._sample)
        deltas = backward(W, A, self._signs * np.sqrt(A[-1] * (1 - A[-1])))
        inputs = [self._first, *(self._inputs(a, HIDDEN_DAMPING) for a in A[:-1])]
        self._layers = []
        for (mean, scale, spectrum), delta in zip(inputs, deltas, strict=True):
            values, vectors = np.linalg.eigh(delta @ delta.T / delta.shape[1])
            values = np.maximum(values, 0)[:, None]
            rest = 1 / (values * spectrum.rest + 1) ** POWER
            leading = 1 / (values * spectrum.values + 1) ** POWER - rest
            bias = 1 / (values + HIDDEN_DAMPING)
            self._layers.append((mean, scale, spectrum.vectors, vectors, leading, rest, bias))

    def solve(self, gradientVec: np.ndarray) -> np.ndarray:
        stepVec = np.empty_like(gradientVec)
        for D, step, (mean, scale, U, V, leading, rest, bias) in zip(
            views(gradientVec, self._shapes), views(stepVec, self._shapes), self._layers, strict=True
        ):
            D = V.T @ D
            centred = (D[:, 1:] - D[:, :1] * mean) * scale
            weights = ((centred @ U * leading) @ U.T + centred * rest) * scale
            step[:, 1:] = V @ weights
            step[:, 0] = V @ (D[:, 0] * bias[:, 0] - weights @ mean)
        return stepVec
