"""An estimate of the cost's curvature that is cheap to invert. It shapes the steps, not the objective.

For one layer, the Gauss-Newton matrix is close to a Kronecker product (Martens and Grosse's K-FAC): the
covariance of the layer's inputs times that of its errors. In the eigenvectors of the two it is diagonal.
"""

from collections.abc import Sequence

import numpy as np

from octnn.lecture.propagation import backward, forward
from octnn.lecture.unrolling import splitTheta, theta_shapes, views

RANK = 48

# The least curvature that is assumed for a weight on an input whose range is 1, and for a bias.
FEATURE_DAMPING = 3e-5
HIDDEN_DAMPING = 3e-3
BIAS_DAMPING = 3e-2
WEAK_PENALTY = 1e-5


class Spectrum:
    """The largest eigenvalues of the columns' second moment, rising. The least stands in for the rest."""

    def __init__(self, columns: np.ndarray, rng: np.random.Generator) -> None:
        size, count = columns.shape
        basis = None
        if size > RANK:
            # A random mix of the columns, put through one power step, spans the leading eigenvectors.
            mix = columns @ rng.standard_normal((count, min(RANK, count)), dtype=columns.dtype)
            basis = np.linalg.qr(columns @ (columns.T @ (mix / (np.abs(mix).max() or 1))))[0]
            columns = basis.T @ columns
        values, vectors = np.linalg.eigh(columns @ columns.T / count)
        self.values = np.maximum(values, 0)
        self.vectors = vectors if basis is None else basis @ vectors
        self.is_whole = basis is None

    def scaled(self, columns: np.ndarray, factors: np.ndarray) -> np.ndarray:
        """The columns, stretched along each eigenvector by its row of `factors`."""
        V = self.vectors
        if self.is_whole:
            return V @ (V.T @ columns * factors)
        return columns * factors[0] + V @ (V.T @ columns * (factors - factors[0]))


class Inputs:
    """A layer's inputs, centred, and scaled so that each weight's least curvature is 1."""

    def __init__(self, a: np.ndarray, least_curvature: np.ndarray | float, rng: np.random.Generator) -> None:
        self.mean = a.sum(axis=1) / a.shape[1]
        self.scale = np.full(len(a), least_curvature**-0.5, a.dtype)
        scaled = a - self.mean[:, None]
        scaled *= self.scale[:, None]
        self.spectrum = Spectrum(scaled, rng)

        # The directions in which a row of Theta moves: its bias, and each eigenvector about the mean.
        vectors = self.spectrum.vectors * self.scale[:, None]
        self.basis = np.zeros((len(vectors) + 1, vectors.shape[1] + 1), a.dtype)
        self.basis[0, 0], self.basis[0, 1:], self.basis[1:, 1:] = 1, -self.mean @ vectors, vectors


class LayerCurvature:
    def __init__(self, inputs: Inputs, errors: Spectrum) -> None:
        self._inputs, self._errors = inputs, errors
        values = errors.values[:, None]
        self._rest = 0 if inputs.spectrum.is_whole else 1 / (values * inputs.spectrum.values[0] + 1)
        leading = 1 / (values * inputs.spectrum.values + 1) - self._rest
        self._leading = np.hstack([1 / (values + BIAS_DAMPING), leading])

    def solve(self, D: np.ndarray, step: np.ndarray) -> None:
        """Write the inverse curvature times the layer's gradient D into `step`."""
        inputs = self._inputs
        step[:] = self._errors.scaled(D @ inputs.basis, self._leading) @ inputs.basis.T
        if isinstance(self._rest, np.ndarray):
            weights = self._errors.scaled(D[:, 1:] - D[:, :1] * inputs.mean, self._rest) * inputs.scale**2
            step[:, 1:] += weights
            step[:, 0] -= weights @ inputs.mean


class Curvature:
    """Estimated on a sample of X's rows. `penalty` is lambda/m; `spread` and `scales` are the features'."""

    def __init__(
        self,
        layers: Sequence[int],
        sample: np.ndarray,
        spread: np.ndarray,
        scales: np.ndarray,
        penalty: float,
        rng: np.random.Generator,
    ) -> None:
        self._shapes, self._sample, self._penalty, self._rng = theta_shapes(layers), sample.T, penalty, rng
        self._signs = np.sign(rng.random((layers[-1], len(sample)), sample.dtype) - 0.5)
        least_curvature = _feature_damping(spread / scales, penalty) * spread**2 + penalty * scales**2
        self._features = Inputs(self._sample, least_curvature, rng)
        self._layers: list[LayerCurvature] = []

    def refresh(self, thetaVec: np.ndarray) -> None:
        W, b = splitTheta(views(thetaVec.astype(self._sample.dtype, copy=False), self._shapes))
        _, A = forward(W, b, self._sample)
        # The loss bends by h(1 - h) at each output. Random signs keep the outputs' errors apart.
        deltas = backward(W, A, self._signs * np.sqrt(A[-1] * (1 - A[-1])))
        inputs = [self._features, *(Inputs(a, HIDDEN_DAMPING + self._penalty, self._rng) for a in A[:-1])]
        self._layers = [
            LayerCurvature(a, Spectrum(delta, self._rng)) for a, delta in zip(inputs, deltas, strict=True)
        ]

    def solve(self, gradientVec: np.ndarray) -> np.ndarray:
        stepVec = np.empty_like(gradientVec)
        matrices = views(gradientVec, self._shapes), views(stepVec, self._shapes)
        for layer, D, step in zip(self._layers, *matrices, strict=True):
            layer.solve(D, step)
        return stepVec


def _feature_damping(spread: np.ndarray, penalty: float) -> float:
    """More where the penalty is too weak to keep the steps from chasing noise in faint directions."""
    strength = penalty / float(np.sort(spread)[len(spread) // 2]) ** 2 / WEAK_PENALTY
    return FEATURE_DAMPING * max(1, min(len(spread), 1 / max(strength, 1e-3)))
