"""Data files and paths."""

import fnmatch
import os
import re
from pathlib import Path

import numpy as np

from octnn import files
from octnn.errors import InputError
from octnn.runtime.builtins.numerals import UNSIGNED, to_float
from octnn.runtime.builtins.streams import fileread
from octnn.runtime.errors import BadInput, Error
from octnn.runtime.forms import known_words, only_options
from octnn.runtime.registry import BUILTINS, builtin
from octnn.runtime.templates import formatted, unescaped
from octnn.runtime.values import (
    EMPTY,
    Value,
    floating,
    is_empty,
    matrix,
    number,
    shape_of,
    text,
    value,
    whole,
    wholes,
)

_FORMATS = {
    "-text",
    "-binary",
    "-mat",
    "-mat-binary",
    "-v6",
    "-v7",
    "-V6",
    "-V7",
    "-6",
    "-7",
    "-mat7-binary",
    "-z",
    "-zip",
}
_LOAD_OPTIONS = only_options(*_FORMATS, "-ascii", prefix="-")
_SAVE_OPTIONS = only_options(*_FORMATS, "-ascii", "-double", prefix="-")
_CORNERS = re.compile(r"([A-Z]+)(\d+)(?::|\.\.)([A-Z]+)(\d+)")
_WRITING = {"delimiter": ",", "roffset": 0, "coffset": 0, "newline": "\n", "precision": 16, "append": "off"}
_NUMBER = re.compile(rf"\s*([-+]?{UNSIGNED})")


def _words(name: str, words: tuple[Value, ...]) -> tuple[set[str], list[str]]:
    """The options, and the other words, of which the first is the file."""
    options = {word for word in map(text, words) if word.startswith("-")}
    others = [word for word in words if word not in options]
    if not others:
        raise Error(f"Invalid call to {name}")
    return options, others


def _chosen(variables: dict[str, Value], patterns: list[str]) -> dict[str, Value]:
    return {
        n: x for n, x in variables.items() if any(fnmatch.fnmatchcase(n, each) for each in patterns or ["*"])
    }


@builtin(returns="any", effects=True, bare=True, check=_LOAD_OPTIONS)
def load(first: Value, *words: Value) -> Value:
    _LOAD_OPTIONS("load", (first, *words), 1)
    _, (name, *patterns) = _words("load", (first, *words))
    path = next(
        (each for each in map(os.path.expanduser, (name, name + ".mat")) if os.path.isfile(each)), None
    )
    if path is None:
        raise BadInput(f"load: unable to find file {name}")
    try:
        content = files.load(path, *patterns)
    except InputError as error:
        raise BadInput(f"load: {error}") from None
    return content if isinstance(content, dict) else value(content)


@builtin(returns="", effects=True, outputs=0, bare=True, check=_SAVE_OPTIONS)
def save(first: Value, /, *words: Value, **variables: Value) -> None:
    """But for -ascii it writes a MAT-file, which Octave's `load` tells by its content."""
    _SAVE_OPTIONS("save", (first, *words), 0)
    options, (path, *patterns) = _words("save", (first, *words))
    chosen = {name: value(x) for name, x in _chosen(variables, patterns).items()}
    if "-ascii" not in options:
        files.save(path, **chosen)
        return
    template = " %.16e" if "-double" in options else " %.8e"
    lines = [formatted("save", template, (row,)) + "\n" for x in chosen.values() for row in floating(x)]
    files.write_atomically(path, "".join(lines).encode())


def _corners(top: Value = 0, left: Value = 0) -> list[int]:
    """The first row and column to read, from 0, and the last where a range gives them."""
    if not isinstance(top, str):
        return wholes(top) if matrix(top).size == 4 else [whole(top), whole(left)]
    if not (match := _CORNERS.fullmatch(top.upper())):
        raise Error("dlmread: error parsing RANGE")
    first, last = (sum(26**k * (ord(each) - 64) for k, each in enumerate(match[n][::-1])) for n in (1, 3))
    return [int(match[2]) - 1, first - 1, int(match[4]) - 1, last - 1]


@builtin(returns="number matrix", effects=True, fresh=True)
def dlmread(path: Value, *options: Value) -> Value:
    """Unlike `load`, it reads whatever is no number as 0, or as the "emptyvalue"."""
    if not os.path.isfile(text(path)):
        raise Error(f"dlmread: unable to open file '{path}'")
    fill = 0.0
    if known_words(options[-2:-1]) == ["emptyvalue"]:
        options, fill = options[:-2], number(options[-1])
    separator, (top, left, *ends) = options[0] if options else "", _corners(*options[1:])
    lines = [line for line in fileread(path).removeprefix("\ufeff").splitlines()[top:] if line.strip()]
    marks = "" if is_empty(separator) else unescaped(separator)
    marks = marks or "".join(re.findall("[,:;]", "".join(lines[:1]))[:1])
    rows = [
        re.split(f"[{re.escape(marks)}]", line.rstrip().removesuffix(marks)) if marks else line.split()
        for line in lines
    ]
    table = np.full((len(rows), max(map(len, rows), default=0)), fill)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = [to_float(match[1]) if match else fill for match in map(_NUMBER.match, row)]
    table = table[: ends[0] - top + 1, left : ends[1] + 1] if ends else table[:, left:]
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
    rows = [[formatted("dlmwrite", template, (n,)) for n in row] for row in floating(x).tolist()]
    blank_rows = [[""] * shape_of(x)[1]] * whole(top)
    lines = [joint * whole(left) + joint.join(row) + newline for row in blank_rows + rows]
    if append == "on":
        with open(text(path), "ab") as file:
            file.write("".join(lines).encode())
    else:
        files.write_atomically(text(path), "".join(lines).encode())


@builtin(returns="", effects=True, outputs=0)
def csvwrite(path: Value, x: Value, *options: Value) -> None:
    dlmwrite(path, x, ",", *options)


@builtin(returns="whole scalar", effects=True)
def exist(name: Value, kind: Value = "any") -> int:
    """For all but variables, which only the caller can see."""
    if kind not in ("any", "file", "dir", "builtin", "var"):
        raise Error("exist: unrecognized type argument")
    if kind in ("any", "file", "dir") and os.path.isdir(text(name)):
        return 7
    if kind in ("any", "file") and any(os.path.isfile(name + ending) for ending in ("", ".m", ".py")):
        return 2
    return 5 * (kind in ("any", "builtin") and (name in BUILTINS or name == "OCTAVE_VERSION"))


@builtin(returns="bool scalar", effects=True)
def isfile(path: Value) -> bool:
    return os.path.isfile(text(path))


@builtin(returns="bool scalar", effects=True)
def isfolder(path: Value) -> bool:
    return os.path.isdir(text(path))


@builtin(returns="char row", effects=True)
def pwd() -> str:
    return str(Path.cwd())


@builtin(returns="char row")
def filesep() -> str:
    return os.sep


@builtin(returns="text array")
def fullfile(*parts: Value) -> str:
    return re.sub(
        f"{re.escape(os.sep)}+",
        lambda _: os.sep,
        os.sep.join(text(part) for part in parts if not is_empty(part)),
    )


@builtin(returns="char row; char row; char row", outputs=3)
def fileparts(path: Value) -> tuple[str, str, str]:
    folder, name = os.path.split(text(path))
    stem, dot, ending = name.rpartition(".")
    return (folder, stem, dot + ending) if dot else (folder, name, "")
