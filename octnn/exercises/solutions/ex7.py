import numpy as np


def findClosestCentroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    distances = np.sum((X[:, None] - centroids) ** 2, axis=2)
    return distances.argmin(axis=1) + 1


def computeCentroids(X: np.ndarray, idx: np.ndarray, K: int) -> np.ndarray:
    return np.array([X[idx == k].mean(axis=0) for k in range(1, K + 1)])


def kMeansInitCentroids(X: np.ndarray, K: int) -> np.ndarray:
    return X[np.random.default_rng().permutation(len(X))[:K]]


def pca(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    U, variances, _ = np.linalg.svd(X.T @ X / len(X))
    return U, np.diag(variances)


def projectData(X: np.ndarray, U: np.ndarray, K: int) -> np.ndarray:
    return X @ U[:, :K]


def recoverData(Z: np.ndarray, U: np.ndarray, K: int) -> np.ndarray:
    return Z @ U[:, :K].T
