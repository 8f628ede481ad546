"""Edits to a scratch copy of Octave code, through which its calls and values can be watched."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from octnn.syntax import SourceError, nodes, parse
from octnn.syntax.lexer import Lexer, Token
from octnn.translate.project.tree import qualified_name

# The functions whose right answer is not unique, each with its hook in octave/bridge.
FREE_CHOICES = {
    "svd": "signs",
    "eig": "signs",
    "fminunc": "end_point",
    "fmincg": "end_point",
    "fminsearch": "end_point",
}
_ORIGINAL = "__octnn_original_"
_OCTAVES_OWN = {
    "svd": '@(varargin) builtin ("svd", varargin{:})',
    "eig": '@(varargin) builtin ("eig", varargin{:})',
    "fminunc": '__octnn_state__ ("fminunc")',
    "fminsearch": '__octnn_state__ ("fminsearch")',
}
_STATEMENT_ENDS = {";", ",", "newline", "trailing", "eof", "end", "else", "elseif"}


def install(folder: Path, name: str, hook: str, file: Path | None = None, label: str = "") -> None:
    """Send the calls of a function, made from `folder`, through `__octnn_hook_HOOK__`."""
    wrapper = folder / f"{name}.m"
    if (file := file or wrapper).exists():
        (copy := folder / f"{_ORIGINAL}{name}.m").write_bytes(file.read_bytes())
        original = f"@{qualified_name(copy)}"
    elif not (original := _OCTAVES_OWN.get(name, "")):
        return
    elif (
        name == "svd"
    ):  # Octave picks its own for a double before it looks on the path, so the calls are renamed.
        wrapper = folder / "__octnn_svd.m"
        for caller in folder.glob("*.m"):
            caller.write_bytes(re.sub(rb"(?<![\w.])svd(?= *\()", wrapper.stem.encode(), caller.read_bytes()))
    wrapper.write_text(
        f"function varargout = {wrapper.stem} (varargin)\n"
        f'  varargout = __octnn_hook_{hook}__ ("{label or name}", {original}, varargin, nargout);\n'
        "end\n"
    )


def unhooked(file: Path) -> Path:
    return file.with_name(file.name.removeprefix(_ORIGINAL))


def note_assignments(file: Path, text: str) -> None:
    """Write `text` to the file with a call of `__octnn_note__` after each assignment, on the same line."""
    try:
        statements = list(nodes.walk(parse(text)))
    except SourceError:
        return
    tokens = list(Lexer(text).tokens())
    places = [(token.line, token.column) for token in tokens]
    insertions = []
    for statement in statements:
        if isinstance(statement, nodes.Assign | nodes.MultiAssign):
            end = _end_of_statement(tokens, bisect_left(places, (statement.line, statement.column)))
            notes = (f'; __octnn_note__ ({statement.line}, "{name}", {name})' for name in assigned(statement))
            insertions.append((end.line - 1, end.column - 1, "".join(notes) + " "))
    lines = text.split("\n")
    for row, column, insertion in sorted(insertions, reverse=True):
        lines[row] = lines[row][:column] + insertion + lines[row][column:]
    file.write_text("\n".join(lines), encoding="utf-8")


def _end_of_statement(tokens: list[Token], start: int) -> Token:
    depth = 0
    for index in range(start, len(tokens)):
        kind = tokens[index].kind
        depth += (kind in ("(", "[", "{")) - (kind in (")", "]", "}"))
        if depth == 0 and kind in _STATEMENT_ENDS:
            return tokens[index]
    return tokens[-1]


def assigned(statement: nodes.Assign | nodes.MultiAssign) -> Iterator[str]:
    for target in [statement.target] if isinstance(statement, nodes.Assign) else statement.targets:
        while hasattr(target, "base"):
            target = target.base
        if isinstance(target, nodes.Name):
            yield target.name
