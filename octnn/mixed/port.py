"""A user's Python function, run in this process on Octave's values."""

import io
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from octnn.bridge.callbacks import oriented, outputs_of
from octnn.bridge.crossing import Handle
from octnn.bridge.opaque import replacing_opaque
from octnn.bridge.unpacking import unpacked_count
from octnn.compare.python.calling import Calling
from octnn.compare.python.program import Program
from octnn.errors import InputError


class _Attended(Program):
    """Loaded as `compare` loads it, but with this process's own input, output and random numbers."""

    def __init__(self, file: Path, text: str, root: Path, is_script: bool = False) -> None:
        self.file, self.text, self.is_script = file, text, is_script
        self.failure, self._skipped = None, {}


def load_functions(file: Path, text: str, names: Sequence[str]) -> dict[str, Callable[..., Any]]:
    """Import a file, or take a notebook's definitions."""
    with chdir("."):
        program = _Attended.from_file(file, text, tuple(names), file.parent)
    if failure := program.failure:
        raise InputError(failure.message, failure.file, failure.line)
    return dict(zip(names, program.functions, strict=True))


class _Tee(io.TextIOBase):
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.parts: list[str] = []

    def write(self, text: str) -> int:
        self.parts.append(text)
        return self.stream.write(text)

    def flush(self) -> None:
        self.stream.flush()


class Port:
    """`printed` is what its last call printed. `seconds` leaves out the handles that it called."""

    def __init__(self, functions: list[Callable[..., Any]]) -> None:
        self.functions = functions
        self.calls, self.seconds, self.printed = 0, 0.0, ""
        self._reordered: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self.handle_outputs = 1  # how many a handle gives, where the line does not unpack them

    def call(self, calling: Calling, arguments: tuple[Any, ...], nargout: int, several: bool) -> list[Any]:
        """Its outputs in the value model. Where the twin has `several`, a list may hold them."""
        vectors = [each for each in arguments if isinstance(each, np.ndarray)]
        callable_arguments = replacing_opaque(arguments, lambda each: self._callable(each, calling, vectors))
        passed = calling.arguments(self._in_row_order(callable_arguments))
        self.calls += 1
        started, tee = time.perf_counter(), _Tee(sys.stdout)
        try:
            with redirect_stdout(tee):
                values = self._outputs(passed, nargout, several)
        finally:
            self.seconds += time.perf_counter() - started
            self.printed = "".join(tee.parts)
        read = calling.outputs([None if callable(each) else each for each in values], arguments)
        return [
            given if callable(given) else oriented(each.ravel(), arguments) if _is_flat(given, each) else each
            for given, each in zip(values, read, strict=True)
        ]

    def _in_row_order(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """Python gets copies in NumPy's order. A large array that comes again is reordered only once."""
        kept = [each for each in arguments if isinstance(each, np.ndarray) and not each.flags.writeable]
        self._reordered = {
            id(each): self._reordered.get(id(each)) or (each, np.ascontiguousarray(each)) for each in kept
        }
        return tuple(self._reordered.get(id(each), (each, each))[1] for each in arguments)

    def _outputs(self, passed: list[Any], nargout: int, several: bool) -> list[Any]:
        if len(self.functions) > 1:
            return [function(*passed) for function in self.functions[: max(nargout, 1)]]
        return outputs_of(self.functions[0], passed, nargout, (tuple, list) if several else ())

    def _callable(self, handle: Any, calling: Calling, vectors: list[np.ndarray]) -> Any:
        """A handle that takes and gives vectors as the function itself does."""
        if not isinstance(handle, Handle):
            return handle

        def call(*given: Any, nargout: int | None = None) -> Any:
            count = (
                (unpacked_count(sys._getframe(1), "") or self.handle_outputs) if nargout is None else nargout
            )
            asked = given if calling.only_columns_flat else [oriented(each, vectors) for each in given]
            started = time.perf_counter()
            try:
                answer = handle(*asked, nout=count)
            finally:
                self.seconds -= time.perf_counter() - started
            return tuple(map(calling.given, answer)) if count > 1 else calling.given(answer)

        call.__name__ = handle.description.removeprefix("function handle ")
        return call


def _is_flat(given: Any, read: Any) -> bool:
    return isinstance(given, np.ndarray) and given.ndim == 1 and np.shape(read) == (given.size, 1)
