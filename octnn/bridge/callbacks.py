"""How Octave's calls reach a Python callable, and how its results and exceptions go back."""

import inspect
import sysconfig
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from octnn.bridge.failures import OctaveError
from octnn.bridge.opaque import with_parts
from octnn.errors import InputError

_LIBRARIES = (str(Path(__file__).parent.parent), *map(sysconfig.get_path, ["stdlib", "purelib", "platlib"]))


@dataclass(frozen=True)
class Callback:
    """A function with no conventions: it takes the arguments as they are and `nargout`, and gives a list.

    Large arrays among the arguments are read-only.
    """

    function: Callable[[tuple[Any, ...], int], Sequence[Any]]


def as_callback(function: Callable[..., Any] | Callback) -> Callback:
    """A user's callable takes vectors as 1-D arrays, and gives several outputs as a tuple."""
    if isinstance(function, Callback):
        return function

    def call(arguments: tuple[Any, ...], nargout: int) -> list[Any]:
        passed = [each.ravel() if _is_vector(each) else each for each in map(writable, arguments)]
        return [oriented(each, arguments) for each in outputs_of(function, passed, nargout)]

    return Callback(call)


def outputs_of(
    function: Callable[..., Any], arguments: Sequence[Any], nargout: int, packs: Any = (tuple,)
) -> list[Any]:
    """As many outputs as Octave asks for, several in one of the `packs`. A keyword-only `nargout` is told."""
    wants_count = "nargout" in (getattr(inspect.unwrap(function), "__kwdefaults__", None) or ())
    result: Any = function(*arguments, nargout=nargout) if wants_count else function(*arguments)
    outputs = [*result] if isinstance(result, packs) else [] if result is None else [result]
    if len(outputs) < nargout:
        name = getattr(function, "__name__", "the Python function")
        gave = f"{len(outputs)} (several go in a tuple)" if outputs else "None"
        raise InputError(
            f"Octave asks {name} for {nargout} output{'s' * (nargout > 1)}, and it returns {gave}"
        )
    return outputs[: max(nargout, 1)]


def oriented(output: Any, arguments: Sequence[Any]) -> Any:
    """A 1-D result lies as the first vector argument of its length does, and otherwise is a column."""
    if isinstance(output, list) and all(isinstance(each, int | float | np.number) for each in output):
        output = np.array(output) if output else output
    if not (isinstance(output, np.ndarray) and output.ndim == 1):
        return output
    shapes = (each.shape for each in arguments if _is_vector(each) and each.size == output.size)
    return output.reshape(next(shapes, (output.size, 1)))


def writable(value: Any) -> Any:
    """`value`, with a copy of each read-only array in it."""
    if isinstance(value, dict):
        return {name: writable(part) for name, part in value.items()}
    if isinstance(value, np.ndarray) and not (value.flags.writeable or value.dtype.hasobject):
        return value.copy(order="K")
    return with_parts(value, writable)


def describe_exception(exception: Exception) -> tuple[str, str]:
    """The identifier and the message of the Octave error that stands for it, with the user's line."""
    frames = traceback.walk_tb(exception.__traceback__)
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    own = [f" ({file}:{line})" for file, line in places if not file.startswith(_LIBRARIES)]
    name = type(exception).__name__
    identifier = getattr(exception, "identifier", "")
    identifier = identifier if isinstance(identifier, str) and ":" in identifier else f"Python:{name}"
    text = str(exception) if isinstance(exception, OctaveError | InputError) else f"{name}: {exception}"
    return identifier, text.removesuffix(": ").strip() + "".join(own[-1:])


def _is_vector(value: Any) -> bool:
    is_numeric = isinstance(value, np.ndarray) and value.dtype.kind in "biufc"
    return is_numeric and value.ndim == 2 and 1 in value.shape
