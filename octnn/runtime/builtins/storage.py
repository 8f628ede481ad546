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
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.registry import BUILTINS, builtin
from octnn.runtime.templates import formatted, unescaped
from octnn.runtime.values import EMPTY, Value, floating, is_empty, matrix, text, value, whole, wholes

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
_NUMBER = re.compile(rf"\s*([-+]?{UNSIGNED})")


def _words(name: str, words: tuple[Value, ...], known: set[str]) -> tuple[set[str], list[str]]:
    """The options, and the other words, of which the first is the file."""
    options = {word for word in map(text, words) if word.startswith("-")}
    others = [word for word in words if word not in options]
    if options - known:
        raise Unsupported(f"{name} with the option {min(options - known)}")
    if not others:
        raise Error(f"Invalid call to {name}")
    return options, others


def _chosen(variables: dict[str, Value], patterns: list[str]) -> dict[str, Value]:
    return {
        n: x for n, x in variables.items() if any(fnmatch.fnmatchcase(n, each) for each in patterns or ["*"])
    }


@builtin(bare=True)
def load(first: Value, *words: Value) -> Value:
    _, (name, *patterns) = _words("load", (first, *words), _FORMATS | {"-ascii"})
    path = next(
        (each for each in map(os.path.expanduser, (name, name + ".mat")) if os.path.isfile(each)), None
    )
    if path is None:
        raise Error(f"load: unable to find file {name}")
    try:
        content = files.load(path)
    except InputError as error:
        raise Error(f"load: {error}") from None
    return _chosen(content, patterns) if isinstance(content, dict) else value(content)


@builtin(outputs=0, bare=True)
def save(first: Value, /, *words: Value, **variables: Value) -> None:
    """But for -ascii it writes a MAT-file, which Octave's `load` tells by its content."""
    options, (path, *patterns) = _words("save", (first, *words), _FORMATS | {"-ascii", "-double"})
    chosen = {name: value(x) for name, x in _chosen(variables, patterns).items()}
    if "-ascii" not in options:
        files.save(path, **chosen)
        return
    template = " %.16e" if "-double" in options else " %.8e"
    lines = [formatted("save", template, (row,)) + "\n" for x in chosen.values() for row in floating(x)]
    files.write_atomically(path, "".join(lines).encode())


@builtin(fresh=True)
def dlmread(path: Value, separator: Value = "", top: Value = 0, left: Value = 0) -> Value:
    """Unlike `load`, it reads whatever is no number as 0."""
    if not os.path.isfile(text(path)):
        raise Error(f"dlmread: unable to open file '{path}'")
    if isinstance(top, str):
        raise Unsupported("dlmread with a spreadsheet range or an option")
    top, left, *ends = wholes(top) if matrix(top).size == 4 else (whole(top), whole(left))
    lines = [line for line in fileread(path).removeprefix("\ufeff").splitlines()[top:] if line.strip()]
    marks = "" if is_empty(separator) else unescaped(separator)
    marks = marks or "".join(re.findall("[,:;]", "".join(lines[:1]))[:1])
    rows = [
        re.split(f"[{re.escape(marks)}]", line.rstrip().removesuffix(marks)) if marks else line.split()
        for line in lines
    ]
    table = np.zeros((len(rows), max(map(len, rows), default=0)))
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = [to_float(match[1]) if match else 0 for match in map(_NUMBER.match, row)]
    table = table[: ends[0] - top + 1, left : ends[1] + 1] if ends else table[:, left:]
    return table if table.size else EMPTY


@builtin(fresh=True)
def csvread(path: Value, top: Value = 0, left: Value = 0) -> Value:
    return dlmread(path, ",", top, left)


@builtin(outputs=0)
def dlmwrite(path: Value, x: Value, *options: Value) -> None:
    separators = [each for each in options if not (isinstance(each, str) and each == "-append")]
    if len(separators) > 1 or any(re.match("-?[a-z]{2}", text(each), re.IGNORECASE) for each in separators):
        raise Unsupported("dlmwrite with options other than a separator and '-append'")
    joint = unescaped(separators[0] if separators else ",")
    lines = [
        joint.join(formatted("dlmwrite", "%.16g", (n,)) for n in row) + "\n" for row in floating(x).tolist()
    ]
    if len(separators) < len(options):
        with open(text(path), "ab") as file:
            file.write("".join(lines).encode())
    else:
        files.write_atomically(text(path), "".join(lines).encode())


@builtin(outputs=0)
def csvwrite(path: Value, x: Value) -> None:
    dlmwrite(path, x)


@builtin()
def exist(name: Value, kind: Value = "any") -> int:
    """For all but variables, which only the caller can see."""
    if kind not in ("any", "file", "dir", "builtin", "var"):
        raise Error("exist: unrecognized type argument")
    if kind in ("any", "file", "dir") and os.path.isdir(text(name)):
        return 7
    if kind in ("any", "file") and any(os.path.isfile(name + ending) for ending in ("", ".m", ".py")):
        return 2
    return 5 * (kind in ("any", "builtin") and (name in BUILTINS or name == "OCTAVE_VERSION"))


@builtin()
def isfile(path: Value) -> bool:
    return os.path.isfile(text(path))


@builtin()
def isfolder(path: Value) -> bool:
    return os.path.isdir(text(path))


@builtin()
def pwd() -> str:
    return str(Path.cwd())


@builtin()
def filesep() -> str:
    return os.sep


@builtin()
def fullfile(*parts: Value) -> str:
    return re.sub(
        f"{re.escape(os.sep)}+",
        lambda _: os.sep,
        os.sep.join(text(part) for part in parts if not is_empty(part)),
    )


@builtin(outputs=3)
def fileparts(path: Value) -> tuple[str, str, str]:
    folder, name = os.path.split(text(path))
    stem, dot, ending = name.rpartition(".")
    return (folder, stem, dot + ending) if dot else (folder, name, "")
