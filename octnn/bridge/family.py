"""Ending a process that octnn started, with all that it started in turn."""

import contextlib

import psutil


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
