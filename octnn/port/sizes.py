"""Symbolic whole numbers: polynomials in sizes and loop counters, and proofs about them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

MOST_TERMS = 12
MOST_FACTORS = 4
_serials = count(1)


def next_serial() -> int:
    """Symbols that are made after this call have a greater serial."""
    return next(_serials)


@dataclass(eq=False)
class Symbol:
    """One whole number that is not known until run time. Its bounds hold older symbols only."""

    low: Size | None = None
    high: Size | None = None
    one_or: Size | None = None  # it is either 1 or this
    serial: int = field(default_factory=next_serial)


Product = tuple[Symbol, ...]


class Size:
    """A polynomial with whole coefficients. Equal polynomials compare equal."""

    __slots__ = ("terms",)

    def __init__(self, terms: Iterable[tuple[Product, int]]) -> None:
        total: dict[Product, int] = {}
        for product, factor in terms:
            total[product] = total.get(product, 0) + factor
        self.terms = {product: factor for product, factor in total.items() if factor}

    @staticmethod
    def of(value: Size | int) -> Size:
        return value if isinstance(value, Size) else Size([((), value)])

    @staticmethod
    def unknown(low: Size | int | None = 0, high: Size | None = None, one_or: Size | None = None) -> Size:
        return Size([((Symbol(None if low is None else Size.of(low), high, one_or),), 1)])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Size | int) and self.terms == Size.of(other).terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __add__(self, other: Size | int) -> Size:
        return Size([*self.terms.items(), *Size.of(other).terms.items()])

    def __neg__(self) -> Size:
        return Size((product, -factor) for product, factor in self.terms.items())

    def __sub__(self, other: Size | int) -> Size:
        return self + -other

    def __mul__(self, other: Size | int) -> Size:
        return Size(
            (tuple(sorted(mine + theirs, key=lambda symbol: symbol.serial)), factor * other_factor)
            for mine, factor in self.terms.items()
            for theirs, other_factor in Size.of(other).terms.items()
        )

    __radd__ = __add__
    __rmul__ = __mul__

    @property
    def constant(self) -> int | None:
        return None if any(self.terms) else self.terms.get((), 0)

    @property
    def symbol(self) -> Symbol | None:
        """The symbol, where the polynomial is that alone."""
        newest = self.newest
        return newest if newest and self.terms == {(newest,): 1} else None

    @property
    def newest(self) -> Symbol | None:
        return max((each[-1] for each in self.terms if each), key=lambda symbol: symbol.serial, default=None)

    @property
    def is_small(self) -> bool:
        return len(self.terms) <= MOST_TERMS and all(len(each) <= MOST_FACTORS for each in self.terms)

    def substituted(self, values: Mapping[Symbol, Size]) -> Size | None:
        total = ZERO
        for product, factor in self.terms.items():
            term = Size.of(factor)
            for symbol in product:
                if symbol not in values:
                    return None
                term *= values[symbol]
            total += term
        return total

    def never_negative(self) -> bool:
        """Try to prove it, by moving each symbol in turn to the bound that makes the whole least."""
        newest = self.newest
        if newest is None:
            return self.terms.get((), 0) >= 0
        if not self.is_small:
            return False
        slope = Size((each[:-1], factor) for each, factor in self.terms.items() if newest in each)
        rest = Size((each, factor) for each, factor in self.terms.items() if newest not in each)
        if newest.low is not None and slope.never_negative():
            return (slope * newest.low + rest).never_negative()
        if newest.high is not None and (-slope).never_negative():
            return (slope * newest.high + rest).never_negative()
        return False


ZERO = Size.of(0)
ONE = Size.of(1)


def same(a: Size | None, b: Size | None) -> bool:
    return a is not None and a == b


def at_least(a: Size | int | None, b: Size | int | None, facts: Iterable[Size] = ()) -> bool:
    """Whether a >= b is proven. Each of `facts` is known not to be negative."""
    if a is None or b is None:
        return False
    gap = Size.of(a) - b
    return gap.never_negative() or any((gap - fact).never_negative() for fact in facts)


def added(*sizes: Size | None) -> Size | None:
    total = ZERO
    for size in sizes:
        if size is None:
            return None
        total += size
    return total if total.is_small else None


def multiplied(a: Size | None, b: Size | None) -> Size | None:
    return None if a is None or b is None else added(a * b)


def older(size: Size | None, serial: int) -> Size | None:
    """The size, unless it holds a symbol that was made after `serial`."""
    newest = size and size.newest
    return None if newest and newest.serial > serial else size
