import numpy as np


def estimateGaussian(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mu = X.mean(axis=0)
    return mu, np.sum((X - mu) ** 2, axis=0) / len(X)


def selectThreshold(yval: np.ndarray, pval: np.ndarray) -> tuple[float, float]:
    bestEpsilon, bestF1 = 0.0, 0.0
    for epsilon in np.linspace(pval.min(), pval.max(), 1001):
        flagged = pval < epsilon
        caught = np.sum(flagged & (yval == 1))
        # 2 * precision * recall / (precision + recall), in a form that never divides by zero.
        F1 = 2 * caught / (flagged.sum() + yval.sum())
        if bestF1 < F1:
            bestEpsilon, bestF1 = epsilon, F1
    return bestEpsilon, bestF1


def cofiCostFunc(
    params: np.ndarray,
    Y: np.ndarray,
    R: np.ndarray,
    num_users: int,
    num_movies: int,
    num_features: int,
    lambda_: float,
) -> tuple[float, np.ndarray]:
    X = params[: num_movies * num_features].reshape(num_movies, num_features, order="F")
    Theta = params[num_movies * num_features :].reshape(num_users, num_features, order="F")
    errors = (X @ Theta.T - Y) * R
    J = np.sum(errors**2) / 2 + lambda_ / 2 * (params @ params)
    gradients = errors @ Theta, errors.T @ X
    return J, np.concatenate([gradient.ravel(order="F") for gradient in gradients]) + lambda_ * params
