import numpy as np

from octnn import runtime as rt


@rt.shapes(X="(m, n)", y="(m,)", theta="(n,)")
def computeCost(X, y, theta):
    """Shapes: X (m, n), y (m,), theta (n,) -> J float"""
    J = np.sum((X @ theta - y) ** 2) / (2 * len(y))
    return J
