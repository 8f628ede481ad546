import numpy as np


def warmUpExercise() -> np.ndarray:
    return np.eye(5)


def computeCost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    errors = theta[0] + theta[1] * X[:, 1] - y
    return np.sum(errors**2) / (2 * len(y))


def gradientDescent(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    J_history = np.zeros(num_iters)
    for step in range(num_iters):
        errors = X @ theta - y
        theta = theta - alpha * np.array([np.mean(errors), np.mean(errors * X[:, 1])])
        J_history[step] = computeCost(X, y, theta)
    return theta, J_history


def featureNormalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    mu = X.mean(axis=0)
    sigma = X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


def computeCostMulti(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    errors = X @ theta - y
    return errors @ errors / (2 * len(y))


def gradientDescentMulti(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    J_history = np.zeros(num_iters)
    for step in range(num_iters):
        theta = theta - alpha / len(y) * X.T @ (X @ theta - y)
        J_history[step] = computeCostMulti(X, y, theta)
    return theta, J_history


def normalEqn(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.solve(X.T @ X, X.T @ y)
