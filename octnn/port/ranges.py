"""`start:step:stop`."""

from dataclasses import replace
from math import inf

from octnn.port.code import (
    Code,
    apply,
    arranged,
    helper,
    shifted,
)
from octnn.port.intervals import Interval
from octnn.port.kinds import REALS, Form, Kind, Type, size_type
from octnn.port.scope import Scope
from octnn.port.sizes import added


def first_element(code: Code) -> Code:
    """Where Octave wants a scalar and is given `size(X)`, it takes the number of rows."""
    if code.made_by and code.made_by[0] == "size" and not code.parts:
        return apply("int", helper("size", code.made_by[1], "1"), type=size_type(None))
    return code.parts[0] if code.parts else code


def colon(scope: Scope, start: Code, step: Code, stop: Code) -> Code:
    """The range start:step:stop."""
    start, step, stop = (first_element(each) for each in (start, step, stop))
    bounds = [start, stop] if step.text == "1" else [start, step, stop]
    stride = step.type.constant
    if not all(each.type.kind in (Kind.INT, Kind.REAL) for each in bounds):
        return replace(helper("colon", *bounds), steps=(start, step, stop))
    if not (start.type.whole and step.type.whole and stop.type.whole and stride):
        span = start.type.span.hull(stop.type.span)
        if stride:
            span = Interval(start.type.span.low, inf) if stride > 0 else Interval(-inf, start.type.span.high)
        row = arranged(helper("colon", *bounds), replace(REALS, span=span).along(Form.ROW, None))
        return replace(row, steps=(start, step, stop))
    low, high = (start.type, stop.type) if stride > 0 else (stop.type, start.type)
    length = added(high.value, low.value and -low.value + 1) if abs(stride) == 1 else None
    span = Interval(low.span.low, high.span.high, low.span.finite and high.span.finite)
    elements = Type(Kind.INT, span=span, least=low.least, most=high.most, bits=max(low.bits, high.bits))
    type = elements.along(Form.ROW, length if scope.at_least(length, 0) else None)
    return replace(
        apply("np.arange", *range_arguments(start, step, stop), type=type), steps=(start, step, stop)
    )


def range_arguments(start: Code, step: Code, stop: Code) -> list[Code]:
    """For `range` or `np.arange`. The step is a constant."""
    past = shifted(stop, 1 if step.type.span.low > 0 else -1)
    if step.text != "1":
        return [start, past, step]
    return [past] if start.text == "0" else [start, past]
