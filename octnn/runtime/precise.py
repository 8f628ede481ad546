"""Sums in extended precision, for the functions where SciPy is less exact than Octave."""

import math

import numpy as np

from octnn.runtime.values import Array

Wide = np.longdouble
_EULER = Wide("0.577215664901532860606512")


def scaled_lower_gamma(x: Array, a: Array) -> Array:
    """The sum over n of x^n / ((a + 1) ... (a + n))."""
    total = term = np.ones(x.shape, Wide)
    n = 0
    while (term > total * np.finfo(Wide).eps).any():
        n += 1
        term = term * x / (a + Wide(n))
        total = total + term
    return total


def scaled_upper_gamma(x: Array, a: Array) -> Array:
    """By Legendre's continued fraction, for x from about a on."""
    tail, gap = np.zeros(x.shape, Wide), x.astype(Wide) - a
    for n in range(200 + 10 * math.isqrt(int(a.max(initial=0))), 0, -1):
        tail = n * (a - Wide(n)) / (gap + 2 * n + 1 + tail)
    return a / (gap + 1 + tail)


def upper_gamma_of_whole(x: Array, a: Array) -> Array:
    """The first `a` terms of Poisson's distribution."""
    total = term = np.ones(x.shape, Wide)
    for n in range(1, int(a.max(initial=0))):
        term = term * x / n
        total = total + term * (n < a)
    return total * np.exp(-x.astype(Wide))


def cosine_integral(z: Array) -> Array:
    """By its power series, for small z."""
    wide: Array = z.astype(np.clongdouble)
    total, term = _EULER + np.log(wide), np.ones_like(wide)
    for n in range(2, 60, 2):
        term = -term * wide * wide / (n * (n - 1))
        total = total + term / n
    return total
