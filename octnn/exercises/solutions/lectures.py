import numpy as np

import octnn
from octnn.exercises.solutions.ex2 import sigmoid


def unrollThetas(Theta1: np.ndarray, Theta2: np.ndarray, Theta3: np.ndarray) -> np.ndarray:
    return np.concatenate([Theta.ravel(order="F") for Theta in (Theta1, Theta2, Theta3)])


def rollThetas(thetaVec: np.ndarray, s1: int, s2: int, s3: int, s4: int) -> tuple[np.ndarray, ...]:
    end1 = s2 * (s1 + 1)
    end2 = end1 + s3 * (s2 + 1)
    pieces = thetaVec[:end1], thetaVec[end1:end2], thetaVec[end2:]
    shapes = (s2, s1 + 1), (s3, s2 + 1), (s4, s3 + 1)
    return tuple(piece.reshape(shape, order="F") for piece, shape in zip(pieces, shapes, strict=True))


def sliceQuiz(DVec: np.ndarray, rows1: int, columns1: int, rows2: int, columns2: int) -> np.ndarray:
    start = rows1 * columns1
    return DVec[start : start + rows2 * columns2].reshape(rows2, columns2, order="F")


def forwardLoop(
    W1: np.ndarray, b1: np.ndarray, W2: np.ndarray, b2: np.ndarray, X: np.ndarray
) -> tuple[np.ndarray, ...]:
    m = X.shape[1]
    Z1, A1 = np.zeros((len(b1), m)), np.zeros((len(b1), m))
    Z2, A2 = np.zeros((len(b2), m)), np.zeros((len(b2), m))
    for i in range(m):
        Z1[:, i] = W1 @ X[:, i] + b1
        A1[:, i] = sigmoid(Z1[:, i])
        Z2[:, i] = W2 @ A1[:, i] + b2
        A2[:, i] = sigmoid(Z2[:, i])
    return Z1, A1, Z2, A2


def forwardVectorised(
    W1: np.ndarray, b1: np.ndarray, W2: np.ndarray, b2: np.ndarray, X: np.ndarray
) -> tuple[np.ndarray, ...]:
    Z1 = W1 @ X + b1[:, None]
    A1 = sigmoid(Z1)
    Z2 = W2 @ A1 + b2[:, None]
    A2 = sigmoid(Z2)
    return Z1, A1, Z2, A2


def columnByColumn(W: np.ndarray, b: np.ndarray, X: np.ndarray, i: int) -> tuple[np.ndarray, ...]:
    x = X[:, i - 1]
    terms = W * x
    z = terms.sum(axis=1) + b
    Z = W @ X + b[:, None]
    return terms, z, Z


def networkCost(
    thetaVec: np.ndarray, hidden: int, K: int, X: np.ndarray, y: np.ndarray, lambda_: float
) -> float:
    m, n = X.shape
    Theta1 = thetaVec[: hidden * (n + 1)].reshape(hidden, n + 1, order="F")
    Theta2 = thetaVec[hidden * (n + 1) :].reshape(K, hidden + 1, order="F")
    A2 = sigmoid(Theta1[:, 0] + X @ Theta1[:, 1:].T)
    H = sigmoid(Theta2[:, 0] + A2 @ Theta2[:, 1:].T)
    Y = y[:, None] == np.arange(1, K + 1)
    loss = -np.sum(np.log(np.where(Y, H, 1 - H))) / m
    squares = np.sum(Theta1[:, 1:] ** 2) + np.sum(Theta2[:, 1:] ** 2)
    return loss + lambda_ / (2 * m) * squares


def backPropagation(
    thetaVec: np.ndarray, hidden: int, K: int, X: np.ndarray, y: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    jval = networkCost(thetaVec, hidden, K, X, y, lambda_)
    m, n = X.shape
    Theta1 = thetaVec[: hidden * (n + 1)].reshape(hidden, n + 1, order="F")
    Theta2 = thetaVec[hidden * (n + 1) :].reshape(K, hidden + 1, order="F")
    A1 = np.column_stack([np.ones(m), X])
    A2 = np.column_stack([np.ones(m), sigmoid(A1 @ Theta1.T)])
    delta3 = sigmoid(A2 @ Theta2.T) - (y[:, None] == np.arange(1, K + 1))
    delta2 = (delta3 @ Theta2 * A2 * (1 - A2))[:, 1:]
    D1, D2 = delta2.T @ A1 / m, delta3.T @ A2 / m
    for D, Theta in (D1, Theta1), (D2, Theta2):
        D[:, 1:] += lambda_ / m * Theta[:, 1:]
    return jval, np.concatenate([D.ravel(order="F") for D in (D1, D2)])


def gradientCheck(
    thetaVec: np.ndarray,
    hidden: int,
    K: int,
    X: np.ndarray,
    y: np.ndarray,
    lambda_: float,
    DVec: np.ndarray,
    epsilon: float,
) -> tuple[np.ndarray, float]:
    gradApprox = np.zeros(len(thetaVec))
    for i in range(len(thetaVec)):
        nudge = np.zeros(len(thetaVec))
        nudge[i] = epsilon
        above = networkCost(thetaVec + nudge, hidden, K, X, y, lambda_)
        below = networkCost(thetaVec - nudge, hidden, K, X, y, lambda_)
        gradApprox[i] = (above - below) / (2 * epsilon)
    return gradApprox, float(np.linalg.norm(gradApprox - DVec) / np.linalg.norm(gradApprox + DVec))


def trainNetwork(
    initialTheta: np.ndarray, hidden: int, K: int, X: np.ndarray, y: np.ndarray, lambda_: float
) -> tuple[np.ndarray, float]:
    options = octnn.optimset("GradObj", "on", "MaxIter", 400)
    result = octnn.fminunc(
        lambda theta: backPropagation(theta, hidden, K, X, y, lambda_), initialTheta, options
    )
    return result.x, result.fval
