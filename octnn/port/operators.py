"""Octave's operators: NumPy's own where the operands' types make that exact, else the runtime's."""

from dataclasses import replace

from octnn.port import intervals, products
from octnn.port.code import (
    Code,
    Precedence,
    apply,
    arranged,
    as_diagonal,
    as_float,
    as_matrix,
    as_number,
    helper,
    infix,
    sharing,
    shifted,
    whole,
)
from octnn.port.intervals import EVERYTHING, NOT_NEGATIVE, Interval
from octnn.port.kinds import EXACT_BITS, REALS, TRUTH, TRUTHS, UNKNOWN, Form, Kind, Type
from octnn.port.scope import Scope
from octnn.port.sizes import Size, added, at_least, multiplied, same

FUNCTIONS = {
    "+": "plus", "-": "minus", ".*": "times", "./": "rdivide", ".\\": "ldivide", ".^": "power",
    "*": "mtimes", "/": "mrdivide", "\\": "mldivide", "^": "mpower",
    "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "&": "and_", "|": "or_",
}  # fmt: skip
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def binary(scope: Scope, operator: str, a: Code, b: Code) -> Code:
    if operator == "*" and (diagonal := products.infinite_diagonal(a, b)):
        return diagonal
    scales = (a.type.diagonal and b.type.scalar) or (operator == "*" and a.type.scalar and b.type.diagonal)
    if scales and operator in ("*", "/"):
        return as_diagonal(binary(scope, f".{operator}", a, b))
    if (operator in ("*", "/") and b.type.scalar) or (operator in ("*", "\\") and a.type.scalar):
        operator = f".{operator}"
    elif operator == "^" and a.type.scalar and b.type.scalar:
        operator = ".^"
    if operator == "*":
        return products.product(scope, a, b)
    if operator in ("/", "\\", "^"):
        return products.matrix_operation(scope, FUNCTIONS[operator], a, b)
    if operator == ".\\" and not (a.is_pure or b.is_pure):  # to swap them would swap their random draws
        return helper("ldivide", a, b, type=_loose("./", b, a))
    if operator == ".\\":
        operator, a, b = "./", b, a
    if a.made_by and a.made_by[0] == "ravel" and b.type.scalar:  # so that sum(X(:) .^ 2) needs no ravel
        return replace(
            binary(scope, operator, a.typed(a.type), b),
            made_by=("ravel", binary(scope, operator, a.made_by[1], b)),
        )
    if operator == ".^" and a.made_by and a.made_by[0] == "function" and not _power_span(a.type, b.type):
        a = helper("not_negative", a, type=replace(a.type, span=NOT_NEGATIVE))
    plain = aligned(scope, a, b)
    if plain and operator == ".^" and scope.to_the_bit and not plain[2].scalar and b.type.constant != 2:
        if not b.type.scalar and (span := _power_span(a.type, b.type)):
            return apply("np.float_power", *plain[:2], type=plain[2].holding(Kind.REAL, span))
        code = helper("power", a, b, type=_loose(operator, a, b))
        return arranged(code, plain[2].holding(Kind.REAL, code.type.span)) if code.type.numeric else code
    if not plain and operator == "+" and a.made_by and a.made_by[0] == "plus":  # a + b + c is one call
        a = a.made_by[1]
    if not plain and operator == "+":
        terms = Code(f"{a.accepted}, {b.accepted}", _loose(operator, a, b))
        return replace(helper("plus", terms, type=terms.type), made_by=("plus", terms))
    return (plain and _elementwise(operator, *plain)) or helper(
        FUNCTIONS[operator], a, b, type=_loose(operator, a, b)
    )


def _loose(operator: str, a: Code, b: Code) -> Type:
    """The type of an elementwise result that the runtime computes."""
    if operator in (*COMPARISONS, "&", "|"):
        return TRUTHS
    if not all(each.type.numeric or each.type.kind is Kind.TEXT for each in (a, b)):
        return UNKNOWN
    if operator == ".^":
        span = _power_span(a.type, b.type)
        return replace(REALS, span=span) if span else UNKNOWN
    return replace(REALS, span=intervals.combined(operator[-1], a.type.span, b.type.span))


def aligned(scope: Scope, a: Code, b: Code) -> tuple[Code, Code, Type] | None:
    """The operands in forms that NumPy broadcasts as Octave does, and a type of the result's shape."""
    s, t = a.type, b.type
    if not (s.numeric and t.numeric):
        return None
    if s.scalar or t.scalar or s.form is t.form is Form.LIKE:
        return a, b, t if s.scalar else s
    if not (s.plain and t.plain):
        return None
    rows, columns = _broadcast(scope, s.rows, t.rows), _broadcast(scope, s.columns, t.columns)
    if s.form is t.form:
        return a, b, replace(s, rows=rows, columns=columns, turns=s.turns or t.turns)
    scope.settle(a, b)
    a, b = (as_matrix(each) if each.type.form is Form.COLUMN else each for each in (a, b))
    return a, b, s.shaped(Form.MATRIX, rows, columns)


def _broadcast(scope: Scope, a: Size | None, b: Size | None) -> Size | None:
    for mine, other in (a, b), (b, a):
        symbol = other and other.symbol
        if other in (1, mine) or scope.at_least(mine, 2) or (symbol and same(symbol.one_or, mine)):
            return mine
    if a is None or b is None:
        return None
    return scope.broadcasts.setdefault(
        frozenset([a, b]), Size.unknown(int(at_least(a, 1) and at_least(b, 1)))
    )


def _may_be_python(code: Code) -> bool:
    return code.type.native or code.type.form is Form.ANY


def _elementwise(operator: str, a: Code, b: Code, shape: Type) -> Code | None:
    if operator in COMPARISONS:
        return infix(a, operator, b, replace(shape.holding(Kind.BOOL), native=shape.scalar))
    if operator in ("&", "|"):
        left, right = _logical(a), _logical(b)
        return (
            left
            and right
            and infix(left, operator, right, replace(shape.holding(Kind.BOOL), native=shape.scalar))
        )
    if operator == ".^":
        return _power(as_number(a), as_number(b), shape)
    if a.type.kind is b.type.kind is Kind.BOOL:
        a = as_number(a)
    symbol, native = operator[-1], _may_be_python(a) and _may_be_python(b)
    span = intervals.combined(symbol, a.type.span, b.type.span)
    if symbol == "*" and products.is_square(a, b):
        span = span._replace(low=max(span.low, 0))
    real = replace(shape.holding(Kind.REAL, span), native=native)
    if symbol == "/":
        if native and not b.type.span.excludes_zero:
            return apply("np.divide", a, b, type=replace(real, native=False))
        return infix(a, "/", b, real)
    bits = _bits(symbol, a.type, b.type)
    if bits > EXACT_BITS:
        return infix(as_float(a), symbol, b, real)
    if Kind.REAL in (a.type.kind, b.type.kind) or shape.form in (Form.ANY, Form.LIKE):
        return infix(a, symbol, b, replace(real, bits=bits))
    least, most = _bounds(symbol, a.type, b.type)
    return _with_offset(symbol, a, b, replace(real, kind=Kind.INT, bits=bits, least=least, most=most))


def _logical(code: Code) -> Code | None:
    """NaN is neither true nor false, so only the runtime can convert a real that may be NaN."""
    if code.type.kind is Kind.BOOL:
        return code
    return infix(code, "!=", whole(0), code.type.holding(Kind.BOOL)) if code.type.kind is Kind.INT else None


def _bits(symbol: str, a: Type, b: Type) -> int:
    """Nominal: a sum with a smaller number is taken not to grow, so that counters stay ints."""
    left, right = (each.bits or int(each.kind is Kind.BOOL) for each in (a, b))
    if not (left and right):
        return 0
    return left + right if symbol == "*" else max(left, right) + (abs(left - right) < 3)


def _bounds(symbol: str, a: Type, b: Type) -> tuple[Size | None, Size | None]:
    if symbol == "+":
        return added(a.least, b.least), added(a.most, b.most)
    if symbol == "-":
        return added(a.least, b.most and -b.most), added(a.most, b.least and -b.least)
    if (a.value and b.value) or (at_least(a.least, 0) and at_least(b.least, 0)):
        return multiplied(a.least, b.least), multiplied(a.most, b.most)
    return None, None


def _with_offset(symbol: str, a: Code, b: Code, type: Type) -> Code:
    total = infix(a, symbol, b, type)
    if symbol == "*" or Kind.BOOL in (a.type.kind, b.type.kind):
        return total
    if b.text.isdigit():
        amount = int(b.text) if symbol == "+" else -int(b.text)
        return replace(shifted(a, amount), type=type) if a.offset else replace(total, offset=(a, amount))
    if a.text.isdigit() and symbol == "+":
        return replace(total, offset=shifted(b, int(a.text)).offset)
    if a.offset and a.type.scalar:
        return replace(total, offset=(infix(a.offset[0], symbol, b, type), a.offset[1]))
    if b.offset and symbol == "+":
        return shifted(infix(a, "+", b.offset[0], shifted(total, -b.offset[1]).type), b.offset[1])
    return total


def _power_span(base: Type, exponent: Type) -> Interval | None:
    """None where the power may be complex."""
    constant = exponent.constant
    if base.span.low >= 0 or (constant is not None and constant % 2 == 0):
        return NOT_NEGATIVE
    return (
        EVERYTHING if exponent.kind is not Kind.REAL or (constant is not None and constant % 1 == 0) else None
    )


def _power(a: Code, b: Code, shape: Type) -> Code | None:
    span, exponent = _power_span(a.type, b.type), b.type.constant
    if span is None:
        return None
    if a.type.kind is b.type.kind is Kind.INT and exponent and 0 < exponent * a.type.bits <= EXACT_BITS:
        if a.type.constant is not None:
            span = intervals.exactly(a.type.constant**exponent)
        type = replace(shape.holding(Kind.INT, span), bits=int(exponent * a.type.bits), native=a.type.native)
        return infix(a, "**", b, type)
    type = shape.holding(Kind.REAL, span)
    if (a.type.bits and b.type.bits) or (_may_be_python(a) and _may_be_python(b)):
        return apply("np.float_power", a, b, type=type)
    return infix(a, "**", b, type)


def unary(operator: str, code: Code) -> Code:
    type = code.type
    if operator == "!":
        return _negation(code)
    if operator == "+":
        return as_number(code) if type.numeric else sharing(helper("uplus", code), code)
    if not type.numeric:
        return helper("uminus", code)
    if type.constant == 0:
        code = as_float(code)  # an int has no negative zero
    code = as_number(code)
    old = code.type
    negative = replace(
        old, span=old.span.negated(), least=old.most and -old.most, most=old.least and -old.least
    )
    return Code(f"-{code.within(Precedence.POWER)}", replace(negative, given=frozenset()), Precedence.UNARY)


def _negation(code: Code) -> Code:
    type = code.type
    if (
        type.scalar
        and truth(code).text.endswith(" is not None")
        and truth(code).precedence is Precedence.COMPARISON
    ):
        return Code(truth(code).text.replace(" is not ", " is "), TRUTH, Precedence.COMPARISON)
    if type.scalar:
        return Code(f"not {truth(code).within(Precedence.NOT)}", TRUTH, Precedence.NOT)
    if type.kind is Kind.BOOL and type.plain:
        return Code(f"~{code.within(Precedence.POWER)}", type.holding(Kind.BOOL), Precedence.UNARY)
    return arranged(helper("not_", code), type.holding(Kind.BOOL))


def truth(code: Code) -> Code:
    """Code that Python's `if` judges as Octave's does. Its value need not be a logical."""
    type = code.type
    if code.made_by and code.made_by[0] == "int":
        return code.made_by[1]
    if type.scalar and (type.kind is not Kind.REAL or type.span.finite):
        return code
    return helper("truth", code, type=TRUTH)


def transposed(code: Code, conjugate: bool = True) -> Code:
    type = code.type
    if type.scalar:
        return code
    if type.form is Form.MATRIX:
        return code.view(f"{code.atom}.T", type.shaped(Form.MATRIX, type.columns, type.rows))
    if type.vector:
        form = Form.ROW if type.form is Form.COLUMN else Form.COLUMN
        return replace(code.typed(replace(type.along(form, type.count), turns=type.turns)), parts=code.parts)
    return sharing(helper("ctranspose" if conjugate else "transpose", code, type=type.from_runtime()), code)
