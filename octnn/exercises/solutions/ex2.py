import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-z))


def costFunction(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    m = len(y)
    h = sigmoid(X @ theta)
    J = -(y @ np.log(h) + (1 - y) @ np.log(1 - h)) / m
    return J, X.T @ (h - y) / m


def predict(theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    return (sigmoid(X @ theta) >= 0.5).astype(int)


def costFunctionReg(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    m = len(y)
    J, grad = costFunction(theta, X, y)
    J += lambda_ / (2 * m) * np.sum(theta[1:] ** 2)
    grad[1:] += lambda_ / m * theta[1:]
    return J, grad
