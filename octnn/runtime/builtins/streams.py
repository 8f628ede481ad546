"""Open files, by number."""

import atexit
import itertools
import math
import os
import sys
from pathlib import Path

from octnn.runtime.builtins.display import displayed, write
from octnn.runtime.errors import Error
from octnn.runtime.forms import Unknown, known, lacks, only_options
from octnn.runtime.registry import builtin
from octnn.runtime.scanning import Scanner
from octnn.runtime.templates import as_bytes, formatted, from_bytes
from octnn.runtime.values import EMPTY_ROW, Value, is_text, text, whole


class _Reader:
    """A file's content, one code point to a byte."""

    def __init__(self, path: str) -> None:
        self.data, self.position = Path(path).read_bytes().decode("latin-1"), 0

    def line(self, limit: Value) -> str:
        stop = self.data.find("\n", self.position) + 1 or len(self.data)
        start, self.position = (
            self.position,
            stop if limit is None else min(stop, self.position + whole(limit)),
        )
        return from_bytes(self.data[start : self.position])

    def close(self) -> None:
        self.data = ""


_open: dict[int, Value] = {}


def _stream(name: str, fid: Value) -> Value:
    if whole(fid) not in _open:
        raise Error(f"{name}: invalid stream number = {whole(fid)}")
    return _open[whole(fid)]


def _is_stdin(fid: Value, *_others: Value) -> bool:
    return (isinstance(fid, Unknown) and fid.name == "stdin") or whole(known(fid)) == 0


def _way(mode: Value) -> str:
    return text(mode).replace("t", "").replace("b", "")


def _check_fscanf(name: str, arguments: tuple[Value, ...], nargout: int) -> None:
    _SCAN_OPTIONS(name, arguments, nargout)
    _FILES_ONLY(name, arguments, nargout)


_FILES_ONLY = lacks("on stdin", _is_stdin)
_SCAN_OPTIONS = only_options("C", after=2)
_ONE_WAY = lacks(
    "with a mode other than r, w or a", lambda _, mode="r": _way(known(mode)) not in ("r", "w", "a")
)


def _reader(name: str, fid: Value) -> _Reader:
    if not isinstance(stream := _stream(name, fid), _Reader):
        raise Error(f"{name}: invalid input stream")
    return stream


def _write(name: str, fid: Value, string: str) -> None:
    if whole(fid) in (1, 2):
        write(string, sys.stdout if fid == 1 else sys.stderr)
    elif not isinstance(stream := _stream(name, fid), _Reader):
        stream.write(as_bytes(string).encode("latin-1"))


for _number, _name in enumerate(("stdin", "stdout", "stderr")):
    builtin(_name, returns="whole scalar")((lambda fid: lambda: fid)(_number))


@builtin(returns="double scalar; char row", effects=True, outputs=2, check=_ONE_WAY)
def fopen(path: Value, mode: Value = "r") -> tuple[int, str]:
    way = _way(mode)
    fid, place = next(n for n in itertools.count(3) if n not in _open), os.path.expanduser(text(path))
    try:
        _open[fid] = _Reader(place) if way == "r" else open(place, way + "b")  # noqa: SIM115
    except OSError as error:
        return -1, error.strerror or ""
    return fid, ""


@builtin(returns="double scalar", effects=True)
def fclose(fid: Value) -> int:
    for each in list(_open) if isinstance(fid, str) and fid == "all" else [whole(fid)]:
        _stream("fclose", each).close()
        del _open[each]
    return 0


atexit.register(fclose, "all")


@builtin(returns="double scalar", effects=True)
def fflush(fid: Value) -> int:
    stream = {1: sys.stdout, 2: sys.stderr}.get(whole(fid)) or _stream("fflush", fid)
    if not isinstance(stream, _Reader):
        stream.flush()
    return 0


@builtin(returns="", effects=True, outputs=0, bare=True)
def fprintf(first: Value, *others: Value) -> None:
    if is_text(first):
        write(formatted("fprintf", first, others))
    elif others:
        _write("fprintf", first, formatted("fprintf", others[0], others[1:]))


@builtin(returns="", effects=True, outputs=0, bare=True)
def printf(template: Value, *arguments: Value) -> None:
    write(formatted("printf", template, arguments))


@builtin(returns="double scalar", effects=True)
def puts(string: Value) -> int:
    write(text(string))
    return 0


@builtin(returns="double scalar", effects=True)
def fputs(fid: Value, string: Value) -> int:
    _write("fputs", fid, text(string))
    return 0


@builtin(returns="", effects=True, outputs=0)
def fdisp(fid: Value, x: Value) -> None:
    _write("fdisp", fid, displayed(x))


@builtin(returns="any", effects=True, check=_FILES_ONLY)
def fgets(fid: Value, limit: Value = None) -> Value:
    return _reader("fgets", fid).line(limit) or -1


@builtin(returns="any", effects=True, check=_FILES_ONLY)
def fgetl(fid: Value, limit: Value = None) -> Value:
    line = _reader("fgetl", fid).line(limit)
    return line.removesuffix("\n").removesuffix("\r") if line else -1


@builtin(returns="any scalar", effects=True, check=_FILES_ONLY)
def feof(fid: Value) -> int:
    reader = _reader("feof", fid)
    return int(reader.position >= len(reader.data))


@builtin(returns="double scalar", effects=True, check=_FILES_ONLY)
def ftell(fid: Value) -> int:
    return _reader("ftell", fid).position


@builtin(returns="", effects=True, outputs=0, check=_FILES_ONLY)
def frewind(fid: Value) -> None:
    _reader("frewind", fid).position = 0


@builtin(returns="any", effects=True, outputs=None, check=_check_fscanf)
def fscanf(fid: Value, template: Value, size: Value = math.inf) -> Value:
    reader = _reader("fscanf", fid)
    scanner = Scanner(reader.data, reader.position, text(template))
    results = scanner.scan(size)
    reader.position = scanner.position
    return results


@builtin(returns="any", outputs=None, check=_SCAN_OPTIONS)
def sscanf(string: Value, template: Value, size: Value = math.inf) -> Value:
    return Scanner(as_bytes(text(string)), 0, text(template)).scan(size)


@builtin(returns="char row", effects=True)
def fileread(path: Value) -> str:
    try:
        return from_bytes(_Reader(text(path)).data) or EMPTY_ROW
    except OSError:
        raise Error(f"fileread: cannot open file {path}") from None


@builtin(returns="double scalar", effects=True, check=_FILES_ONLY)
def fseek(fid: Value, offset: Value, origin: Value = "bof") -> int:
    reader = _reader("fseek", fid)
    position = whole(offset) + {"bof": 0, "cof": reader.position, "eof": len(reader.data)}[text(origin)]
    if not 0 <= position <= len(reader.data):
        return -1
    reader.position = position
    return 0
