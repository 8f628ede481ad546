"""Tables of numbers with a separator: `dlmread`, `dlmwrite` and their CSV forms."""

import os
import re

import numpy as np

from octnn import files
from octnn.files.values import encode_text
from octnn.runtime.builtins.numerals import UNSIGNED, to_float
from octnn.runtime.builtins.streams import append_to, fileread, open_file, readable
from octnn.runtime.errors import Error
from octnn.runtime.forms import known_words
from octnn.runtime.registry import builtin
from octnn.runtime.subscripts import folded
from octnn.runtime.templates import formatted, from_bytes, unescaped
from octnn.runtime.values import (
    EMPTY,
    Value,
    is_empty,
    is_text,
    matrix,
    number,
    numeric,
    shape_of,
    text,
    whole,
    wholes,
)

_CORNERS = re.compile(r"([A-Z]+)(\d+)(?::|\.\.)([A-Z]+)(\d+)")
_WRITING = {"delimiter": ",", "roffset": 0, "coffset": 0, "newline": "\n", "precision": 16, "append": "off"}
_FIELD = re.compile(rf"\s*([-+]?) *({UNSIGNED})(?:([ijIJ])|\s*([-+]?) *({UNSIGNED}))?")


def _corners(top: Value = 0, left: Value = 0) -> list[int]:
    """The first row and column to read, from 0, and the last where a range gives them."""
    if not isinstance(top, str):
        if matrix(top).size == 4:
            return wholes(np.minimum(numeric(top), 2**52))
        return [whole(top), whole(left)]
    if not (match := _CORNERS.fullmatch(top.upper())):
        raise Error("dlmread: error parsing RANGE")
    first, last = (sum(26**k * (ord(each) - 64) for k, each in enumerate(match[n][::-1])) for n in (1, 3))
    return [int(match[2]) - 1, first - 1, int(match[4]) - 1, last - 1]


def _number(field: str, fill: float) -> complex:
    """A second number in a field is the imaginary part, with or without its `i`."""
    if not (match := _FIELD.match(field)):
        return fill
    first = to_float(match[1] + match[2])
    if match[3]:
        return complex(0, first)
    return complex(first, to_float(match[4] + match[5])) if match[5] else first


def _rows(lines: list[str], separator: Value) -> list[list[str]]:
    marks = "" if is_empty(separator) else unescaped(separator)
    if not marks:
        marks = "".join(re.findall("[,:; \t]", "".join(lines[:1]).strip())[:1]).strip()
    if not marks:
        return [re.split("[ \t]+", line.strip()) for line in lines]
    pattern = re.compile(f"[{re.escape(marks)}]")
    rows = [pattern.split(line.removesuffix("\r")) for line in lines]
    return [row if row[-1] else row[:-1] for row in rows]


@builtin(returns="number matrix", effects=True, fresh=True)
def dlmread(file: Value, *options: Value) -> Value:
    """Unlike `load`, it reads whatever is no number as 0, or as the "emptyvalue"."""
    if is_text(file) and not os.path.isfile(os.path.expanduser(text(file))):
        raise Error(f"dlmread: unable to open file '{file}'")
    content = fileread(file) if is_text(file) else from_bytes(readable("dlmread", file).read())
    fill = 0.0
    if known_words(options[-2:-1]) == ["emptyvalue"]:
        options, fill = options[:-2], number(options[-1])
    top, left, *ends = _corners(*options[1:])
    lines = [line for line in content.removeprefix("\ufeff").split("\n")[top:] if line.strip()]
    rows = _rows(lines[: ends[0] - top + 1] if ends else lines, options[0] if options else "")
    try:
        table = np.array(rows, float)
    except ValueError:
        table = np.full((len(rows), max(map(len, rows))), fill, complex)
        for place, row in zip(table, rows, strict=True):
            place[: len(row)] = [_number(field, fill) for field in row]
    table = table[..., left : ends[1] + 1 if ends else None]
    return table if table.size else EMPTY


@builtin(returns="number matrix", effects=True, fresh=True)
def csvread(path: Value, *options: Value) -> Value:
    return dlmread(path, ",", *options)


def _writing(options: tuple[Value, ...]) -> dict[str, Value]:
    """`dlmwrite`'s settings. The first three may be given by their places."""
    settings, places, rest = dict(_WRITING), list(_WRITING)[:3], iter(options)
    for option in rest:
        name = option.lower() if isinstance(option, str) else ""
        if name == "-append":
            settings["append"] = "on"
        elif name in settings:
            settings[name] = next(rest, None)
        elif places:
            settings[places.pop(0)] = option
        else:
            raise Error("Invalid call to dlmwrite")
    return settings


@builtin(returns="", effects=True, outputs=0)
def dlmwrite(path: Value, x: Value, *options: Value) -> None:
    joint, top, left, newline, precision, append = _writing(options).values()
    joint = unescaped(joint)
    newline = {"unix": "\n", "pc": "\r\n", "mac": "\r"}.get(newline.lower(), unescaped(newline))
    template = precision if isinstance(precision, str) else f"%.{whole(precision)}g"
    a = numeric(x).reshape(folded(shape_of(x), 2), order="F")
    if is_text(x):
        template = "%c"
    elif a.dtype.kind == "c":
        template = f"{template}{template.replace('%', '%+', 1)}i"
    parts = np.stack([a.real, a.imag][: 1 + (a.dtype.kind == "c")], -1)
    rows = [[formatted("dlmwrite", template, tuple(n)) for n in row] for row in parts.tolist()]
    blank_rows = [[""] * shape_of(x)[1]] * whole(top)
    lines = [joint * whole(left) + joint.join(row) + newline for row in blank_rows + rows]
    content = encode_text("".join(lines))
    if not is_text(path):
        open_file("dlmwrite", path).write(content)
    else:
        (append_to if append == "on" else files.write_atomically)(os.path.expanduser(text(path)), content)


@builtin(returns="", effects=True, outputs=0)
def csvwrite(path: Value, x: Value, *options: Value) -> None:
    dlmwrite(path, x, ",", *options)
