"""Octave's errors, with the file and line in the user's code."""

import re
from pathlib import Path
from typing import Any, Literal

from octnn.errors import OctnnError
from octnn.locations import OCTAVE_FOLDER

Kind = Literal["raised", "syntax", "timeout", "exit", "input"]

_KINDS: dict[str, Kind] = {"octnn:waits": "input", "octnn:exits": "exit"}
_PARSE_PLACE = re.compile(
    r"near line (\d+)(?:, column \d+)? (?:of|in) file '?(.+?\.m\b|.+?(?='?$))", re.MULTILINE
)
_UNSET_OUTPUT = re.compile(r"element number (\d+) undefined in return list")
_OLD_OPERATORS = {".**": ".^", "**": "^", ".+": "+", ".-": "-"}
_OLD_OPERATOR = re.compile(r"\.?\*\*|\.[+-]")
_OLD_SIZES = re.compile(r"\b(ones|zeros)\s*\(\s*size\s*\([^(),]*\)\s*,")


class OctaveError(OctnnError):
    """Octave code failed. `kind` says how; `file` and `line` say where, if that is known.

    `identifier` is that of Octave's error.
    """

    def __init__(self, cause: str, file: Path | None = None, line: int | None = None, kind: Kind = "raised"):
        super().__init__(cause, file, line)
        self.kind = kind
        self.identifier = ""


def octave_error(failure: dict[str, Any], folders: list[Path], called: str) -> OctaveError:
    """The error that `__octnn_failure__` described, placed in the innermost file below `folders`."""
    error = _in_users_code(failure, folders, called)
    error.identifier = str(failure["identifier"])
    return error


def _in_users_code(failure: dict[str, Any], folders: list[Path], called: str) -> OctaveError:
    message = str(failure["message"]).strip()
    kind = _KINDS.get(str(failure["identifier"]), "raised")
    if message.startswith(("parse error", "syntax error")) and (place := _PARSE_PLACE.search(message)):
        details = [part.strip() for part in message.splitlines()[1:] if part.strip(" ^")]
        cause = ": ".join(part.removeprefix(">>> ") for part in details) or "syntax error"
        return _placed(cause, Path(place[2]), int(place[1]), "syntax")
    if unset := _UNSET_OUTPUT.match(message):
        message = f"output {unset[1]} was never given a value ({message})"
    for file, line in zip(failure["files"].flat, failure["lines"].flat, strict=True):
        path = Path(str(file))
        is_helper = path.is_relative_to(OCTAVE_FOLDER / "bridge") or path.parent.name == "drawing"
        if not is_helper and any(map(path.is_relative_to, folders)):
            return _placed(message, path, int(line) if line > 0 else None, kind)
    files = (folder / f"{called}.m" for folder in folders)
    return OctaveError(message, next(filter(Path.is_file, files), None), kind=kind)


def _placed(cause: str, file: Path, line: int | None, kind: Kind) -> OctaveError:
    from octnn.files.source import read_source

    code = "".join(read_source(file).split("\n")[line - 1 : line]) if line and file.is_file() else ""
    cause = cause.rstrip(".") if "dimensions must be" in cause else cause
    remedy = "or set OCTAVE_EXECUTABLE to an Octave 7"
    if kind == "syntax" and (old := _OLD_OPERATOR.search(code)):
        cause += f". Octave 9 and later reject `{old[0]}`: write `{_OLD_OPERATORS[old[0]]}`, {remedy}"
    elif "dimensions must be" in cause and (sizes := _OLD_SIZES.search(code)):
        cause += f". Octave 8 and later reject `{sizes[1]}(size(x), n)`: write `size(x, 1)`, {remedy}"
    return OctaveError(cause, file, line, kind)
