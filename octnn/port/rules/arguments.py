"""What the translator knows of a call's arguments, in the form that the runtime's checks and plans read."""

import re
from typing import Any

import numpy as np

from octnn.port.code import Code
from octnn.port.kinds import Form, Kind
from octnn.port.sizes import Size
from octnn.runtime.forms import Unknown

_RANKS = {Form.SCALAR: 0, Form.COLUMN: 1, Form.ROW: 1, Form.MATRIX: 2}
_NUMERAL = re.compile(r"-?[\d.]+(e[-+]?\d+)?")
_BUILTIN_CALL = re.compile(r"rt\.(\w+)\(\)")


def _constant(code: Code) -> Any:
    """The value of a number, or a vector of numbers, that is written out in the call."""
    numerals = [each.text for each in code.parts or [code]]
    if all(map(_NUMERAL.fullmatch, numerals)):
        return np.array([[float(each) for each in numerals]])
    return np.zeros((0, 0)) if code.type.plain and code.type.count == Size.of(0) else None


def seen(code: Code, through_variables: bool = True) -> Any:
    """A constant text as it is, and anything else as an `Unknown`."""
    type = code.type
    is_text = type.kind is Kind.TEXT
    if is_text and type.literal is not None and (through_variables or not code.text.isidentifier()):
        return type.literal
    if called := _BUILTIN_CALL.fullmatch(code.text):
        return Unknown(code, name=called[1])
    kind = "number" if type.numeric else "text" if is_text else "any"
    return Unknown(code, kind, _RANKS.get(type.form), _constant(code))
