"""A small SVM, by which a choice of C and sigma is judged."""

import numpy as np


def svmPredictions(X: np.ndarray, y: np.ndarray, C: float, sigma: float, Xnew: np.ndarray) -> np.ndarray:
    """Train an SVM with a Gaussian kernel on X and y (0 or 1), and label each row of Xnew."""
    signs = 2 * np.ravel(y) - 1.0
    gram, reach = (np.exp(-((A[:, None] - X) ** 2).sum(axis=2) / (2 * sigma**2)) for A in (X, Xnew))
    alpha = np.zeros(len(X))
    # Projected gradient ascent on the dual. With no intercept, its only constraint is 0 <= alpha <= C.
    rate = 1 / gram.sum(axis=1).max()
    for _ in range(40):
        alpha = np.minimum(np.maximum(alpha + rate * (1 - signs * (gram @ (alpha * signs))), 0), C)
    return (reach @ (alpha * signs) > 0).astype(int)
