"""Examples, and what holds for their labels whatever file they come from."""

import re
from dataclasses import dataclass

import numpy as np

_DECIMAL = re.compile(r"[-+]?\d*[.,]\d+")


@dataclass(frozen=True)
class Examples:
    """X has an example in each row. `origin` tells the user where in the file X and y were found."""

    X: np.ndarray
    y: np.ndarray | None
    origin: str
    feature_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trained:
    """What a model knows of the data that it was trained on."""

    inputs: int
    feature_names: tuple[str, ...]
    labels: np.ndarray

    @property
    def labels_by_text(self) -> dict[str, object]:
        return dict(zip(label_texts(self.labels).tolist(), self.labels, strict=True))


def label_texts(labels: np.ndarray) -> np.ndarray:
    """Labels as a table would hold them: 3, not 3.0."""
    distinct, places = np.unique(labels, return_inverse=True)
    if distinct.dtype.kind == "b":
        distinct = distinct.astype(int)
    texts = [str(label).removesuffix(".0" if distinct.dtype.kind == "f" else "") for label in distinct]
    return np.array(texts, str)[places]


def are_measurements(labels: np.ndarray) -> bool:
    """Whether so few of them repeat that they cannot be classes."""
    distinct = np.unique(labels)
    if distinct.dtype.kind == "f" and len(distinct) > 20 and (distinct % 1).any():
        return True
    if distinct.dtype.kind == "U" and len(distinct) > 20 and _are_decimals(distinct):
        return True
    return len(distinct) > max(len(labels) / 2, 10)


def _are_decimals(words: np.ndarray) -> bool:
    """As 2.50 and 3.75 are, which a table keeps as they are typed."""
    return 2 * sum(bool(_DECIMAL.fullmatch(word)) for word in words) > len(words)


def hold_out(y: np.ndarray, share: float, seed: int) -> np.ndarray:
    """A mask of random rows, with the same share of each label. Each label keeps a row to train on."""
    order = np.random.default_rng(seed).permutation(len(y))
    held = np.zeros(len(y), bool)
    for label in np.unique(y):
        rows = order[y[order] == label]
        held[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return held
