"""Sums, means and extremes. With no axis given, Octave takes the first whose size is not 1."""

from dataclasses import replace
from typing import NamedTuple

from octnn.port import flow, operators
from octnn.port.code import Code, apply, arranged, as_float, extent, whole
from octnn.port.concatenation import EMPTY
from octnn.port.intervals import NOT_NEGATIVE
from octnn.port.kinds import EXACT_BITS, SIZE_BITS, Form, Kind, Type
from octnn.port.rules.arrays import POSITIONS
from octnn.port.rules.table import Call, rule
from octnn.port.sizes import Size, same


class Reduction(NamedTuple):
    array: Code
    axis: int | None  # None for all of a 1-D array
    length: Size | None  # how many elements go into each result
    shape: Type
    is_sure: bool = True  # else the axis depends on whether the matrix has just one row

    def code(self, call: Call, function: str, type: Type, *options: str) -> Code:
        axis = self.axis if self.is_sure else _first_long_axis(call, self.array)
        adds = call.scope.to_the_bit and type.kind is Kind.REAL and function in ("sum", "mean", "std", "var")
        if adds or (not self.is_sure and axis is None):  # NumPy adds in pairs; Octave, in a row
            return self.by_runtime(call, type)
        arguments = [*([] if axis is None else [f"axis={axis}"]), *options]
        if call.scope.loops and not function.startswith("nan"):  # the method is the quicker call
            return apply(f"{self.array.atom}.{function}", *arguments, type=type)
        return apply(f"np.{function}", self.array, *arguments, type=type)

    @staticmethod
    def by_runtime(call: Call, type: Type) -> Code:
        return arranged(
            call.by_runtime(), type.holding(Kind.BOOL if type.kind is Kind.BOOL else Kind.REAL, type.span)
        )


def _first_long_axis(call: Call, array: Code) -> str | None:
    """Python for the axis, if some variable tells the number of rows."""
    scope, type = call.scope, array.type
    if not (scope.at_least(type.rows, 1) or scope.at_least(type.columns, 1)):
        return None  # 0x0 is a case of its own
    if array.text.isidentifier():
        return f"1 if len({array.text}) == 1 else 0"
    # Only a variable that this statement reads is sure to be up to date.
    for name in filter(scope.state.variables.__contains__, flow.reads(scope.statement)):
        known = scope.read(name)
        if known.type.plain and not scope.state.variables[name].unset:
            for count in known, extent(known, 0), extent(known, 1):
                if same(count.type.value, type.rows):
                    return f"1 if {count.text} == 1 else 0"
    return None


def reduction(call: Call, array: Code, dimension: list[Code], associative: bool = False) -> Reduction | None:
    type = array.type
    given = dimension[0].type.constant if dimension else None
    if (
        not (type.vector or type.form is Form.MATRIX)
        or len(dimension) > 1
        or (dimension and given not in (1, 2))
    ):
        return None
    if type.vector:
        if dimension:
            call.scope.settle(array)
        if given == (2 if type.form is Form.COLUMN else 1):
            return None
        made_by, inner = array.made_by or ("", array)
        is_whole = (made_by == "ravel" and call.nargout <= 1) or (associative and made_by == call.name)
        if is_whole and not call.scope.to_the_bit:
            array = inner
        return Reduction(array, None, array.type.count, type.shaped(Form.SCALAR))
    if given == 2:
        return Reduction(array, 1, type.columns, type.along(Form.COLUMN, type.rows))
    if given == 1 or call.scope.at_least(type.rows, 2):
        return Reduction(array, 0, type.rows, type.along(Form.ROW, type.columns))
    is_filled = call.scope.at_least(type.columns, 1)
    return Reduction(
        array, 0, type.rows, type.along(Form.ROW, Size.unknown(int(is_filled), one_or=type.columns)), False
    )


def _noting(call: Call, code: Code, plan: Reduction) -> Code:
    """So that max(max(X)) is one call."""
    return replace(code, made_by=(call.name, plan.array)) if code.type.vector else code


@rule("sum", "mean", "prod", "max", "min")
def of_a_scalar(call: Call) -> Code | None:
    is_scalar = len(call.args) == 1 and call.types[0].scalar and call.types[0].kind is not Kind.BOOL
    return call.args[0] if is_scalar else None


@rule("sum", "sumsq")
def total(call: Call) -> Code | None:
    if not call.args or not call.types[0].plain:
        return None
    array = call.args[0]
    if call.name == "sumsq":
        array = operators.binary(call.scope, ".^", array, whole(2))
    plan = reduction(call, array, call.args[1:], associative=call.name == "sum")
    if plan is None:
        return None
    elements = plan.array.type
    bits = elements.bits + SIZE_BITS if elements.bits or elements.kind is Kind.BOOL else 0
    if bits > EXACT_BITS:
        plan, bits = plan._replace(array=as_float(plan.array)), 0
    kind = Kind.INT if bits and elements.kind is not Kind.REAL else Kind.REAL
    code = plan.code(call, "sum", replace(plan.shape.holding(kind, elements.span.summed()), bits=bits))
    return replace(code, made_by=("sum", plan.array)) if code.type.vector else code


@rule("mean", "prod")
def mean_or_product(call: Call) -> Code | None:
    plan = reduction(call, call.args[0], call.args[1:]) if call.args else None
    if plan is None or (call.name == "prod" and plan.array.type.kind is Kind.BOOL):
        return None
    type = plan.shape.holding(Kind.REAL, plan.array.type.span.summed())
    if call.name == "prod":
        return plan._replace(array=as_float(plan.array)).code(call, "prod", type)
    if not call.scope.at_least(plan.array.type.count, 1):
        return plan.by_runtime(call, type)  # NumPy warns of an empty mean
    return plan.code(call, "mean", type)


@rule("std", "var")
def spread(call: Call) -> Code | None:
    plan = reduction(call, call.args[0], call.args[2:]) if call.args else None
    option = 0 if len(call.args) < 2 or call.args[1] is EMPTY else call.types[1].constant
    if plan is None or option not in (0, 1) or not call.scope.at_least(plan.array.type.count, 1):
        return None
    type = plan.shape.holding(Kind.REAL, NOT_NEGATIVE)
    if option == 0 and not call.scope.at_least(plan.length, 2):
        return plan.by_runtime(call, type)  # of one element, Octave gives 0 and NumPy NaN
    return plan.code(call, call.name, type, *["ddof=1"] * (option == 0))


@rule("any", "all")
def quantifier(call: Call) -> Code | None:
    plan = reduction(call, call.args[0], call.args[1:], associative=True) if call.args else None
    if plan is None or plan.array.type.kind is Kind.REAL:  # Octave's any passes over NaN
        return None
    return _noting(call, plan.code(call, call.name, plan.shape.holding(Kind.BOOL)), plan)


@rule("max", "min")
def extreme(call: Call) -> Code | None:
    if len(call.args) not in (1, 3) or (len(call.args) == 3 and call.args[1] is not EMPTY):
        return None
    plan = reduction(call, call.args[0], call.args[2:], associative=call.nargout <= 1)
    if plan is None or plan.array.type.kind is Kind.BOOL or not call.scope.at_least(plan.array.type.count, 1):
        return None
    elements = plan.array.type
    type = elements.shaped(plan.shape.form, plan.shape.rows, plan.shape.columns)
    if call.nargout <= 1:
        return _noting(
            call, plan.code(call, call.name if elements.kind is Kind.INT else f"nan{call.name}", type), plan
        )
    if not plan.is_sure or call.nargout > 2:
        return None
    places = replace(POSITIONS, most=plan.length, native=True).shaped(type.form, type.rows, type.columns)
    axis = [] if plan.axis is None else [f"axis={plan.axis}"]
    return Code(
        apply("rt.largest" if call.name == "max" else "rt.smallest", plan.array, *axis).text,
        outputs=(type, places),
    )


@rule("cumsum")
def cumulative(call: Call) -> Code | None:
    if len(call.args) != 1 or not call.types[0].vector:
        return None
    array = as_float(call.args[0])
    return apply("np.cumsum", array, type=array.type.holding(Kind.REAL, array.type.span.summed()))


@rule("sort")
def sort(call: Call) -> Code | None:
    if len(call.args) == 1 and call.types[0].vector:
        return apply("np.sort", call.args[0], type=call.types[0])
    return None
