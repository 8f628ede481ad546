"""Letting a command clean up when it is told to end."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_ENDING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_CLEANUP_SECONDS = 5


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """SIGTERM and its like act as Ctrl-C does, and then give the shell's exit code for that signal."""
    received: list[tuple[int, float]] = []

    def interrupt(number: int, frame: object) -> None:
        # `timeout` sends its signal twice, and the second must not cut the cleanup short.
        if not received or time.monotonic() > received[-1][1] + _CLEANUP_SECONDS:
            received.append((number, time.monotonic()))
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in _ENDING if is_main and signal.getsignal(each) == signal.SIG_DFL]  # Not nohup's.
    for each in taken:
        signal.signal(each, interrupt)
    try:
        yield
    finally:
        if received:
            sys.exit(128 + received[0][0])
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
