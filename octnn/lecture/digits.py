"""1797 handwritten digits of 8x8 pixels, each from 0 to 16.

They are the test part of "Optical Recognition of Handwritten Digits" by E. Alpaydin and C. Kaynak (1998),
UCI Machine Learning Repository, under CC BY 4.0:
https://archive.ics.uci.edu/ml/datasets/Optical+Recognition+of+Handwritten+Digits
"""

from pathlib import Path

import numpy as np

CREDIT = "UCI optical digits, by E. Alpaydin and C. Kaynak, CC BY 4.0"


def load_digits() -> tuple[np.ndarray, np.ndarray]:
    """X with pixels from 0 to 1, and y with labels 1..10. As in the course, the digit 0 has the label 10."""
    table = np.loadtxt(Path(__file__).with_name("digits.csv.gz"), delimiter=",")
    return table[:, :-1] / 16, np.where(table[:, -1] == 0, 10, table[:, -1])
