"""Octave's default generator: the Mersenne Twister, with Marsaglia and Tsang's ziggurat for normal numbers.

Marsaglia, G. and Tsang, W. W. (2000), "The ziggurat method for generating random variables".
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from octnn.runtime.values import Array

_TAIL = 3.6541528853610088  # where the lowest of 256 layers ends
_AREA = 0.00492867323399  # of each layer
_FEW = 12  # numbers that are quicker to draw one by one


class _Ziggurat:
    """Layer 0 is the lowest, with the tail; the others count from the top."""

    def __init__(self, scale: float, precision: type = float) -> None:
        edges = [float(precision(_TAIL))]
        for _ in range(254):
            height = _AREA / edges[0] + float(precision(_density(edges[0])))
            edges.insert(0, float(precision(math.sqrt(-2 * math.log(height)))))
        base = _AREA / _density(_TAIL)
        self.widths = [edge / scale for edge in (base, *edges)]
        inner = [_TAIL, 0, *edges[:-1]]
        self.limits = [int(low / high * scale) for low, high in zip(inner, (base, *edges), strict=True)]
        self.heights = [1.0, *map(_density, edges)]
        self.width_array, self.limit_array = np.array(self.widths), np.array(self.limits)


def _density(x: float) -> float:
    return math.exp(-0.5 * x * x)


_ziggurat = functools.cache(_Ziggurat)


class Twister:
    def __init__(self) -> None:
        self._bits = np.random.MT19937()
        self._legacy = np.random.RandomState(self._bits)
        self.uniform = self._legacy.random_sample
        self.is_repeatable = (
            False  # Until it is, nobody can tell NumPy's quicker normal numbers from Octave's.
        )

    def seed(self, words: Array | None) -> None:
        """From a state that `state` gave, from any other words, or anew."""
        self.is_repeatable = words is not None
        if words is not None and words.size == 625 and 0 < words[624] <= 624:
            self._legacy.set_state(("MT19937", words[:624], 625 - int(words[624]), 0, 0.0))
        else:
            self._legacy.seed(None if words is None else words.tolist()[:625])

    def state(self) -> Array:
        self.is_repeatable = True
        state = self._bits.state["state"]
        return np.append(state["key"], 625 - state["pos"]).astype(np.uint32)[:, None]

    def single_uniform(self, count: int) -> Array:
        words = np.zeros(0, np.uint64)
        while words.size < count:
            drawn = self._bits.random_raw(count - words.size) & 0xFFFFFF
            words = np.append(words, drawn[drawn != 0])
        return (words / 2**24).astype(np.float32)

    def normal(self, count: int) -> Array:
        if not self.is_repeatable:
            return self._legacy.standard_normal(count)
        parts = []
        while count > _FEW:
            parts.append(self._normals_from(self._bits.random_raw(2 * count).view(np.int64)))
            count -= parts[-1].size
        last = np.array([self.one_normal() for _ in range(count)])
        return np.concatenate([*parts, last]) if parts else last

    def one_normal(self) -> float:
        while (x := _tried(self._pair(), self._pair)) is None:
            pass
        return x

    def _pair(self) -> list[int]:
        return self._bits.random_raw(2).tolist()

    def _normals_from(self, words: Array) -> Array:
        """What these words give. A point near the curve needs the words after it, so there are fewer."""
        table, pairs = _ziggurat(2.0**53), words.reshape(-1, 2)
        sizes = ((pairs[:, 1] & 0x3FFFFF) << 31) | (pairs[:, 0] >> 1)
        layers = sizes & 255
        numbers = sizes * (1 - 2 * (pairs[:, 0] & 1)) * table.width_array[layers]
        is_kept, used = sizes < table.limit_array[layers], 0

        def next_pair() -> list[int]:
            nonlocal used
            used += 1
            return pairs[used - 1].tolist() if used <= len(pairs) else self._pair()

        for place in np.flatnonzero(~is_kept).tolist():
            if place >= used:
                used = place
                x = _tried(next_pair(), next_pair)
                is_kept[place:used] = False
                if x is not None:
                    numbers[place], is_kept[place] = x, True
        return numbers[is_kept]

    def single_normal(self, count: int) -> Array:
        if not self.is_repeatable:
            return self.normal(count).astype(np.float32)
        table, numbers = _ziggurat(2.0**31, np.float32), np.zeros(count, np.float32)
        for place in range(count):
            x: float | None = None
            while x is None:
                word = int(self._bits.random_raw())
                size, layer = word & 0x7FFFFFFF, word & 255
                x = float(np.float32(word - (word >> 31 << 32)) * np.float32(table.widths[layer]))
                if size >= table.limits[layer]:
                    x = _near_curve(table, size, x, lambda: float(self.single_uniform(1)[0]))
            numbers[place] = x
        return numbers


def _tried(pair: list[int], next_pair: Callable[[], list[int]]) -> float | None:
    """The normal number that two words stand for, or None if their point lies above the curve."""
    table = _ziggurat(2.0**53)
    size = (pair[1] & 0x3FFFFF) << 31 | pair[0] >> 1
    x = (-size if pair[0] & 1 else size) * table.widths[size & 255]
    if size < table.limits[size & 255]:
        return x

    def uniform() -> float:
        high, low = next_pair()
        return ((high >> 5) * 2**26 + (low >> 6)) / 2**53

    return _near_curve(table, size, x, uniform)


def _near_curve(table: _Ziggurat, size: int, x: float, uniform: Callable[[], float]) -> float | None:
    if layer := size & 255:
        top, bottom = table.heights[layer - 1 : layer + 1]
        return x if (top - bottom) * uniform() + bottom < _density(x) else None
    while True:
        beyond = -(1 / _TAIL) * math.log(uniform())
        if -2 * math.log(uniform()) > beyond * beyond:
            return -_TAIL - beyond if size & 256 else _TAIL + beyond
