import numpy as np

import octnn
from octnn.exercises.solutions.ex2 import sigmoid


def lrCostFunction(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    m = len(y)
    z = X @ theta
    penalised = np.concatenate([[0], theta[1:]])
    # The same as the log loss, but finite however large z is.
    J = np.mean(np.logaddexp(0, z) - y * z) + lambda_ / (2 * m) * penalised @ penalised
    grad = X.T @ (sigmoid(z) - y) / m + lambda_ / m * penalised
    return J, grad


def oneVsAll(X: np.ndarray, y: np.ndarray, num_labels: int, lambda_: float) -> np.ndarray:
    X = np.column_stack([np.ones(len(X)), X])
    options = octnn.optimset("GradObj", "on", "MaxIter", 100)

    def classifier(label: int) -> np.ndarray:
        is_label = (y == label).astype(float)
        return octnn.fminunc(
            lambda t: lrCostFunction(t, X, is_label, lambda_), np.zeros(X.shape[1]), options
        ).x

    return np.array([classifier(label) for label in range(1, num_labels + 1)])


def predictOneVsAll(all_theta: np.ndarray, X: np.ndarray) -> np.ndarray:
    scores = all_theta[:, 0] + X @ all_theta[:, 1:].T
    return scores.argmax(axis=1) + 1


def predict(Theta1: np.ndarray, Theta2: np.ndarray, X: np.ndarray) -> np.ndarray:
    hidden = sigmoid(Theta1[:, 0] + X @ Theta1[:, 1:].T)
    output = sigmoid(Theta2[:, 0] + hidden @ Theta2[:, 1:].T)
    return output.argmax(axis=1) + 1
