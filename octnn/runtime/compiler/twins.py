"""What compiled code calls in place of Python's operators and the runtime's helpers.

Each gives its original's result for real scalars, or raises so that Python has the call.
"""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload, register_jitable

from octnn.runtime.registry import Function
from octnn.runtime.values import Array, Value

EXACT = 2.0**53  # up to here, a double holds each whole number


def _is_whole(*kinds: types.Type) -> bool:
    return all(isinstance(each, types.Integer | types.Boolean) for each in kinds)


def _by_types(choose: Callable[..., Function]) -> Function:
    """A function whose body `choose` picks, given the types of the arguments."""

    def name(*arguments: Value) -> Value:
        raise NotImplementedError("only compiled code calls it")

    overload(name, strict=False, jit_options={"error_model": "numpy"})(choose)
    return name


def _checked(operation: Function, instruction: str) -> Function:
    """Python's ints grow without bound, and Numba's wrap around."""

    @intrinsic
    def twin(typing: Any, a: types.Type, b: types.Type) -> tuple[Any, Function]:
        def checking(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            pair = getattr(builder, instruction)(*values)
            with builder.if_then(builder.extract_value(pair, 1), likely=False):
                context.call_conv.return_user_exc(builder, OverflowError)
            return builder.extract_value(pair, 0)

        def plain(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return context.get_function(operation, signature)(builder, values)

        if _is_whole(a, b):
            return types.int64(types.int64, types.int64), checking
        return typing.resolve_function_type(operation, (a, b), {}), plain

    return twin


add = _checked(operator.add, "sadd_with_overflow")
subtract = _checked(operator.sub, "ssub_with_overflow")
multiply = _checked(operator.mul, "smul_with_overflow")
_scalar = register_jitable(error_model="numpy")


@_scalar
def _require(holds: bool) -> None:
    if not holds:
        raise ArithmeticError


@_scalar
def whole(x: Value) -> int:
    _require(abs(x) <= EXACT)
    return int(x)


@_scalar
def _whole_power(a: int, b: int) -> int:
    _require(b >= 0 and math.pow(abs(a), float(b)) < 2.0**62)
    return a**b


@_by_types
def power(a: types.Type, b: types.Type) -> Function:
    """Numba's own multiplies over and over, which rounds otherwise."""
    if _is_whole(a, b):
        return lambda a, b: _whole_power(a, b)
    return lambda a, b: math.pow(float(a), float(b))


@_by_types
def remainder(a: types.Type, b: types.Type) -> Function:
    """`a % b` for a positive whole `b`. The C library's takes far longer than a division."""
    if _is_whole(a, b):
        return lambda a, b: a % b
    return lambda a, b: a - b * np.floor(a / b) if abs(a) < EXACT / 2 and a == np.floor(a) else a % b


@_by_types
def as_double(x: types.Type) -> Function:
    if not isinstance(x, types.Array):
        return lambda x: float(x)
    return (lambda x: x) if x.dtype == types.float64 else lambda x: x.astype(np.float64)


@_scalar
def defined(x: Value, is_set: bool) -> Value:
    _require(is_set)
    return x


@_scalar
def position(subscript: Value) -> int:
    _require(subscript >= 1 and whole(subscript) == subscript)
    return int(subscript) - 1


@_scalar
def truth(x: Value) -> bool:
    _require(x == x)
    return x != 0


@_scalar
def last_turn(start: int, stop: Value, step: int = 1) -> int:
    """Octave lets the last turn pass `stop` by a rounding error."""
    turns = (stop - start) / step
    _require(turns == np.floor(turns) or np.ceil(turns) - turns > 1e-12 * (abs(stop) + abs(start)))
    return start + step * max(whole(np.floor(turns)), -1)


@_scalar
def _range_elements(start: float, step: float, stop: float) -> Array:
    """Of a range with two or more; `files/ranges.py` has the rule."""
    _require(abs(start) + abs(stop) < EXACT and step != 0 and (start + step - stop) * step <= 0)
    slack = 3 * 2.0**-52
    count = whole(np.floor((stop - start + step) / step * (1 + slack)))
    last, after = start + (count - 1) * step, start + count * step
    if abs(last - stop) >= slack * max(abs(last), abs(stop)):
        count += abs(after - stop) < slack * max(abs(after), abs(stop))
    _require(count > 1)
    steps = np.empty(count)
    for place in range(count):
        steps[place] = start + step * place if place else start
    if (steps[-1] - stop) * step >= 0:
        _require(steps[-1] == stop or step != np.floor(step))
        steps[-1] = stop
    return steps


@_by_types
def colon(a: types.Type, b: types.Type, c: Value = None) -> Function:
    """Ports ravel it at once."""
    if isinstance(c, types.Number):
        return lambda a, b, c=None: _range_elements(float(a), float(b), float(c))
    return lambda a, b, c=None: _range_elements(float(a), 1.0, float(b))


@_scalar
def _left_over(x: float, y: float, quotient: float) -> float:
    """A quotient within rounding of a whole number leaves nothing, so that mod(0.3, 0.1) is 0."""
    nearest = np.rint(x / y)
    return 0.0 if y != np.rint(y) and abs((x / y - nearest) / nearest) < 2.0**-52 else x - y * quotient


@_scalar
def mod(x: Value, y: Value) -> float:
    if y == 0:
        return float(x)
    left = _left_over(float(x), float(y), np.floor(x / y))
    return left if x == y else math.copysign(left, float(y))


@_scalar
def rem(x: Value, y: Value) -> float:
    left = _left_over(float(x), float(y), np.trunc(x / y))
    return left if x == y else math.copysign(left, float(x))


@_scalar
def rounded(x: Value) -> float:
    kept = np.trunc(float(x))
    return kept + math.copysign(1.0, float(x)) if abs(x - kept) >= 0.5 else kept


@_scalar
def real_power(x: Value, y: Value) -> float:
    _require(not (x < 0 and y != np.floor(y)))
    return math.pow(float(x), float(y))


def _real(function: Function, low: float, high: float = math.inf) -> Function:
    def twin(x: Value) -> float:
        _require(not (x < low or x > high))
        return function(float(x))

    twin.__qualname__ = f"real_{function.__name__}"
    return _scalar(twin)


OPERATORS: dict[type, Function] = {
    ast.Add: add,
    ast.Sub: subtract,
    ast.Mult: multiply,
    ast.Pow: power,
    ast.Mod: remainder,
}
FUNCTIONS: dict[str, Function] = {
    "int": whole,
    "max": _scalar(lambda a, b: b if b > a else a),  # as Python's, it keeps the first against a NaN
    "min": _scalar(lambda a, b: b if b < a else a),
    "reversed": _scalar(lambda turns: range(turns.stop - 1, turns.start - 1, -1)),
    "math.floor": _scalar(lambda x: whole(np.floor(x))),
    "math.ceil": _scalar(lambda x: whole(np.ceil(x))),
    "math.trunc": whole,
    "np.float_power": _scalar(lambda a, b: math.pow(float(a), float(b))),
    "rt.c_exp": np.exp,
    "rt.c_log": np.log,
    "rt.colon": colon,
    "rt.last_turn": last_turn,
    "rt.max": np.fmax,
    "rt.min": np.fmin,
    "rt.mod": mod,
    "rt.position": position,
    "rt.rem": rem,
    "rt.round": rounded,
    "rt.truth": truth,
    "rt.reals.power": real_power,
    "rt.reals.log1p": _real(np.log1p, -1),
    "rt.reals.asin": _real(np.arcsin, -1, 1),
    "rt.reals.acos": _real(np.arccos, -1, 1),
    **{f"rt.reals.{name}": _real(getattr(np, name), 0) for name in ("sqrt", "log", "log2", "log10")},
}
