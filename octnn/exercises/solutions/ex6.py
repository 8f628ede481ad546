import re

import numpy as np

from octnn.course.svm import svmPredictions


def getVocabList() -> list[str]:
    """The vocabulary, in alphabetical order."""
    words = "and buy click for free from list mail money now offer the time with work you your"
    return words.split()


def gaussianKernel(x1: np.ndarray, x2: np.ndarray, sigma: float) -> float:
    return np.exp(-np.sum((x1 - x2) ** 2) / (2 * sigma**2))


def dataset3Params(X: np.ndarray, y: np.ndarray, Xval: np.ndarray, yval: np.ndarray) -> tuple[float, float]:
    steps = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
    pairs = [(C, sigma) for C in steps for sigma in steps]
    errors = [np.mean(svmPredictions(X, y, C, sigma, Xval) != yval) for C, sigma in pairs]
    return pairs[np.argmin(errors)]


def processEmail(email_contents: str) -> np.ndarray:
    vocabulary = getVocabList()
    words = re.findall("[a-z]+", email_contents.lower())
    return np.array([vocabulary.index(word) + 1 for word in words if word in vocabulary])


def emailFeatures(word_indices: np.ndarray) -> np.ndarray:
    x = np.zeros(1899)
    x[word_indices.astype(int) - 1] = 1
    return x
