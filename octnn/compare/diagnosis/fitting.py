"""A ported expression, in a form that fits into code written by hand."""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from octnn.compare.diagnosis.porting import Port
from octnn.compare.diagnosis.traces import mark_of
from octnn.compare.python.calling import from_python

_AS_A_ROW = re.compile(r"(?<=[\w)\]])\[None, :\](?=[,)])")
_KEEPS_2D = re.compile(r"\n(\w+) = np\.atleast_2d\(\1\)$", re.MULTILINE)
_NUMERIC = np.ndarray | np.generic | int | float


def value_of(port: Port, variables: dict[str, Any]) -> Any:
    """On the values that the variables had in the run. None if that fails."""
    namespace = {"np": np, **variables}
    with suppress(Exception), np.errstate(all="ignore"):
        exec("\n".join(port.imports), namespace)
        return eval(port.expression or "None", namespace)
    return None


def forms_for(port: Port, variables: dict[str, Any], own: Any, is_whole_line: bool) -> list[str]:
    """What may stand for the user's value `own`: 1-D or a column, and an integer, maybe from 0."""
    expression, value = _plainest(port, variables)
    if not (isinstance(value, _NUMERIC) and isinstance(own, _NUMERIC)):
        return [expression]
    kind, own_kind = np.asarray(value).dtype.kind, np.asarray(own).dtype.kind
    if (kind == "b") != (own_kind == "b") and not is_whole_line:
        return []  # Any number passes for a test that happens to be true.
    is_atom = isinstance(ast.parse(f"({expression})", mode="eval").body, ast.Call | ast.Name | ast.Subscript)
    atom = expression if is_atom else f"({expression})"
    forms = [expression]
    if np.ndim(value) == 2 and 1 in np.shape(value) and np.ndim(own) == 1:
        forms.insert(0, atom := f"{atom}.ravel()")
    elif np.ndim(value) == 1 and np.shape(own) == (np.size(value), 1):
        forms.append(atom := f"{atom}[:, None]")
    if own_kind == "i" and kind in "if" and np.all(value == np.round(np.asarray(value))):
        whole = atom if kind == "i" else f"{atom}.astype(int)" if np.ndim(value) else f"int({expression})"
        forms += [whole, f"{whole} - 1"]
    return forms


def statements_for(port: Port, own: dict[str, Any]) -> list[str]:
    """What may stand for the user's assignment of these values, the plainest first."""
    plain = _KEEPS_2D.sub("", port.code)
    vectors = [name for name, value in own.items() if isinstance(value, np.ndarray) and value.ndim == 1]
    flattened = "\n".join([plain, *(f"{name} = {name}.ravel()" for name in vectors)])
    return list(dict.fromkeys([plain, flattened, port.code]))


def _plainest(port: Port, variables: dict[str, Any]) -> tuple[str, Any]:
    """The expression and its value, without the care for orientation that changes nothing here."""
    expression, value = port.expression or "None", value_of(port, variables)
    bare = expression
    match ast.parse(f"({expression})", mode="eval").body:
        case ast.Call(ast.Attribute(attr="atleast_2d"), [inner]):
            bare = ast.get_source_segment(f"({expression})", inner) or expression
    for plainer in _AS_A_ROW.sub("", bare), bare:
        other = value if plainer == expression else value_of(replace(port, expression=plainer), variables)
        if (mark := mark_of(from_python(other))) and mark == mark_of(from_python(value)):
            return plainer, other
    return expression, value
