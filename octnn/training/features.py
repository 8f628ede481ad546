"""What training needs to know of X: each feature's range and scale, and the space that the examples span."""

from collections.abc import Iterator

import numpy as np

from octnn.errors import InputError
from octnn.lecture import arguments
from octnn.threads import Mapper

LARGEST_FEATURE = 1e100
# With this many features an example, training in the examples' span pays for finding it.
WIDE = 4
COLUMNS_AT_ONCE = 500
# Near 1 means: no standard deviation that is large, few ranges that are small, and none that is tiny.
LARGE, SMALL, TINY = 3, 0.2, 0.01


class Ranges:
    """`spread` is each feature's range (for a constant one, its size); `size` is its largest magnitude.

    `sample` holds the rows that stand for X, and `scales` what each feature counts as divided by.
    """

    def __init__(self, X: np.ndarray, sample: np.ndarray, blocks: list[slice], mapper: Mapper) -> None:
        self._X, self.sample, self.scales = X, sample, np.ones(X.shape[1])
        ends = np.concatenate(list(mapper(lambda rows: (X[rows].min(axis=0), X[rows].max(axis=0)), blocks)))
        low, high = ends.min(axis=0).astype(float), ends.max(axis=0).astype(float)
        self.size = np.maximum(np.abs(low), np.abs(high))
        if not self.size.max() <= LARGEST_FEATURE:
            arguments.require_finite(X, "X")
            column = self.size.argmax() + 1
            raise InputError(f"X holds numbers beyond {LARGEST_FEATURE:g} in column {column}: scale it down")
        self.varies = high - low > 1 / LARGEST_FEATURE
        self.spread = np.where(self.varies, high - low, np.maximum(self.size, 1))

    def suit_single_precision(self, lambda_: float) -> bool:
        """Not if a feature is huge or tiny, or varies only in its last digits, as a timestamp does."""
        in_range = self.size.max() < 1e8 and np.min(self.spread**2 + lambda_ * self.scales**2) > 1e-14
        return bool(in_range and np.all(self.size <= 300 * self.spread))

    def are_alike(self) -> bool:
        return bool(np.max(self.size / self.scales) <= 1000 * np.quantile(self.spread / self.scales, 0.25))

    def means(self) -> np.ndarray:
        return np.hstack([part.mean(axis=0, dtype=float) for _, part in _column_blocks(self._X, self.sample)])

    def scale_near_one(self) -> None:
        """Unless the features are near 1 already, set `scales`, and keep outliers from guiding steps."""
        parts = _column_blocks(self._X, self.sample)
        deviation, median, middle, bulk = np.hstack([_statistics(part) for _, part in parts])
        # A feature that is nearly always one value, as a pixel at the margin is, may be faint in any units.
        busy = (middle > self.spread / 8) | (deviation > self.spread * (0.1 + 2 / len(self.sample) ** 0.5))
        small, tiny = self.spread[busy] < SMALL, self.spread[busy] < TINY
        too_small = np.all(self.spread[self.varies] < SMALL) or tiny.any() or small.sum() > busy.sum() / 6
        if not self.varies.any() or (deviation.max() <= LARGE and not too_small):
            return
        wild = np.flatnonzero((middle > bulk / 10) & self.varies & (self.spread > 10 * bulk))
        self.spread[wild] = 1.5 * bulk[wild]
        usual = np.all(np.abs(self._X[np.ix_(self.sample, wild)] - median[wild]) < 10 * bulk[wild], axis=1)
        self.sample = self.sample[usual] if usual.mean() > 0.25 else self.sample
        # A range of 1 suits hundreds of pixels. A few features would need weights that the penalty forbids.
        self.scales = self.spread * np.clip(self.varies.sum() / 100, 0.03, 1)


def _statistics(sample: np.ndarray) -> np.ndarray:
    """Each column's standard deviation and median, and the ranges of its middle 50% and 96%."""
    ordered, rows = np.sort(sample.astype(float, copy=False), axis=0), len(sample)
    ranges = [ordered[-1 - cut] - ordered[cut] for cut in (rows // 4, rows // 50)]
    return np.array([(ordered - ordered[0]).std(axis=0), ordered[rows // 2], *ranges])


def _column_blocks(X: np.ndarray, rows: np.ndarray | slice) -> Iterator[tuple[slice, np.ndarray]]:
    for first in range(0, X.shape[1], COLUMNS_AT_ONCE):
        columns = slice(first, first + COLUMNS_AT_ONCE)
        yield columns, X[rows, columns]


class Span:
    """Coordinates in an orthonormal basis of the span of X / scales, for far more columns than rows.

    A first-layer weight outside that span changes no output and only adds to the penalty, so the minimum
    lies inside it, where the cost is the same in either coordinates.
    """

    def __init__(self, X: np.ndarray, scales: np.ndarray, units: int) -> None:
        self._X, self._scales, self._units = X.astype(float, copy=False), scales[:, None], units
        scaled = (part / scales[columns] for columns, part in _column_blocks(X, slice(None)))
        values, vectors = np.linalg.eigh(sum(part @ part.T for part in scaled))
        kept = values > 1e-14 * values[-1]
        self.coordinates = vectors[:, kept] * np.sqrt(values[kept])
        # The basis is mix' X, which would be as large as X itself.
        self._mix = vectors[:, kept] / np.sqrt(values[kept])

    def inward(self, thetaVec: np.ndarray) -> np.ndarray:
        bias, weights, rest = self._parts(thetaVec, self._X.shape[1])
        return np.concatenate([bias, (self._mix.T @ (self._X @ weights)).ravel(), rest])

    def outward(self, thetaVec: np.ndarray) -> np.ndarray:
        bias, weights, rest = self._parts(thetaVec, self._mix.shape[1])
        return np.concatenate([bias, (self._X.T @ (self._mix @ weights) / self._scales**2).ravel(), rest])

    def _parts(self, thetaVec: np.ndarray, features: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """b1, W1 transposed, and the later layers."""
        bias, weights, rest = np.split(thetaVec, [self._units, self._units * (features + 1)])
        return bias, weights.reshape(features, self._units), rest
