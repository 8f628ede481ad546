"""Ending a process that octnn started, with all that it started in turn."""

import contextlib
import time

import psutil

_PATIENCE_SECONDS = 5


def kill_family(pid: int) -> None:
    try:
        parent = psutil.Process(pid)
        parent.suspend()  # It must start nothing more.
        family = [*parent.children(recursive=True), parent]
    except psutil.Error:
        return
    for process in family:
        with contextlib.suppress(psutil.Error):
            process.kill()
    # Until they are gone they may still write, and on Windows they keep their files from being removed.
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while any(map(_is_running, family)) and time.monotonic() < deadline:
        time.sleep(0.002)


def _is_running(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
