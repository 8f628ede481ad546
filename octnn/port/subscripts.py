"""One Octave subscript as a NumPy index that raises wherever Octave's does, and never wraps or cuts short."""

from dataclasses import dataclass
from enum import Enum, auto

from octnn.port.code import COLON, Code, apply, helper, shifted
from octnn.port.kinds import Form, Kind
from octnn.port.ranges import range_arguments
from octnn.port.scope import Scope
from octnn.port.sizes import ONE, Size, same


class Picks(Enum):
    ONE = auto()
    SLICE = auto()
    LIST = auto()


@dataclass(frozen=True)
class Subscript:
    text: str
    picks: Picks
    count: Size | None
    inside: bool  # proven not to pass the end, so that a write need not grow the array
    form: Form = Form.SCALAR
    distinct: bool = True  # no element is picked twice


def subscript(scope: Scope, code: Code, extent: Size | None, reading: bool) -> Subscript | None:
    """None where only the runtime can index with it."""
    type = code.type
    if code is COLON:
        return Subscript(":", Picks.SLICE, extent, True, Form.COLUMN)
    scope.needs_class(code)
    if code.spread or not (type.scalar or type.vector):
        return None
    if type.kind is Kind.BOOL:
        if type.scalar:
            return None
        fits = same(type.count, extent)
        return Subscript(
            code.text if fits else f"np.flatnonzero({code.text})", Picks.LIST, None, fits, type.form
        )
    if code.steps and type.kind is Kind.INT and (sliced := _slice(scope, code, extent)):
        return sliced
    inside = type.kind is Kind.INT and scope.at_least(extent, type.most)
    positive = type.kind is Kind.INT and (type.never_below(1) or scope.at_least(type.least, 1))
    if type.vector:
        return Subscript(
            _positions(code, positive), Picks.LIST, type.count, inside, type.form, bool(code.steps)
        )
    back = _from_end(code)
    if back is not None:
        return Subscript(str(-back - 1), Picks.ONE, ONE, positive)
    if reading and extent and type.value and not inside:
        scope.learn(extent - type.value)
    if type.value and not positive and scope.is_certain:
        scope.checked.append(type.value - 1)
    return Subscript(
        shifted(code, -1).text if positive else helper("position", code).text, Picks.ONE, ONE, inside
    )


def _positions(code: Code, positive: bool) -> str:
    if not positive:
        return apply("rt.positions", code).text
    if code.steps:
        start, step, stop = code.steps
        return apply("np.arange", *range_arguments(shifted(start, -1), step, shifted(stop, -1))).text
    if code.parts and all(each.type.whole for each in code.parts):
        return f"[{', '.join(shifted(each, -1).text for each in code.parts)}]"
    return shifted(code, -1).text


def _from_end(code: Code) -> int | None:
    """The k of `end - k`."""
    base, offset = code.offset or (code, 0)
    return -offset if base.is_end and offset <= 0 else None


def _slice(scope: Scope, code: Code, extent: Size | None) -> Subscript | None:
    assert code.steps
    start, step, stop = code.steps
    back, first, last = _from_end(stop), start.type, stop.type
    if step.text == "-1" and start.is_end and stop.text == "1":
        return Subscript("::-1", Picks.SLICE, extent, True, Form.ROW)
    if step.type.span.low < 0 or not (first.never_below(1) or scope.at_least(first.least, 1)):
        return None
    if back is not None or same(last.value, extent):
        upper = f"-{back}" if back else ""
    elif last.never_below(0) and scope.at_least(extent, last.most):
        upper = stop.text
    else:
        return None
    lower = "" if start.text == "1" else shifted(start, -1).text
    stride = "" if step.text == "1" else f":{step.text}"
    return Subscript(f"{lower}:{upper}{stride}", Picks.SLICE, code.type.count, True, Form.ROW)


def for_runtime(code: Code) -> str:
    """A subscript for the runtime's helpers, which need no array for a range."""
    if not code.steps:
        return code.accepted
    start, step, stop = code.steps
    return helper("span", start, stop, *([] if step.text == "1" else [step])).text
