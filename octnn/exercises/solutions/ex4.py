import numpy as np

from octnn.exercises.solutions.ex2 import sigmoid


def sigmoidGradient(z: np.ndarray) -> np.ndarray:
    g = sigmoid(z)
    return g * (1 - g)


def randInitializeWeights(L_in: int, L_out: int) -> np.ndarray:
    epsilon = np.sqrt(6 / (L_in + L_out))
    return np.random.default_rng().uniform(-epsilon, epsilon, (L_out, L_in + 1))


def nnCostFunction(
    nn_params: np.ndarray,
    input_layer_size: int,
    hidden_layer_size: int,
    num_labels: int,
    X: np.ndarray,
    y: np.ndarray,
    lambda_: float,
) -> tuple[float, np.ndarray]:
    m = len(y)
    first, second = np.split(nn_params, [hidden_layer_size * (input_layer_size + 1)])
    Theta1 = first.reshape(hidden_layer_size, -1, order="F")
    Theta2 = second.reshape(num_labels, -1, order="F")
    Y = np.eye(num_labels)[y.astype(int) - 1]

    a1 = np.insert(X, 0, 1, axis=1)
    z2 = a1 @ Theta1.T
    a2 = np.insert(sigmoid(z2), 0, 1, axis=1)
    h = sigmoid(a2 @ Theta2.T)
    J = -np.sum(Y * np.log(h) + (1 - Y) * np.log(1 - h)) / m
    J += lambda_ / (2 * m) * (np.sum(Theta1[:, 1:] ** 2) + np.sum(Theta2[:, 1:] ** 2))

    delta3 = h - Y
    delta2 = delta3 @ Theta2[:, 1:] * sigmoidGradient(z2)
    gradients = delta2.T @ a1 / m, delta3.T @ a2 / m
    for gradient, Theta in zip(gradients, (Theta1, Theta2), strict=True):
        gradient[:, 1:] += lambda_ / m * Theta[:, 1:]
    return J, np.concatenate([gradient.ravel(order="F") for gradient in gradients])
