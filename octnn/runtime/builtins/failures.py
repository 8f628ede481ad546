"""`error`, `warning` and `assert`."""

import re

import numpy as np

from octnn.runtime.builtins.predicates import are_equal
from octnn.runtime.classes import class_name
from octnn.runtime.errors import LAST, WARNINGS, Error, warn
from octnn.runtime.forms import known, lacks
from octnn.runtime.registry import builtin
from octnn.runtime.templates import formatted
from octnn.runtime.values import Value, floating, is_empty, kind_of, shape_of, text


def _message(name: str, first: Value, others: tuple[Value, ...]) -> tuple[str, str]:
    """The text and the identifier."""
    if re.fullmatch(r"[^%\s:]+(:[^%\s:]+)+", text(first)):
        if not others:
            return f"call to {name} with message identifier '{first}' requires message", ""
        return formatted(name, others[0], others[1:]).removesuffix("\n"), first
    return (formatted(name, first, others) if others else text(first)).removesuffix("\n"), ""


@builtin(returns="", effects=True, outputs=0)
def error(first: Value, *others: Value) -> None:
    if isinstance(first, dict):
        raise Error(first.get("message", "unspecified error"), first.get("identifier", ""))
    if not is_empty(first):
        raise Error(*_message("error", first, others))


@builtin(returns="", effects=True, outputs=0)
def rethrow(details: Value) -> None:
    if not isinstance(details, dict) or not {"message", "identifier"} <= details.keys():
        raise Error("rethrow: ERR must contain the fields message and identifier")
    raise Error(details["message"], details["identifier"])


def _concerns_state(first: Value, *_others: Value) -> bool:
    return isinstance(first, dict) or text(known(first)) in ("error", "query")


@builtin(returns="", effects=True, outputs=0, check=lacks("in this form", _concerns_state))
def warning(first: Value, *others: Value) -> None:
    if first not in ("on", "off"):
        warn(*_message("warning", first, others))
        return
    identifier = text(others[0]) if others else "all"
    if identifier == "all":
        WARNINGS.clear()
    WARNINGS[identifier] = first == "on"


@builtin(returns="char row; char row", effects=True, outputs=2)
def lasterr() -> tuple[str, str]:
    return LAST["error"]


@builtin(returns="char row; char row", effects=True, outputs=2)
def lastwarn() -> tuple[str, str]:
    return LAST["warning"]


@builtin(returns="", effects=True, outputs=0)
def print_usage() -> None:
    raise Error("Invalid call to this function", "Octave:invalid-fun-call")


def _agree(observed: Value, expected: Value, tolerance: Value) -> bool:
    if tolerance is None or kind_of(expected) in "UOV@":
        return class_name(observed) == class_name(expected) and are_equal(observed, expected, equal_nan=True)
    if shape_of(observed) != shape_of(expected):
        return False
    a, b, limit = floating(observed), floating(expected), floating(tolerance)
    limit = np.where((limit < 0) & (b != 0), abs(limit * b), abs(limit))  # a negative tolerance is relative
    return bool(((abs(a - b) <= limit) | (a == b) | (np.isnan(a) & np.isnan(b))).all())


@builtin("assert", returns="", effects=True, outputs=0)
def assert_(observed: Value, *others: Value) -> None:
    if others and not (kind_of(observed) == "b" and isinstance(others[0], str)):
        if not _agree(observed, others[0], others[1] if len(others) > 1 else None):
            raise Error("ASSERT errors for:  assert (cond, expected, tol)")
    elif kind_of(observed) not in "biufc" or is_empty(observed) or not floating(observed).all():
        raise Error(*(_message("error", others[0], others[1:]) if others else ("assert (cond) failed", "")))
