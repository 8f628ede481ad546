"""What a port made with `--through-octave` imports: `octave.glpk(c, A, b, nargout=2)` runs in real Octave.

It takes and gives the runtime's values, and raises the runtime's errors. Octave starts at the first call.
"""

import keyword
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from octnn.bridge.callbacks import Callback, writable
from octnn.bridge.crossing import Handle
from octnn.bridge.failures import OctaveError
from octnn.bridge.opaque import Opaque, with_parts
from octnn.bridge.session import Octave
from octnn.errors import OctnnError
from octnn.runtime import values
from octnn.runtime.calling import outputs_of
from octnn.runtime.errors import Error, Unsupported


class NoResultError(Unsupported):
    """Octave could not be asked. That is no error of the program's, so a ported `catch` lets it pass."""

    def __init__(self, cause: str) -> None:
        OctnnError.__init__(self, cause)


class _Functions:
    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("__"):
            raise AttributeError(name)
        name = name[:-1] if keyword.iskeyword(name.removesuffix("_")) and name.endswith("_") else name
        return _function(name, name)


octave = _Functions()


@cache
def _session(process: int) -> Octave:
    """A forked process must not share its parent's."""
    return Octave()


def _function(callee: str | Handle, text: str) -> Callable[..., Any]:
    def function(*arguments: Any, nargout: int = 1) -> Any:
        outputs = _call(callee, text, arguments, nargout)
        return tuple(outputs) if nargout > 1 else next(iter(outputs), None)

    function.__name__ = text
    vars(function)["in_octave"] = callee
    return function


def _call(callee: str | Handle, text: str, arguments: tuple[Any, ...], nargout: int) -> list[Any]:
    job = callee, tuple(map(_to_octave, arguments)), nargout
    try:
        reply = _session(os.getpid()).request(
            "__octnn_outputs__", job, 1, [Path.cwd()], None, is_live=True, prints=True
        )
    except OctnnError as error:
        if isinstance(error.__cause__, Unsupported):
            raise error.__cause__ from None
        if isinstance(error, OctaveError) and error.kind == "raised":
            raise Error(error.cause, error.identifier) from error.__cause__
        raise NoResultError(f"{text} has to run in Octave: {error}") from None
    return [_to_runtime(each) for each in reply.outputs[0].flat]


def _to_octave(value: Any) -> Any:
    if isinstance(in_octave := getattr(value, "in_octave", None), Handle):
        return in_octave
    if callable(value):

        def call(arguments: tuple[Any, ...], nargout: int) -> list[Any]:
            outputs = outputs_of(value, tuple(_to_runtime(writable(each)) for each in arguments), nargout)
            return [_to_octave(each) for each in outputs[: max(nargout, 1)]]

        vars(call)["in_python"] = value
        return Callback(call)
    if isinstance(value, dict):
        return {name: _to_octave(part) for name, part in value.items()}
    if values.is_diagonal(value):
        return values.filled(value)
    return with_parts(values.value(value), _to_octave)


def _to_runtime(value: Any) -> Any:
    if isinstance(value, Handle):
        return _function(value, value.description.removeprefix("function handle "))
    if isinstance(value, Opaque):
        raise Unsupported(f"a {value.description} from Octave")
    if isinstance(value, Callback):
        return vars(value.function)["in_python"]
    if isinstance(value, dict):
        return {name: _to_runtime(part) for name, part in value.items()}
    return values.value(with_parts(value, _to_runtime))
