"""NA, the NaN that Octave prints as "not available". Arithmetic keeps its mark."""

import numpy as np

from octnn.runtime.values import Array

_MARK = 0x7FF840F4F40007A2
NA = np.array(_MARK, np.uint64).view(float)[()]


def is_missing(a: Array) -> Array:
    if a.dtype.kind not in "fc":
        return np.zeros(a.shape, bool)
    # A single holds the first 23 bits of the mark.
    return (np.array(a.real, float).view(np.uint64) >> 29) % 2**34 == _MARK >> 29
