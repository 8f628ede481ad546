"""Arguments for the course's functions. They keep what right solutions rely on, and expose wrong ones."""

from typing import Any

import numpy as np

from octnn.course.draw import Draw

Arguments = tuple[Any, ...]

VOCABULARY_SIZE = 1899


def any_shape(d: Draw) -> Arguments:
    """A matrix, a column, a row and a scalar."""
    shapes = [(2, 3), (d.m, 1), (1, d.n), (1, 1)]
    z = d.real(*shapes[d.step % len(shapes)], scale=5)
    return (z.item() if z.size == 1 else z,)


def one_feature(d: Draw) -> Arguments:
    """X, y, theta. The first part of ex1 has one feature, and right solutions spell out both parameters."""
    return d.design(d.m, 1), d.real(d.m, scale=4), d.real(2)


def linear(d: Draw) -> Arguments:
    return d.design(d.m, d.n), d.real(d.m, scale=4), d.real(d.n + 1)


def descent_settings(d: Draw) -> Arguments:
    return d.positive(0.03, 0.2), d.K + 1


def features(d: Draw) -> Arguments:
    """Columns with different centres and spreads."""
    return (d.real(d.m, d.n) * np.arange(1, d.n + 1) + d.real(1, d.n, scale=3),)


def logistic(d: Draw) -> Arguments:
    return d.real(d.n + 1, scale=1), d.design(d.m, d.n), d.binary(d.m)


def logistic_scores(d: Draw) -> Arguments:
    """theta, X. Eighths multiply exactly, so scores can lie close to zero and, in the last case, on it."""
    theta, X = (np.round(8 * values) / 8 for values in (d.real(d.n + 1), d.design(d.m, d.n)))
    theta[-1] = 1
    near = 2**-10 if d.step else 0.25
    scores = [near, -near] + [0.0] * (d.step == 2)
    rows = d.rng.permutation(d.m)[: len(scores)]
    X[rows, -1] = scores - X[rows, :-1] @ theta[:-1, 0]
    return theta, X


def one_vs_all(d: Draw) -> Arguments:
    y = d.labels(d.m + 1, d.K)
    centres = d.real(d.K, d.n, scale=1)
    return d.real(len(y), d.n, scale=1) + centres[y[:, 0].astype(int) - 1], y, d.K, d.positive(0.6, 1.9)


def _contested(weights: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Weights behind a bias that centres each unit's score, so that no class wins every example."""
    return np.hstack([-(weights @ inputs.mean(axis=0))[:, None].round(2), weights])


def class_scores(d: Draw) -> Arguments:
    X = d.real(d.m, d.n) + 0.05
    return _contested(d.real(d.K, d.n), X + 0.5), X


def network_scores(d: Draw) -> Arguments:
    X, Theta1 = d.real(d.m, d.n), d.real(d.h, d.n + 1)
    hidden = 1 / (1 + np.exp(-Theta1[:, 0] - X @ Theta1[:, 1:].T))
    return Theta1, _contested(d.real(d.K, d.h, scale=2), hidden), X


def network(d: Draw) -> Arguments:
    weights = d.real(d.h * (d.n + 1) + d.K * (d.h + 1), scale=1)
    return weights, d.n, d.h, d.K, d.real(d.m, d.n), d.labels(d.m, d.K), d.positive()


def training_and_validation(d: Draw) -> Arguments:
    """Few features keep the problem well conditioned, so that any optimiser ends at the same point."""
    n = 2 + d.step % 2
    rows = d.m // 2 + 4, d.m // 2 + 2
    X, Xval = (d.design(count, n) for count in rows)
    X[1 : n + 1, 1:] += 3 * np.eye(n)
    # A learning curve begins with one row. This one adds up to 0, and so does a `sum` that runs along it.
    X[0, 1:] = -1 / n
    theta = d.real(n + 1)
    y, yval = ((design @ theta + d.real(len(design))).round(2) for design in (X, Xval))
    return X, y, Xval, yval


def kernel(d: Draw) -> Arguments:
    return d.real(d.n + 1), d.real(d.n + 1), d.positive(1.2, 2.9)


def chequered_classes(d: Draw) -> Arguments:
    """Classes that alternate every 0.2. As in the course, a width of 0.1 fits and 0.3 is too wide."""
    cells = np.indices((4, 2)).reshape(2, -1).T

    def sample(count: int) -> Arguments:
        chosen = cells[d.rng.permutation(count) % len(cells)]
        points = 0.2 * (chosen - [1.5, 0.5]) + d.rng.uniform(-0.02, 0.02, chosen.shape)
        return points.round(3), chosen.sum(axis=1, keepdims=True) % 2.0

    return *sample(8), *sample(16)


def email(d: Draw) -> Arguments:
    """Common words that stemming leaves alone, some twice, and one that no vocabulary holds."""
    words = ["the", "and", "you", "for", "from", "with", "your", "work", "mail", "list", "time", "free"]
    chosen = [*d.rng.choice(words, d.h + 1, replace=False)]
    return (" ".join(d.rng.permutation([*chosen, *chosen[:2], "qzxv"])).capitalize() + ".",)


def word_indices(d: Draw) -> Arguments:
    """Some words twice, and the vocabulary's first and last."""
    words = d.rng.integers(2, VOCABULARY_SIZE, d.h)
    ends = [1, VOCABULARY_SIZE] if d.step else []
    return (d.rng.permutation([*words, *words[:2], *ends]).reshape(-1, 1).astype(float),)


def centroids(d: Draw) -> Arguments:
    # Far apart in one case, which a search that starts from a "large" distance gets wrong.
    scale = 40 if d.step == 2 else 1.5
    return d.real(d.m, d.n, scale), d.real(d.K, d.n, scale)


def clusters(d: Draw) -> Arguments:
    return d.real(d.m + 1, d.n), d.labels(d.m + 1, d.K), d.K


def centroid_choice(d: Draw) -> Arguments:
    """Nearly as many centroids as examples, so that a draw with replacement repeats one."""
    return d.real(d.m + 4, d.n), d.m + 2


def _basis(d: Draw) -> np.ndarray:
    return np.linalg.qr(d.rng.normal(size=(d.n + 1, d.n + 1)))[0]


def projection(d: Draw) -> Arguments:
    return d.real(d.m, d.n + 1), _basis(d), max(2, d.n - 1)


def recovery(d: Draw) -> Arguments:
    kept = max(2, d.n - 1)
    return d.real(d.m, kept), _basis(d), kept


def anomalies(d: Draw) -> Arguments:
    """yval, pval. Anomalies mostly have the low densities; in the last case all densities are tiny."""
    m = d.m + 2
    ranks = d.rng.permutation(m).reshape(-1, 1)
    yval = (ranks < m // 2) & (ranks != 1) | (ranks == m - 2)
    # Halfway between the 1000 steps of the search, where rounding cannot decide a comparison.
    steps = np.sort(d.rng.choice(np.arange(1, 999), m, replace=False)) + 0.5
    steps[[0, -1]] = 0, 1000
    return yval.astype(float), (steps[ranks] + 20) * (1e-21 if d.step == 2 else 1e-4)


def ratings(d: Draw) -> Arguments:
    """Each movie and each user has a rating, and Y is zero where there is none."""
    users, movies, n = d.K, max(d.m // 2, d.K + 1), d.n
    R = d.rng.random((movies, users)) < 0.5
    R[np.arange(movies), np.arange(movies) % users] = True
    R[0, 1] = False
    Y = d.rng.integers(1, 6, R.shape) * R.astype(float)
    return d.real((movies + users) * n), Y, R, users, movies, n, d.positive()
