"""A piece of Python with the type of its value, and the ways to put pieces together."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import IntEnum

from octnn.port.kinds import UNKNOWN, Form, Kind, Type, size_type, whole_constant
from octnn.port.sizes import at_least


class Precedence(IntEnum):
    LAMBDA = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    BIT_OR = 5
    BIT_AND = 6
    SUM = 7
    PRODUCT = 8
    UNARY = 9
    POWER = 10
    ATOM = 11


BINDING = {
    "or": Precedence.OR,
    "and": Precedence.AND,
    **dict.fromkeys(["<", "<=", "==", "!=", ">=", ">"], Precedence.COMPARISON),
    "|": Precedence.BIT_OR,
    "&": Precedence.BIT_AND,
    **dict.fromkeys("+-", Precedence.SUM),
    **dict.fromkeys("*/@%", Precedence.PRODUCT),
    "**": Precedence.POWER,
}


EMPTY_TEXT = "np.zeros((0, 0))"


class NotElementwise(Exception):
    """A function that was taken to work element by element does something else with its argument."""


@dataclass(frozen=True)
class Code:
    text: str
    type: Type = UNKNOWN
    precedence: Precedence = Precedence.ATOM
    views: frozenset[str] = frozenset()  # the variables whose memory it may share
    fresh: bool = True  # nothing else refers to its memory
    outputs: tuple[Type, ...] | None = None  # where it gives a tuple, or with (), no value at all
    optional: bool = False  # it gives None where the function set no output
    spread: bool = False  # a Python list that stands for a comma list
    # What it was made from, for the rules that can say the whole more simply.
    offset: tuple[Code, int] | None = None  # another whole number plus a constant
    is_end: bool = False
    is_transpose: bool = False
    steps: tuple[Code, Code, Code] | None = None  # a range's start, step and stop
    parts: tuple[Code, ...] = ()  # the elements of a short vector
    made_by: tuple[str, Code] | None = None  # a function and its only argument
    definition: tuple[str, str] | None = None  # a lambda's parameters and body

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"

    @property
    def atom(self) -> str:
        return f"({self.text})" if self.text.isdigit() else self.within(Precedence.ATOM)

    @property
    def is_pure(self) -> bool:
        """Whether it may be computed twice: it calls nothing but NumPy."""
        return not re.search(r"\w\(", re.sub(r"\b(np\.\w+|len)\(", "", self.text))

    @property
    def accepted(self) -> str:
        """The text in a form that the runtime reads as Octave would."""
        if self.type.form is Form.LIKE:
            raise NotElementwise
        if self.spread:
            return f"*{self.atom}"
        if self.text == EMPTY_TEXT:
            return "rt.EMPTY"
        if self.type.form is not Form.ROW:
            return self.text
        if self.made_by and self.made_by[0] == "vector":
            return self.made_by[1].text
        if self.parts:
            return f"np.array([[{listed(*self.parts)}]])"
        return f"{self.atom}[None, :]"

    def view(self, text: str, type: Type) -> Code:
        """Another look at the same memory."""
        if type.scalar:
            return Code(text, type)
        return Code(text, type, views=self.views, fresh=self.fresh)

    def typed(self, type: Type) -> Code:
        return Code(self.text, type, self.precedence, self.views, self.fresh)


COLON = Code("rt.ALL")


def listed(*items: Code | str) -> str:
    return ", ".join(each if isinstance(each, str) else each.text for each in items)


def apply(function: str, *arguments: Code | str, type: Type = UNKNOWN) -> Code:
    return Code(f"{function}({listed(*arguments)})", type)


def helper(name: str, *arguments: Code | str, type: Type = UNKNOWN) -> Code:
    """A call of the runtime that gives a new value."""
    texts = [each if isinstance(each, str) else each.accepted for each in arguments]
    return apply(f"rt.{name}", *texts, type=type)


def sharing(code: Code, *sources: Code) -> Code:
    """The same code, marked as one whose value may be, or hold, any of the sources."""
    if code.type.scalar or code.type.kind is Kind.TEXT:
        return code
    return replace(code, views=code.views.union(*(each.views for each in sources)), fresh=False)


def infix(left: Code, operator: str, right: Code, type: Type) -> Code:
    level = BINDING[operator]
    if operator == "**":
        sides = left.within(Precedence.ATOM), right.within(Precedence.UNARY)
    elif operator == "or":  # brackets around an `and` spare the reader Python's precedence
        first, second = (each.atom if each.precedence is Precedence.AND else "" for each in (left, right))
        sides = first or left.within(level), second or right.within(level + 1)
    else:
        sides = left.within(level + (level is Precedence.COMPARISON)), right.within(level + 1)
    return Code(f"{sides[0]} {operator} {sides[1]}", type, level)


def whole(value: int) -> Code:
    return Code(str(value), whole_constant(value), Precedence.UNARY if value < 0 else Precedence.ATOM)


def text_literal(value: str) -> Code:
    return Code(repr(value), Type(Kind.TEXT, literal=value))


def shifted(code: Code, by: int) -> Code:
    """A whole number plus a constant, with constants folded: (n + 1) - 1 is n."""
    if code.type.whole and code.text.lstrip("-").isdigit():
        return whole(int(code.text) + by)
    old = code.type
    type = replace(
        old,
        span=old.span._replace(low=old.span.low + by, high=old.span.high + by),
        least=old.least and old.least + by,
        most=old.most and old.most + by,
    )
    base, offset = code.offset or (code, 0)
    offset += by
    if offset == 0:
        return replace(base, type=type)
    total = infix(base, "+" if offset > 0 else "-", whole(abs(offset)), type)
    return replace(total, offset=(base, offset))


def as_matrix(code: Code) -> Code:
    """A plain value as a 2-D array."""
    type = code.type
    lifted = type.shaped(Form.MATRIX, type.rows, type.columns)
    if type.form is Form.MATRIX:
        return code
    if type.scalar:
        return Code(f"np.array([[{code.text}]])", lifted)
    return code.view(code.atom + ("[None, :]" if type.form is Form.ROW else "[:, None]"), lifted)


def arranged(code: Code, type: Type) -> Code:
    """A result of the runtime, in the form that it is known to have."""
    if type.vector:
        return replace(code.view(f"np.ravel({code.text})", type), made_by=("vector", code))
    if type.form is Form.MATRIX and not (at_least(type.rows, 2) or at_least(type.columns, 2)):
        return code.view(f"np.atleast_2d({code.text})", type)
    return code.typed(type)


def simplest(code: Code) -> Code:
    """A matrix that is known to have one row or one column, as a vector or a scalar."""
    type = code.type
    if type.form is not Form.MATRIX or 1 not in (type.rows, type.columns):
        return code
    if type.rows == type.columns:
        return Code(f"{code.atom}[0, 0]", type.shaped(Form.SCALAR))
    form = Form.ROW if type.rows == 1 else Form.COLUMN
    return code.view(f"{code.atom}.ravel()", type.along(form, type.count))


def as_diagonal(code: Code) -> Code:
    return replace(code, type=replace(code.type, diagonal=True))


def column_major(code: Code) -> Code:
    return code.view(f"np.asfortranarray({code.text})", code.type)


def as_float(code: Code) -> Code:
    """A number or a logical that is held as a double."""
    type = code.type
    if type.kind is Kind.REAL and not type.bits:
        return code
    real = replace(type.holding(Kind.REAL, type.span), native=type.scalar)
    if type.scalar:
        return (
            Code(f"{code.text}.0", real, code.precedence)
            if code.text.isdigit()
            else apply("float", code, type=real)
        )
    if type.form is Form.ANY:
        return helper("double", code, type=real)
    if code.made_by and code.made_by[0] == "array":
        return apply("np.array", code.made_by[1], "dtype=float", type=real)
    return Code(f"{code.atom}.astype(float)", real)


def as_number(code: Code) -> Code:
    """NumPy's logicals add as `or` does, and have no negative."""
    if code.type.kind is not Kind.BOOL:
        return code
    if code.type.scalar:
        type = replace(code.type.holding(Kind.INT, code.type.span), native=True)
        return replace(apply("int", code, type=type), made_by=("int", code))
    return as_float(code)


def extent(code: Code, axis: int) -> Code:
    """The number of rows (0) or of columns (1) of a plain value."""
    type = code.type
    size = (type.rows, type.columns)[axis]
    if type.form is Form.MATRIX:
        return Code(f"{code.atom}.shape[{axis}]", size_type(size))
    if type.form is (Form.COLUMN, Form.ROW)[axis]:
        return apply("len", code, type=size_type(size))
    return whole(1)


def element_count(code: Code) -> Code:
    if code.type.form is Form.MATRIX:
        return Code(f"{code.atom}.size", size_type(code.type.count))
    return extent(code, int(code.type.form is Form.ROW))
