"""How to judge outputs for which more than one value is right."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from octnn.course.entries import Case
from octnn.course.svm import svmPredictions


def first_entry(size: int) -> np.ndarray:
    return np.arange(size).reshape(-1, 1) == 0


def network_biases(inputs: int, hidden: int, outputs: int) -> np.ndarray:
    """Unrolling goes column by column, so each matrix begins with its biases."""
    layers = (hidden, inputs), (outputs, hidden)
    return np.concatenate([np.arange(rows * (fed + 1)) < rows for rows, fed in layers]).reshape(-1, 1)


def one_vs_all_cost(case: Case, all_theta: Any) -> float:
    """The sum of the classifiers' regularised logistic costs."""
    X, y, num_labels, lambda_ = case
    if np.iscomplexobj(all_theta) or not np.isfinite(all_theta).all():
        return np.inf
    weights = np.asarray(all_theta, dtype=float)
    scores = weights[:, 0] + X @ weights[:, 1:].T
    is_class = np.reshape(y, (-1, 1)) == np.arange(1, int(num_labels) + 1)
    loss = np.logaddexp(0, scores) - is_class * scores
    return float(loss.sum() + lambda_ / 2 * np.sum(weights[:, 1:] ** 2)) / len(X)


def shape_complaints(name: str, value: Any, shape: tuple[int, ...]) -> list[str]:
    """Why the value is not an array of finite numbers of this shape, if it is not."""
    array = np.asarray(value)
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        return [f"{name} must hold finite real numbers"]
    if array.squeeze().shape != tuple(size for size in shape if size != 1):
        wanted, found = ("x".join(map(str, sizes)) or "one number" for sizes in (shape, array.shape))
        return [f"{name} must be {wanted}, not {found}"]
    return []


def initial_weights(case: Case, outputs: Sequence[Any]) -> list[str]:
    L_in, L_out = map(int, case)
    if complaints := shape_complaints("W", outputs[0], (L_out, L_in + 1)):
        return complaints
    W = np.asarray(outputs[0], dtype=float)
    if np.unique(W[:, 1:]).size < 0.9 * W[:, 1:].size:
        return ["the weights repeat, so the units would all learn the same: draw each one at random"]
    if min(W.max(), -W.min()) < 0.2 * abs(W).max():
        return [f"the weights run from {W.min():.3g} to {W.max():.3g}: they should lie evenly about zero"]
    if abs(W).max() > 1.5:
        return [f"the weights reach {abs(W).max():.3g}, enough to saturate the units: they should be small"]
    return []


def initial_centroids(case: Case, outputs: Sequence[Any]) -> list[str]:
    X, K = case[0], int(case[1])
    if complaints := shape_complaints("centroids", outputs[0], (K, X.shape[1])):
        return complaints
    is_example = (np.reshape(outputs[0], (K, 1, -1)) == X).all(axis=2)
    if not is_example.any(axis=1).all():
        return ["each centroid must be one of the examples, a row of X"]
    if len(np.unique(outputs[0], axis=0)) < min(K, len(np.unique(X, axis=0))):
        return ["an example was picked twice: the centroids must differ"]
    if len(X) >= 20 and np.array_equal(outputs[0], X[:K]):
        return ["these are the first K examples: pick them at random"]
    return []


def _svm_error(case: Case, C: float, sigma: float) -> float:
    X, y, Xval, yval = case
    return float(np.mean(svmPredictions(X, y, C, sigma, Xval) != np.ravel(yval)))


def svm_settings(case: Case, outputs: Sequence[Any]) -> list[str]:
    if np.size(outputs[0]) == np.size(outputs[1]) > 1:
        return [f"it returns {np.size(outputs[0])} pairs: where several are equally good, keep one"]
    if complaints := shape_complaints("C", outputs[0], ()) + shape_complaints("sigma", outputs[1], ()):
        return complaints
    C, sigma = (float(np.ravel(value)[0]) for value in outputs[:2])
    if min(C, sigma) <= 0:
        return ["C and sigma must be positive"]
    error = _svm_error(case, C, sigma)
    widths = 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30
    # SVM solvers differ a little, so only a clearly worse choice is refused.
    if error > 0.15 and error > 0.15 + (best := min(_svm_error(case, 1, width) for width in widths)):
        return [
            f"C = {C:g} and sigma = {sigma:g} get {error:.0%} of the validation set wrong, "
            f"where another choice gets {best:.0%}"
        ]
    return []
