"""`octnn.Octave`: call real Octave from Python."""

import builtins
import dis
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import FrameType
from typing import Any, Self

from octnn.bridge.failures import OctaveError, octave_error
from octnn.bridge.locate import find_octave
from octnn.bridge.opaque import with_opaque
from octnn.bridge.process import OctaveProcess
from octnn.errors import InputError

_CODE = "*.m", "private/*.m", "[@+]*/**/*.m"
_FROM_SIGNATURE = -1


@dataclass(frozen=True)
class Run:
    variables: dict[str, Any]
    printed: str


@dataclass(frozen=True)
class Reply:
    outputs: list[Any]
    printed: str
    added_folders: list[Path]


class Octave:
    """A session of real Octave. `octave.f(x)` calls `f`.

    The first folder is Octave's working folder (by default Python's), and the others are on its path.
    `timeout` is the most seconds that one call may take. After a timeout, a crash or Ctrl-C, the next call
    gets a new Octave.
    """

    def __init__(self, *folders: str | PathLike[str], timeout: float | None = None) -> None:
        self.folders = [Path(folder).resolve() for folder in folders]
        for folder in self.folders:
            if not folder.is_dir():
                raise InputError("not a folder", folder)
        self.timeout = timeout
        self.installation = find_octave()
        self._process = OctaveProcess(self.installation)
        self._added_folders: list[Path] = []
        self._code_stamp: object = None
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        self._process.stop()

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)

        def function(*arguments: Any, nout: int | None = None) -> Any:
            return self._call(name, arguments, nout, sys._getframe(1))

        return function

    def call(self, function: str | PathLike[str], *arguments: Any, nout: int | None = None) -> Any:
        """Call a function by its name, or by the path of its `.m` file.

        A user's function gives all the outputs of its signature, as a tuple where it has several. One of
        Octave's own gives one. `nout`, or unpacking as in `U, S, V = octave.svd(A)`, asks for another count.
        """
        return self._call(function, arguments, nout, sys._getframe(1))

    def run(self, code: str, /, **variables: Any) -> Run:
        """Run statements in a new workspace that holds `variables`."""
        for name in variables:
            _check_name(name)
        reply = self._in_own_folders("__octnn_run__", (code, variables), 1, [])
        return Run(reply.outputs[0], reply.printed)

    def request(
        self,
        name: str,
        arguments: Sequence[Any],
        nout: int,
        folders: list[Path],
        timeout: float | None,
        answers_prompts: bool = False,
    ) -> Reply:
        """One call that sees these folders alone, and leaves nothing on the path. The engines' way in."""
        from octnn.files.values import as_argument

        request = {
            "name": name,
            "arguments": tuple(map(as_argument, arguments)),
            "nout": float(nout),
            "folder": str(folders[0]),
            "path": tuple(map(str, reversed(folders[1:]))),
            "answers_prompts": answers_prompts,
        }
        with self._lock:
            if self._closed:
                raise OctaveError("this Octave session is closed")
            if not self._process.stop.alive:
                self._process = OctaveProcess(self.installation)
            # Octave misses an edit made within a second, and keeps a function from a folder that it has left.
            stamp = _code_stamp(folders)
            request["fresh"], self._code_stamp = stamp != self._code_stamp, None
            reply = self._process.exchange(request, timeout)
            self._code_stamp = stamp
        if isinstance(reply["failure"], dict):
            raise octave_error(reply["failure"], folders, name)
        added = [Path(folder) for folder in reply["added"].flat]
        return Reply(
            [with_opaque(output) for output in reply["outputs"].flat],
            reply["printed"],
            [each for each in added if each not in folders],
        )

    def _call(
        self, function: str | PathLike[str], arguments: Sequence[Any], nout: int | None, caller: FrameType
    ) -> Any:
        name, first = str(function), []
        if name.endswith(".m"):
            path = Path(name).resolve()
            if not path.is_file():
                raise InputError("no such file", name)
            name, first = path.stem, [path.parent]
        for part in name.split("."):
            _check_name(part)
        if nout is None:
            nout = _unpacked_count(caller, name) or self._usual_count(name, first)
        reply = self._in_own_folders(name, arguments, nout, first)
        sys.stdout.write(reply.printed.encode(errors="replace").decode())
        return tuple(reply.outputs) if len(reply.outputs) > 1 else next(iter(reply.outputs), None)

    def _search_path(self, first: list[Path]) -> list[Path]:
        return list(dict.fromkeys([*first, *(self.folders or [Path.cwd()]), *self._added_folders]))

    def _usual_count(self, name: str, first: list[Path]) -> int:
        from octnn.files.source import read_source
        from octnn.syntax import signature

        for folder in self._search_path(first):
            if (file := folder / f"{name}.m").is_file():
                return _FROM_SIGNATURE if signature(read_source(file)) else 0
        return 1

    def _in_own_folders(self, name: str, arguments: Sequence[Any], nout: int, first: list[Path]) -> Reply:
        reply = self.request(name, arguments, nout, self._search_path(first), self.timeout)
        self._added_folders = reply.added_folders + self._added_folders
        return reply


def _check_name(name: str) -> None:
    from octnn.files.values import NAME

    if not NAME.fullmatch(name):
        raise InputError(f"{name!r} is not a name in Octave")


def _code_stamp(folders: list[Path]) -> object:
    files = (
        file for folder in folders for pattern in _CODE for file in folder.glob(pattern) if file.is_file()
    )
    return folders, {(file, (status := file.stat()).st_mtime_ns, status.st_size) for file in files}


def _unpacked_count(caller: FrameType, name: str) -> int | None:
    """The n of `a1, ..., an = call`, where Python would silently split one matrix into its rows."""
    instructions = list(dis.get_instructions(caller.f_code))
    done = [each for each in instructions if each.offset <= caller.f_lasti]
    unpacking = next(iter(instructions[len(done) :]), None)
    if not (unpacking and unpacking.opname.startswith("UNPACK_")):
        return None
    # In `a, b = list(map(octave.max, rows))`, what is unpacked is not this call's result.
    callee = [
        each.argval
        for each in done
        if _start_of(each) == _start_of(done[-1]) and isinstance(each.argval, str)
    ]
    if callee and callee[-1] in vars(builtins) and callee[-1] != name:
        return None
    if unpacking.opname == "UNPACK_EX":
        raise InputError("with a starred target, say how many outputs you want: nout=...")
    return unpacking.arg


def _start_of(instruction: dis.Instruction) -> object:
    return instruction.positions and (instruction.positions.lineno, instruction.positions.col_offset)
