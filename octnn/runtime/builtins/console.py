"""The terminal and the clock. Nothing waits for a key unless a person is there to press it."""

import sys
import time

import numpy as np

from octnn.runtime.builtins.display import write
from octnn.runtime.builtins.numerals import str2num
from octnn.runtime.errors import EndOfInput, Error
from octnn.runtime.registry import builtin
from octnn.runtime.templates import formatted
from octnn.runtime.values import Array, Value, number, text, vector

_settings = {"pause": "on"}
_started: list[float] = []


def _on_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


@builtin(outputs=0)
def pause(seconds: Value = None) -> None:
    if isinstance(seconds, str):
        _settings["pause"] = seconds
    elif _settings["pause"] == "on" and _on_terminal():
        sys.stdout.flush()
        if seconds is None or number(seconds) == np.inf:
            sys.stdin.readline()
        else:
            time.sleep(max(number(seconds), 0))


@builtin()
def input_(prompt: Value, form: Value = None) -> Value:
    write(formatted("input", text(prompt).replace("%", "%%"), ()))
    sys.stdout.flush()
    line = sys.stdin.readline()
    if not line:
        # Every further prompt would go unanswered too, so a loop that waits for "q" would never end.
        write("\n")
        raise EndOfInput
    return line.rstrip("\r\n") if form is not None else str2num(line)


@builtin("clc", "home", outputs=0)
def clc() -> None:
    if sys.stdout.isatty():
        write("\033[H\033[2J")


@builtin("more", "page_screen_output", "page_output_immediately", outputs=0)
def more(setting: Value = None) -> None:
    """There is no pager to set."""


@builtin()
def tic(*, nargout: int = 0) -> Value:
    if nargout:
        return np.uint64(time.time() * 1e6)
    _started[:] = [time.time()]
    return ()


@builtin()
def toc(start: Value = None, *, nargout: int = 1) -> Value:
    if start is None and not _started:
        raise Error("toc: function called before timer initialization with 'tic()'")
    elapsed = time.time() - (_started[0] if start is None else number(start) / 1e6)
    if nargout:
        return elapsed
    write(f"Elapsed time is {elapsed:g} seconds\n")
    return ()


@builtin("time")
def seconds_now() -> float:
    return time.time()


@builtin()
def cputime() -> float:
    return time.process_time()


@builtin()
def clock() -> Array:
    now = time.time()
    return np.array([time.localtime(now)[:6]]) + np.array([0, 0, 0, 0, 0, now % 1])


@builtin()
def etime(stop: Value, start: Value) -> float:
    def seconds(moment: Value) -> float:
        year, month, day, hour, minute, second = vector(moment).tolist()
        days = np.datetime64(f"{year:04.0f}-{month:02.0f}-{day:02.0f}").astype(int)
        return ((days * 24 + hour) * 60 + minute) * 60 + second

    return seconds(stop) - seconds(start)


@builtin("exit", "quit", outputs=0)
def exit_(status: Value = 0) -> None:
    sys.exit(int(number(status)))
