"""What the translator knows of a call's arguments, in the form that the runtime's checks and plans read."""

from typing import Any

import numpy as np

from octnn.runtime.forms import Unknown
from octnn.translate.builtins.ranges import parts_of
from octnn.translate.terms import Term
from octnn.translate.types.values import COLUMN, MATRIX, ROW, SCALAR, Text

_RANKS = {SCALAR: 0, COLUMN: 1, ROW: 1, MATRIX: 2}


def _is_numeral(term: Term) -> bool:
    if term.template == "-$0":
        return _is_numeral(term.operands[0])
    return not term.operands and term.template[:1].isdigit() and term.array.constant is not None


def _constant(term: Term) -> Any:
    """The value of a number, or a vector of numbers, that is written out in the call."""
    parts = parts_of(term) or (term,)
    if all(map(_is_numeral, parts)):
        return np.array([[float(each.array.span.low) for each in parts]])
    return np.zeros((0, 0)) if term.array.is_brackets else None


def seen(term: Term, through_variables: bool = True) -> Any:
    """A constant text as it is, and anything else as an `Unknown`."""
    is_text, type = isinstance(term.type, Text), term.array
    if term.literal is not None and (through_variables or not (term.is_name or term.operands)):
        return term.literal
    if called := term.made_by("builtin"):
        return Unknown(term, name=called[0])
    kind = "number" if type.real else "text" if is_text else "any"
    return Unknown(term, kind, _RANKS.get(type.layout) if type.real else None, _constant(term))
