"""Random sizes and values for one case."""

import numpy as np


class Draw:
    """Sizes that all differ, so that no transposition goes unnoticed, and values that are never zero.

    m counts examples, and is the largest, since solutions rely on `length(X)`. n counts features, K classes
    or clusters, and h hidden units. `step` numbers the case: the first is small and has short numbers.
    """

    def __init__(self, rng: np.random.Generator, step: int, examples: int | None = None) -> None:
        self.rng, self.step = rng, step
        # Gaps of two keep the sizes apart even after a bias is added to one.
        sizes = rng.permutation([3, 5, 7]) + rng.integers(2) if step else (2, 3, 4)
        self.n, self.K, self.h = map(int, sizes)
        usual = int(rng.integers(17, 24)) if step else 6
        self.m = examples or usual

    def real(self, rows: int, columns: int = 1, scale: float = 1.5) -> np.ndarray:
        values = self.rng.uniform(0.1, 1, (rows, columns)) * self.rng.choice([-scale, scale], (rows, columns))
        return values if self.step else values.round(2)

    def positive(self, low: float = 0.4, high: float = 2.9) -> float:
        """Never 1, which would hide a missing factor."""
        value = round(self.rng.uniform(low, high), 2)
        return 1.25 if value == 1 else value

    def design(self, rows: int, features: int) -> np.ndarray:
        """Features behind a column of ones."""
        return np.hstack([np.ones((rows, 1)), self.real(rows, features)])

    def labels(self, rows: int, classes: int) -> np.ndarray:
        """A column of 1..classes. Each comes twice or more, where there is room."""
        surplus = self.rng.integers(classes, size=max(rows - 2 * classes, 0))
        labels = np.concatenate([np.arange(2 * classes) % classes, surplus])[:rows]
        return self.rng.permutation(labels).reshape(-1, 1) + 1.0

    def binary(self, rows: int) -> np.ndarray:
        return self.labels(rows, 2) - 1
