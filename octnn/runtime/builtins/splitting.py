"""Splitting, joining and searching text."""

import re

import numpy as np

from octnn.runtime.builtins.predicates import is_cell_of_text
from octnn.runtime.builtins.strings import SPACES, over_cells, spaces_in
from octnn.runtime.control import truth
from octnn.runtime.errors import Error
from octnn.runtime.forms import known_words, lacks
from octnn.runtime.registry import builtin
from octnn.runtime.templates import as_bytes, unescaped
from octnn.runtime.values import (
    EMPTY,
    EMPTY_ROW,
    Array,
    Value,
    cell_array,
    is_cell,
    is_empty,
    is_text,
    shape_of,
    text,
    text_rows,
    value,
    vector,
)


@builtin(returns="text array; text array", outputs=2, bare=True)
def strtok(x: Value, delimiters: Value = None, *, nargout: int = 1) -> Value:
    if is_cell(x):
        pairs = [strtok(item, delimiters, nargout=2) for item in vector(x)]
        tokens, rests = (cell_array([pair[k] for pair in pairs], shape_of(x)) for k in (0, 1))
        return (tokens, rests) if nargout > 1 else tokens
    if not is_empty(x) and shape_of(x)[0] > 1:
        raise Error("strtok: STR cannot be a 2-D character array")
    line = seen = text(x)
    if delimiters is None and not line.isascii():
        seen = "".join(" " if space else "x" for space in spaces_in(line))
    marks = re.escape(SPACES if delimiters is None else text(delimiters))
    match = re.match(f"[{marks}]*([^{marks}]*)" if marks else "(?s)(.*)", seen)
    assert match is not None
    token = line[slice(*match.span(1))] or (EMPTY_ROW if line else "")
    return (token, line[match.end() :]) if nargout > 1 else token


def _has_other_setting(_x: Value, *options: Value) -> bool:
    return any(name.lower() != "collapsedelimiters" for name in known_words(options[len(options) % 2 :: 2]))


@builtin(
    returns="cellstr array", check=lacks("with a setting other than CollapseDelimiters", _has_other_setting)
)
def strsplit(x: Value, *options: Value) -> Array:
    delimiters, options = (options[0], options[1:]) if len(options) % 2 else (" ", options)
    collapse = truth(options[-1]) if options else True
    choices = sorted(map(unescaped, text_rows(delimiters)), key=len, reverse=True)
    return cell_array([*re.split(f"(?:{'|'.join(map(re.escape, choices))}){'+' * collapse}", text(x))])


@builtin(returns="cellstr array")
def ostrsplit(x: Value, separators: Value, strip_empty: Value = False) -> Array:
    parts = re.split(f"[{re.escape(text(separators))}]", text(x))
    return (
        cell_array([part or EMPTY_ROW for part in parts if part or not truth(strip_empty)])
        if x
        else np.empty((0, 0), object)
    )


@builtin(returns="char row")
def strjoin(cells: Value, delimiter: Value = " ") -> str:
    if not is_cell_of_text(cells):
        raise Error("strjoin: CSTR must be a cell array of strings")
    if is_cell(delimiter):
        joints = [*text_rows(delimiter), ""]
        return "".join(part + joint for part, joint in zip(text_rows(cells), joints, strict=True))
    return unescaped(text(delimiter)).join(text_rows(cells))


def _occurrences(line: str, pattern: str) -> list[int]:
    """Where the pattern starts, overlaps included."""
    return [match.start() for match in re.finditer(f"(?={re.escape(pattern)})", line)] if pattern else []


@builtin(returns="any", fresh=True)
def strfind(x: Value, pattern: Value) -> Value:
    if is_cell(x):
        return over_cells(strfind, x, pattern)
    if not is_text(x) or not is_text(pattern):
        raise Error("strfind: STR and PATTERN must be strings")
    starts = _occurrences(as_bytes(text(x)), as_bytes(text(pattern)))
    return np.array([starts], float) + 1 if starts else EMPTY


@builtin(returns="whole matrix", fresh=True)
def strmatch(start: Value, texts: Value, option: Value = "") -> Value:
    """The places of the texts that begin with `start`. Trailing blanks do not count."""
    [wanted] = (each.rstrip(" \0") for each in text_rows(start))
    is_exact = option == "exact" or not wanted
    found = [
        place
        for place, each in enumerate(text_rows(texts), 1)
        if each.startswith(wanted) and not (is_exact and each[len(wanted) :].strip(" \0"))
    ]
    return np.array(found, float) if found else EMPTY


@builtin(returns="text array")
def strrep(x: Value, old: Value, new: Value) -> Value:
    if is_cell(x):
        return over_cells(strrep, x, old, new)
    if not all(isinstance(each, str) for each in map(value, (x, old, new))):
        raise Error("strrep: STR, PTN, and REP arguments must be strings or cell arrays of strings")
    parts, done = [], 0
    for start in _occurrences(x, old):
        parts += [x[done:start], new]
        done = start + len(old)
    return "".join([*parts, x[done:]]) if parts else x


def _place(name: str, attribute: str, default: str) -> None:
    @builtin(name, returns="whole array", fresh=True, attribute=attribute)
    def place(x: Value, pattern: Value, which: Value = default) -> int:
        starts = _occurrences(as_bytes(text(x)), as_bytes(text(pattern))) or [-1]
        return {"first": starts[0], "last": starts[-1]}[which] + 1


_place("index", "index_in_text", "first")
_place("rindex", "rindex", "last")


@builtin(returns="char row")
def validatestring(x: Value, choices: Value) -> str:
    fitting = sorted(
        (each for each in text_rows(choices) if each.lower().startswith(text(x).lower())), key=len
    )
    if not fitting or not all(each.lower().startswith(fitting[0].lower()) for each in fitting):
        raise Error(f"validatestring: '{x}' does not match exactly one valid string")
    return fitting[0]
