"""What ported code raises, and how it warns."""

import sys
from typing import Any

import numpy as np

from octnn.errors import OctnnError


class Error(OctnnError):
    """Raised where Octave raises."""

    def __init__(self, message: str, identifier: str = "") -> None:
        super().__init__(message)
        self.message, self.identifier = message, identifier


class BadInput(Error, SystemExit):
    """If no ported `catch` takes it, the program ends as Octave does: with the message and status 1."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.code = f"error: {message}"


class EndOfInput(BadInput):
    def __init__(self) -> None:
        super().__init__("input: reading user-input failed!")
        self.code = "The script stopped here: it asks for input, and there is no more."


class Unsupported(OctnnError):
    """Octave has a result here that the runtime cannot give. A ported `catch` does not swallow it."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is not supported by octnn.runtime")


LAST = {"error": ("", ""), "warning": ("", "")}  # message and identifier
WARNINGS = {"all": "on"}  # by identifier: on, off or error


def dimensions(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape))


def nonconformant(operation: str, left: tuple[int, ...], right: tuple[int, ...]) -> Error:
    sizes = f"op1 is {dimensions(left)}, op2 is {dimensions(right)}"
    return Error(f"{operation}: nonconformant arguments ({sizes})", "Octave:nonconformant-args")


def mismatch(axis: int, left: tuple[int, ...], right: tuple[int, ...]) -> Error:
    """Of the parts of a concatenation."""
    if axis > 1:
        return Error("cat: dimension mismatch")
    way = ("vertical", "horizontal")[axis]
    return Error(f"{way} dimensions mismatch ({dimensions(left)} vs {dimensions(right)})")


def warn(message: str, identifier: str = "") -> None:
    state = WARNINGS.get(identifier, WARNINGS["all"])
    if state == "error":
        raise Error(message, identifier)
    if state == "on":
        LAST["warning"] = message, identifier
        print(f"warning: {message}", file=sys.stderr)


def caught(exception: Exception) -> dict[str, Any]:
    """The `err` of `catch err`."""

    if isinstance(exception, Unsupported):
        raise exception
    message, identifier = LAST["error"] = str(exception), getattr(exception, "identifier", "")
    return {"message": message, "identifier": identifier, "stack": np.zeros((0, 0))}
