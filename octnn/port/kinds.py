"""What is known of a value at translation time, and how the port holds it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from octnn.port.intervals import EVERYTHING, UNIT, Interval, exactly
from octnn.port.sizes import ONE, Size, at_least, multiplied, older

EXACT_BITS = 53  # past this a double rounds, and a Python int does not
COUNTER_BITS = 40
SIZE_BITS = 18  # nominal: a product of two sizes is an int, and one of three, which may overflow, a double


class Kind(Enum):
    BOOL = auto()
    INT = auto()  # a double in Octave, held as a Python int or as int64
    REAL = auto()
    TEXT = auto()  # a str
    CELL = auto()
    STRUCT = auto()  # a dict
    HANDLE = auto()
    UNKNOWN = auto()  # among them complex numbers, singles and the integer classes


class Form(Enum):
    """Only BOOL, INT and REAL values have a form other than ANY."""

    SCALAR = auto()
    COLUMN = auto()  # 1-D
    ROW = auto()  # 1-D
    MATRIX = auto()  # 2-D, though a size may be 1
    LIKE = auto()  # whatever an elementwise function's argument is
    ANY = auto()  # whatever the runtime accepts: that is every form above but ROW


NUMBERS = (Kind.BOOL, Kind.INT, Kind.REAL)
VECTORS = (Form.COLUMN, Form.ROW)


@dataclass(frozen=True)
class Type:
    kind: Kind = Kind.UNKNOWN
    form: Form = Form.ANY
    rows: Size | None = None
    columns: Size | None = None
    span: Interval = EVERYTHING
    least: Size | None = None  # bounds on the elements of an INT; they are equal where a scalar is known
    most: Size | None = None
    bits: int = 0  # the nominal size of its elements where they may be held as integers, else 0
    native: bool = False  # it may be a Python number, which raises where NumPy gives Inf or NaN
    literal: str | None = None
    given: frozenset[str] = frozenset()  # the parameters whose class it has
    turns: Size | None = None  # in Octave this vector lies the other way if that size is 1; it is then empty
    unset: bool = False  # the variable may have no value yet
    diagonal: bool = False  # Octave holds it as a diagonal matrix, and says so when it prints it
    gives_number: bool = False  # a handle that the entry check holds to that

    @property
    def numeric(self) -> bool:
        return self.kind in NUMBERS

    @property
    def plain(self) -> bool:
        return self.form not in (Form.ANY, Form.LIKE)

    @property
    def scalar(self) -> bool:
        return self.form is Form.SCALAR

    @property
    def vector(self) -> bool:
        return self.form in VECTORS

    @property
    def whole(self) -> bool:
        return self.scalar and self.kind is Kind.INT

    @property
    def count(self) -> Size | None:
        return multiplied(self.rows, self.columns)

    @property
    def value(self) -> Size | None:
        return self.least if self.whole and self.least == self.most else None

    @property
    def constant(self) -> float | None:
        low, high, finite = self.span
        return low if self.scalar and finite and low == high else None

    def never_below(self, bound: int) -> bool:
        return self.span.low >= bound or at_least(self.least, bound)

    def shaped(self, form: Form, rows: Size | None = None, columns: Size | None = None) -> Type:
        """The same elements in another arrangement. A vector's other size is filled in."""
        return replace(
            self,
            form=form,
            rows=ONE if form in (Form.SCALAR, Form.ROW) else rows,
            columns=ONE if form in (Form.SCALAR, Form.COLUMN) else columns,
            native=self.native and form in (Form.SCALAR, Form.ANY),
            turns=None,
            diagonal=False,
        )

    def along(self, form: Form, length: Size | None) -> Type:
        return self.shaped(form, length, length)

    def holding(self, kind: Kind, span: Interval = EVERYTHING) -> Type:
        """The same arrangement of other elements."""
        if kind is Kind.BOOL:
            span = UNIT
        bits = SIZE_BITS if kind is Kind.INT else 0
        return Type(kind, self.form, self.rows, self.columns, span, bits=bits, turns=self.turns)

    def from_runtime(self) -> Type:
        """The same elements as a helper of the runtime gives them back, in a shape that is not known."""
        if not self.numeric:
            return UNKNOWN
        return Type(Kind.BOOL if self.kind is Kind.BOOL else Kind.REAL, span=self.span, given=self.given)

    def with_sizes(self, change: Callable[[Size], Size | None]) -> Type:
        rows, columns, least, most, turns = (
            size and change(size) for size in (self.rows, self.columns, self.least, self.most, self.turns)
        )
        return replace(self, rows=rows, columns=columns, least=least, most=most, turns=turns)

    def before(self, serial: int) -> Type:
        """Without what was said in the symbols of one turn of a loop."""
        return self.with_sizes(lambda size: older(size, serial))

    def named(self) -> Type:
        """With a new symbol for each unknown size, so that later uses of a variable are seen to agree."""
        if self.whole and self.value is None:
            low = self.least or (int(self.span.low) if self.span.low > -(2**EXACT_BITS) else None)
            value = Size.unknown(low, self.most)
            return replace(self, least=value, most=value)
        if self.plain and (self.rows is None or self.columns is None):
            return replace(self, rows=self.rows or Size.unknown(), columns=self.columns or Size.unknown())
        return self


UNKNOWN = Type()
UNSET = Type(unset=True)
TEXT = Type(Kind.TEXT)
HANDLE = Type(Kind.HANDLE)
REALS = Type(Kind.REAL)
TRUTHS = Type(Kind.BOOL, span=UNIT)
REAL = REALS.shaped(Form.SCALAR)
TRUTH = replace(TRUTHS.shaped(Form.SCALAR), native=True)


def real_constant(value: float) -> Type:
    return replace(REAL, span=exactly(value), native=True)


def whole_constant(value: int) -> Type:
    size = Size.of(value)
    return Type(Kind.INT, Form.SCALAR, ONE, ONE, exactly(value), size, size, value.bit_length() or 1, True)


def size_type(size: Size | None) -> Type:
    """Of a Python int that counts something."""
    if size is not None and size.constant is not None:
        return whole_constant(size.constant)
    span = Interval(int(at_least(size, 1)), 2.0**COUNTER_BITS, True)
    return Type(Kind.INT, Form.SCALAR, ONE, ONE, span, size, size, SIZE_BITS, True)


def joined(a: Type, b: Type) -> Type:
    """Of a value that is one or the other."""
    if a == b:
        return a
    unset, given = a.unset or b.unset, a.given | b.given
    if a.kind is not b.kind and {a.kind, b.kind} != {Kind.INT, Kind.REAL}:
        return Type(unset=unset, given=given)
    alike = a.form is b.form
    kind = Kind.REAL if Kind.INT in (a.kind, b.kind) and not (alike and a.kind is b.kind) else a.kind
    return Type(
        kind,
        a.form if alike else Form.ANY,
        a.rows if alike and a.rows == b.rows else None,
        a.columns if alike and a.columns == b.columns else None,
        a.span.hull(b.span),
        a.least if kind is Kind.INT and a.least == b.least else None,
        a.most if kind is Kind.INT and a.most == b.most else None,
        max(a.bits, b.bits),
        a.native or b.native,
        a.literal if a.literal == b.literal else None,
        given,
        a.turns or b.turns,
        unset,
    )


def widened(old: Type, new: Type) -> Type:
    """A join at the head of a loop, which can change only a few times."""
    both = joined(old, new)
    if not both.numeric:
        return both
    bits = both.bits
    if bits > old.bits:
        bits = COUNTER_BITS if bits <= COUNTER_BITS else EXACT_BITS
    span = old.span.widened(new.span)
    return replace(both, span=span, bits=bits)


def mixed(types: list[Type]) -> Type:
    """Of the elements of an array that is put together from these. It has no shape yet."""
    if not types or not all(each.numeric for each in types):
        return UNKNOWN
    kinds = {each.kind for each in types}
    kind = next(each for each in (Kind.REAL, Kind.INT, Kind.BOOL) if each in kinds)
    span = types[0].span
    for each in types:
        span = span.hull(each.span)
    held_whole = kind is not Kind.BOOL and all(each.bits or each.kind is Kind.BOOL for each in types)
    known = kind is Kind.INT and span.finite and all(each.constant is not None for each in types)
    return Type(
        kind,
        span=span,
        least=Size.of(int(span.low)) if known else None,
        most=Size.of(int(span.high)) if known else None,
        bits=max(each.bits for each in types) if held_whole else 0,
        given=frozenset().union(*(each.given for each in types))
        if all(each.given for each in types)
        else frozenset(),
    )
