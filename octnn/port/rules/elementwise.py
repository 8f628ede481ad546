"""Functions that work element by element, and operators called by name."""

import math
from collections.abc import Callable
from dataclasses import replace

from octnn.port import operators
from octnn.port.code import Code, apply, arranged, as_float, as_number, infix, whole
from octnn.port.intervals import EVERYTHING, NOT_NEGATIVE, Interval
from octnn.port.kinds import COUNTER_BITS, Form, Kind, Type, mixed
from octnn.port.rules.table import Call, rule

OPERATORS = {name.rstrip("_"): symbol for symbol, name in operators.FUNCTIONS.items()}
WITHIN_ONE = Interval(-1, 1)
# NumPy's name, the least argument with a real result, and where the result lies.
FUNCTIONS = {
    "exp": ("exp", -math.inf, NOT_NEGATIVE),
    "expm1": ("expm1", -math.inf, Interval(-1)),
    "sqrt": ("sqrt", 0, NOT_NEGATIVE),
    "log1p": ("log1p", -1, EVERYTHING),
    "atan": ("arctan", -math.inf, Interval(-2, 2)),
    **{name: (name, 0, EVERYTHING) for name in ("log", "log2", "log10")},
    **{name: (name, -math.inf, WITHIN_ONE) for name in ("sin", "cos", "tanh", "sign")},
    **{name: (name, -math.inf, EVERYTHING) for name in ("tan", "sinh", "cosh")},
}
ROUNDINGS: dict[str, tuple[str, Callable[[float], int]]] = {
    "floor": ("floor", math.floor),
    "ceil": ("ceil", math.ceil),
    "fix": ("trunc", math.trunc),
}


def _only_number(call: Call) -> Code | None:
    return as_number(call.args[0]) if len(call.args) == 1 and call.types[0].numeric else None


@rule(*FUNCTIONS)
def real_function(call: Call) -> Code | None:
    name, least, span = FUNCTIONS[call.name]
    x = _only_number(call)
    if x is None or x.type.span.low < least:
        return None
    if call.scope.to_the_bit and call.name in ("exp", "log"):
        return apply(f"rt.c_{name}", x, type=x.type.holding(Kind.REAL, span))
    if call.name == "sqrt":
        span = Interval(math.sqrt(x.type.span.low), math.sqrt(x.type.span.high), x.type.span.finite)
    return apply(
        f"np.{name}", as_float(x) if call.name == "sign" else x, type=x.type.holding(Kind.REAL, span)
    )


@rule("abs")
def absolute(call: Call) -> Code | None:
    x = _only_number(call)
    if x is None:
        return None
    type = replace(x.type, span=x.type.span.magnitude(), least=None, most=None, given=frozenset())
    return apply("abs" if type.scalar else "np.abs", x, type=type)


@rule(*ROUNDINGS, "round")
def rounded(call: Call) -> Code | None:
    x = _only_number(call)
    if x is None or x.type.kind is Kind.INT:
        return x
    low, high, finite = x.type.span
    name, function = ROUNDINGS.get(call.name, ("", None))
    ends = [
        (function or rough)(end) if math.isfinite(end) else end
        for end, rough in ((low, math.floor), (high, math.ceil))
    ]
    type = x.type.holding(Kind.REAL, Interval(ends[0], ends[1], finite))
    # NumPy and Python round a half to the even side; Octave, away from zero.
    code = apply(f"np.{name}", x, type=type) if name else arranged(call.by_runtime(), type)
    may_be_negative_zero = call.name != "floor" and low < 0 and high > -1
    if may_be_negative_zero or not (x.type.scalar and finite and max(-low, high) <= 2**COUNTER_BITS):
        return code
    as_int = replace(type.holding(Kind.INT, type.span), native=True)
    return apply(f"math.{name}", x, type=as_int) if name else apply("int", code, type=as_int)


@rule("isnan", "isinf", "isfinite")
def classify(call: Call) -> Code | None:
    x = _only_number(call)
    return x and apply(f"np.{call.name}", x, type=x.type.holding(Kind.BOOL))


@rule("double")
def double(call: Call) -> Code | None:
    x = _only_number(call)
    return x and replace(x, type=replace(x.type, given=frozenset()))


@rule("logical")
def logical(call: Call) -> Code | None:
    if len(call.args) != 1 or not call.types[0].plain:
        return None
    [x] = call.args
    type = x.type.holding(Kind.BOOL)
    if x.type.kind is Kind.REAL:
        return arranged(call.by_runtime(), type)
    return x if x.type.kind is Kind.BOOL else infix(x, "!=", whole(0), replace(type, native=x.type.native))


@rule("mod", "rem")
def remainder(call: Call) -> Code | None:
    operands = len(call.args) == 2 and operators.aligned(call.scope, *call.args)
    if not operands:
        return None
    a, b, shape = operands
    is_whole = a.type.kind is b.type.kind is Kind.INT and b.type.span.low >= 1
    if is_whole and (call.name == "mod" or a.type.span.low >= 0):
        type = shape.holding(Kind.INT, Interval(0, b.type.span.high - 1, b.type.span.finite))
        return infix(
            a,
            "%",
            b,
            replace(type, bits=b.type.bits, native=a.type.native, most=b.type.most and b.type.most - 1),
        )
    return arranged(call.by_runtime(), shape.holding(Kind.REAL))


@rule("max", "min")
def pairwise(call: Call) -> Code | None:
    if len(call.args) != 2 or Kind.BOOL in (each.kind for each in call.types):
        return None
    operands = operators.aligned(call.scope, *call.args)
    if operands is None:
        return None
    a, b, shape = operands
    pick = max if call.name == "max" else min
    s, t = a.type.span, b.type.span
    # A NaN loses to any number, so a bound of one side holds only if that side is never NaN.
    span = s.hull(t)
    for sure in (each for each in (s, t) if each.finite):
        span = (
            span._replace(low=max(span.low, sure.low))
            if pick is max
            else span._replace(high=min(span.high, sure.high))
        )
    both = mixed([a.type, b.type])
    if a.type.whole and b.type.whole:
        type = Type(Kind.INT, span=span, bits=both.bits, native=True).shaped(Form.SCALAR)
        if pick is max:
            return apply("max", a, b, type=replace(type, least=a.type.least or b.type.least))
        return apply("min", a, b, type=replace(type, most=b.type.most or a.type.most))
    return apply(f"np.f{call.name}", a, b, type=replace(shape.holding(Kind.REAL, span), bits=both.bits))


@rule(*OPERATORS)
def operator(call: Call) -> Code | None:
    return operators.binary(call.scope, OPERATORS[call.name], *call.args) if len(call.args) == 2 else None


@rule("bsxfun")
def bsxfun(call: Call) -> Code | None:
    if len(call.args) != 3 or not all(each.numeric for each in call.types[1:]):
        return None
    name = call.types[0].literal or ""
    if name in OPERATORS and OPERATORS[name] not in "*/\\^" and not call.scope.surroundings.defines(name):
        return operators.binary(call.scope, OPERATORS[name], *call.args[1:])
    return None


@rule("not", "transpose", "ctranspose")
def unary(call: Call) -> Code | None:
    if len(call.args) != 1:
        return None
    if call.name == "not":
        return operators.unary("!", call.args[0])
    return operators.transposed(call.args[0], conjugate=call.name == "ctranspose")
