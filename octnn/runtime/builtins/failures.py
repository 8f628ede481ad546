"""`error`, `warning` and `assert`."""

import re

import numpy as np

from octnn.files.values import struct_value
from octnn.runtime.builtins.predicates import are_equal
from octnn.runtime.classes import class_name
from octnn.runtime.errors import LAST, WARNINGS, Error, Unsupported, warn
from octnn.runtime.indexing import fields
from octnn.runtime.registry import builtin
from octnn.runtime.templates import formatted
from octnn.runtime.values import Value, field_names, floating, is_empty, kind_of, matrix, shape_of, text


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


_STATES = ("on", "off", "error")
_MODES = {"backtrace": "on", "debug": "off", "quiet": "off", "verbose": "off"}  # They change no message here.


def _states(identifier: str) -> Value:
    if identifier != "all":
        state = _MODES.get(identifier) or WARNINGS.get(identifier, WARNINGS["all"])
        return {"identifier": identifier, "state": state}
    return struct_value({"identifier": list(WARNINGS), "state": list(WARNINGS.values())}, (1, len(WARNINGS)))


def _switch(identifier: str, state: str) -> None:
    if identifier == "all":
        if state == "error":
            raise Error('warning: cannot specify "all" warning ID')
        WARNINGS.clear()
    table = _MODES if identifier in _MODES else WARNINGS
    table[identifier] = state
    if identifier != "all" and table is WARNINGS and state == WARNINGS["all"]:
        del WARNINGS[identifier]


@builtin(returns="struct row", effects=True)
def warning(first: Value = "query", *others: Value, nargout: int = 0) -> Value:
    """A port restores what it has set with 'local' itself."""
    if kind_of(first) == "V":
        pairs = dict(zip(fields(first, "identifier"), fields(first, "state"), strict=True))
        before = _states(next(iter(pairs)) if len(pairs) == 1 else "all")
        for identifier in sorted(pairs, key=lambda each: each != "all"):
            _switch(identifier, pairs[identifier])
        return before if nargout else ()
    state = text(first).lower()
    if state not in (*_STATES, "query"):
        warn(*_message("warning", first, others))
        return ()
    identifier = text(others[0]) if others and others != ("local",) else "all"
    identifier = {"all": "all", "last": LAST["warning"][1]}.get(identifier.lower(), identifier)
    before = _states(identifier)
    if state != "query":
        _switch(identifier, state)
    elif not nargout:
        raise Unsupported("printing the state of the warnings")
    return before if nargout else ()


def _last(name: str, kind: str) -> None:
    @builtin(name, returns="char row; char row", effects=True, outputs=2)
    def last(message: Value = None, identifier: Value = "", *, nargout: int = 1) -> Value:
        before = LAST[kind]
        if message is not None:
            LAST[kind] = text(message), text(identifier)
        return before if nargout or message is None else ()


_last("lasterr", "error")
_last("lastwarn", "warning")


@builtin(returns="", effects=True, outputs=0)
def print_usage(name: Value = "this function") -> None:
    raise Error(f"Invalid call to {text(name)}", "Octave:invalid-fun-call")


def _agree(observed: Value, expected: Value, tolerance: Value) -> bool:
    kind = kind_of(expected)
    if shape_of(observed) != shape_of(expected):
        return False
    if kind in "OV" and kind_of(observed) == kind:
        a, b = matrix(observed), matrix(expected)
        if set(field_names(a)) != set(field_names(b)):
            return False
        pairs = (
            [(a[name], b[name]) for name in field_names(b)]
            if kind == "V"
            else zip(a.flat, b.flat, strict=True)
        )
        return all(_agree(p, q, 0 if tolerance is None else tolerance) for p, q in pairs)  # of any class
    if tolerance is None or kind in "UOV@":
        return class_name(observed) == class_name(expected) and are_equal(observed, expected, equal_nan=True)
    if kind_of(observed) in "OV@" or not matrix(tolerance).any():
        return are_equal(observed, expected, equal_nan=True)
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
