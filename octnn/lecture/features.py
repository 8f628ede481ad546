"""What training needs to know of X: each feature's range, and the space that the examples span."""

import numpy as np

from octnn.errors import InputError
from octnn.lecture import arguments
from octnn.lecture.blocks import Mapper

LARGEST_FEATURE = 1e100
# With this many features an example, training in the examples' span pays for finding it.
WIDE = 4
MOST_COLUMNS_JUDGED = 1000


class Ranges:
    """`spread` is each feature's range (for a constant one, its size); `size` is its largest magnitude."""

    def __init__(self, X: np.ndarray, blocks: list[slice], mapper: Mapper) -> None:
        lows, highs = zip(
            *mapper(lambda rows: (X[rows].min(axis=0), X[rows].max(axis=0)), blocks), strict=True
        )
        low, high = np.min(lows, axis=0).astype(float), np.max(highs, axis=0).astype(float)
        self.size = np.maximum(np.abs(low), np.abs(high))
        if not self.size.max() <= LARGEST_FEATURE:
            arguments.require_finite(X, "X")
            column = self.size.argmax() + 1
            raise InputError(f"X holds numbers beyond {LARGEST_FEATURE:g} in column {column}: scale it down")
        self.varies = high - low > 1 / LARGEST_FEATURE
        self.spread = np.where(self.varies, high - low, np.maximum(self.size, 1))

    def suit_single_precision(self, lambda_: float) -> bool:
        """Not if a feature is huge or tiny, or varies only in its last digits, as a timestamp does."""
        in_range = self.size.max() < 1e8 and (lambda_ > 1e-8 or self.spread.min() > 1e-8)
        return bool(in_range and np.all(self.size <= 300 * self.spread))

    def are_alike(self) -> bool:
        return bool(self.size.max() <= 1000 * np.quantile(self.spread, 0.25))


def default_lambda(X: np.ndarray, units: np.ndarray, rows: np.ndarray) -> float:
    """1, or less where the telling features are so small that 1 would forbid the weights that they need."""
    sample = X[rows, :: 1 + X.shape[1] // MOST_COLUMNS_JUDGED].astype(float, copy=False)
    centred = sample - sample.mean(axis=0)
    _, groups, counts = np.unique(units[rows], return_inverse=True, return_counts=True)
    group_sums = (groups == np.arange(len(counts))[:, None]) @ centred
    total = np.einsum("ij,ij->j", centred, centred)
    varies = (np.ptp(sample, axis=0) > 0) & (total > 0)
    if not varies.any():
        return 1.0
    variance = total[varies] / len(sample)

    # The share of a feature's variance that the labels explain, less what chance gives.
    explained = (1 / counts) @ group_sums[:, varies] ** 2 / total[varies]
    telling = np.maximum(explained - 2 * (len(counts) + 4) / len(sample), 0)
    small = np.quantile(variance, 0.25, weights=telling if telling.any() else None, method="inverted_cdf")
    return 1.0 if small >= 0.01 else float(10.0 ** np.ceil(np.log10(10 * small)))


class Span:
    """Coordinates in an orthonormal basis of the examples' span, for X with far more columns than rows.

    A first-layer weight outside that span changes no output and only adds to the penalty, so the minimum
    lies inside it, where the cost is the same in either coordinates.
    """

    def __init__(self, X: np.ndarray, units: int) -> None:
        self._X, self._units = X.astype(float, copy=False), units
        values, vectors = np.linalg.eigh(self._X @ self._X.T)
        kept = values > 1e-14 * values[-1]
        self.coordinates = vectors[:, kept] * np.sqrt(values[kept])
        # The basis is mix' X, which would be as large as X itself.
        self._mix = vectors[:, kept] / np.sqrt(values[kept])

    def inward(self, thetaVec: np.ndarray) -> np.ndarray:
        bias, weights, rest = self._parts(thetaVec, self._X.shape[1])
        return np.concatenate([bias, (self._mix.T @ (self._X @ weights)).ravel(), rest])

    def outward(self, thetaVec: np.ndarray) -> np.ndarray:
        bias, weights, rest = self._parts(thetaVec, self._mix.shape[1])
        return np.concatenate([bias, (self._X.T @ (self._mix @ weights)).ravel(), rest])

    def _parts(self, thetaVec: np.ndarray, features: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """b1, W1 transposed, and the later layers."""
        bias, weights, rest = np.split(thetaVec, [self._units, self._units * (features + 1)])
        return bias, weights.reshape(features, self._units), rest
