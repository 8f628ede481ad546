"""The older generator that `rand('seed', n)` picks. It works in single precision.

L'Ecuyer, P. (1988), "Efficient and portable combined random number generators"; for normal numbers, method FL
of Ahrens, J. H. and Dieter, U. (1973), "Extensions of Forsythe's method for random sampling".
"""

import functools
import itertools
import random
import statistics
import struct

import numpy as np

from octnn.runtime.values import Array

Single = np.float32
_MODULI = (2147483563, 2147483399)
_UNIT = Single(4.656613057e-10)


@functools.cache
def _tables() -> list[list[Single]]:
    """To 7 digits: the edges of 31 central strips, their two constants, and the widths of the tail's."""
    quantile = statistics.NormalDist().inv_cdf
    edges = [quantile((n + 32) / 64) for n in range(32)]
    gaps = [(high * high - low * low) / 2 for low, high in itertools.pairwise(edges)]
    slopes = [(high - low) / (1 - gap) for low, high, gap in zip(edges, edges[1:], gaps, strict=False)]
    widths = [quantile(2.0**-n) - quantile(2.0 ** -(n + 1)) for n in range(6, 40)]
    return [[Single(f"{x:.6e}") for x in table] for table in (edges, gaps, slopes, widths)]


class Congruential:
    def __init__(self) -> None:
        self._first, self._second = (random.SystemRandom().randrange(1, modulus) for modulus in _MODULI)

    def seed(self, number: float) -> None:
        """The two halves of the double are the state."""
        halves = map(abs, struct.unpack("<ii", struct.pack("<d", number)))
        self._first, self._second = (
            max(half, 1) if half <= modulus else half % modulus
            for half, modulus in zip(halves, _MODULI, strict=True)
        )

    def state(self) -> float:
        return struct.unpack("<d", struct.pack("<ii", self._first, self._second))[0]

    def _whole(self) -> int:
        self._first = self._first * 40014 % _MODULI[0]
        self._second = self._second * 40692 % _MODULI[1]
        return (self._first - self._second - 1) % (_MODULI[0] - 1) + 1

    def _next(self) -> Single:
        return Single(self._whole()) * _UNIT

    def uniform(self, count: int) -> Array:
        return (np.array([self._whole() for _ in range(count)], Single) * _UNIT).astype(float)

    def normal(self, count: int) -> Array:
        return np.array([self._one_normal() for _ in range(count)], float)

    def _one_normal(self) -> Single:
        u = self._next()
        is_negative = u > 0.5
        u = 32 * (u + u - is_negative)
        strip = min(int(u), 31)
        size = self._central(strip - 1, u - strip) if strip else self._in_tail(u)
        return -size if is_negative else size

    def _central(self, strip: int, test: Single) -> Single:
        edges, gaps, slopes, _ = _tables()
        edge = edges[strip]
        while test <= gaps[strip]:
            step = self._next() * (edges[strip + 1] - edge)
            if self._is_accepted(edge, step, test):
                return edge + step
            test = self._next()
        return edge + (test - gaps[strip]) * slopes[strip]

    def _in_tail(self, u: Single) -> Single:
        edges, _, _, widths = _tables()
        edge, strip = edges[31], 0
        while (u := u + u) < 1:
            edge, strip = edge + widths[strip], strip + 1
        step = (u - 1) * widths[strip]
        while not self._is_accepted(edge, step, self._next()):
            step = self._next() * widths[strip]
        return edge + step

    def _is_accepted(self, edge: Single, step: Single, test: Single) -> bool:
        """Forsythe's test: whether a falling run of uniform numbers has an odd length."""
        bound = (step / 2 + edge) * step
        while test <= bound:
            if test < (bound := self._next()):
                return False
            test = self._next()
        return True
