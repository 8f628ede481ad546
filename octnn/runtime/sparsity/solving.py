"""Sparse systems of equations."""

import numpy as np

from octnn.runtime.errors import Unsupported
from octnn.runtime.values import Array, Value


def factored(a: Value, dtype: np.dtype) -> Value:
    """SuperLU's factors, or None where the matrix is singular to machine precision."""
    from scipy.sparse.linalg import splu

    try:
        factors = splu(a.astype(dtype))
    except RuntimeError:
        return None
    pivots = abs(factors.U.diagonal())
    return factors if pivots.min() > np.finfo(float).eps * pivots.max() else None


def solved(a: Value, b: Array) -> Array:
    """`a \\ b` for a matrix of full rank: exactly, by least squares, or with the least norm."""
    from scipy import sparse

    dtype = np.result_type(a.dtype, b, float)
    height, width = a.shape
    if height == width:
        system, right, part = a, b, slice(None)
    else:  # The residual joins the unknowns, which keeps the system sparse without squaring its condition.
        tall = a if height > width else a.conj().T
        unit = sparse.eye_array(max(a.shape)) * (abs(a.data).max(initial=0) / 1000)
        system = sparse.block_array([[unit, tall], [tall.conj().T, None]], format="csc")
        right = np.pad(b, ((0, width) if height > width else (width, 0), (0, 0)))
        part = slice(height, None) if height > width else slice(width)
    factors = factored(system, dtype)
    if factors is None:
        raise Unsupported("solving a singular sparse system, where Octave picks one of many solutions,")
    solution = factors.solve(right.astype(dtype))
    return (solution + factors.solve(right - system @ solution))[part]
