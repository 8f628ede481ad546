import numpy as np


def trainLinearReg(X: np.ndarray, y: np.ndarray, lambda_: float) -> np.ndarray:
    """The theta with the least regularised cost. X begins with its column of ones."""
    penalty = lambda_ * np.diag(np.arange(X.shape[1]) > 0)
    return np.linalg.pinv(X.T @ X + penalty) @ X.T @ y


def linearRegCostFunction(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    m = len(y)
    errors = X @ theta - y
    penalised = np.concatenate([[0], theta[1:]])
    J = (errors @ errors + lambda_ * penalised @ penalised) / (2 * m)
    return J, (X.T @ errors + lambda_ * penalised) / m


def learningCurve(
    X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray, lambda_: float
) -> tuple[np.ndarray, np.ndarray]:
    error_train, error_val = np.zeros(len(y)), np.zeros(len(y))
    for i in range(1, len(y) + 1):
        theta = trainLinearReg(X[:i], y[:i], lambda_)
        error_train[i - 1], _ = linearRegCostFunction(X[:i], y[:i], theta, 0)
        error_val[i - 1], _ = linearRegCostFunction(Xval, yval, theta, 0)
    return error_train, error_val


def polyFeatures(X: np.ndarray, p: int) -> np.ndarray:
    return X[:, None] ** np.arange(1, p + 1)


def validationCurve(
    X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray
) -> tuple[np.ndarray, ...]:
    lambda_vec = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    error_train, error_val = np.zeros(len(lambda_vec)), np.zeros(len(lambda_vec))
    for i, lambda_ in enumerate(lambda_vec):
        theta = trainLinearReg(X, y, lambda_)
        error_train[i], _ = linearRegCostFunction(X, y, theta, 0)
        error_val[i], _ = linearRegCostFunction(Xval, yval, theta, 0)
    return lambda_vec, error_train, error_val
