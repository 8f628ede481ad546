"""Octave's calls of Python against oct2py's calls of Octave, and what 100,000 of them leave behind."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator

import psutil

import octnn
from benchmarks.timing import Ratio

OCT2PY = """import time
import numpy as np
from oct2py import octave
for X in np.ones((1, 1)), np.ones((5000, 400)):
    times = []
    for _ in range(100):
        start = time.perf_counter()
        octave.rows(X)
        times.append(time.perf_counter() - start)
    print(min(times))
"""
ARGUMENTS = {
    "5000x400, unchanged": ("rand(5000, 400)", ""),
    "5000x400 with zeros, unchanged": ("round(rand(5000, 400))", ""),
    "5000x400, changed each time": ("rand(5000, 400)", "X(1) = k;"),
}
MANY = 100_000
MOST_GROWTH = 2**21  # bytes: 21 a call, which is less than any object takes


def measure() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as scratch:  # oct2py deletes ./octave-workspace
        small, large = map(
            float,
            subprocess.check_output(
                [sys.executable, "-c", OCT2PY], cwd=scratch, stderr=subprocess.DEVNULL
            ).split(),
        )
        with octnn.Octave(scratch) as octave:
            peer = "oct2py, one way"
            yield Ratio("Octave calls Python, 1x1", _best_seconds(octave, "1", "", 100), peer, small, 2)
            for label, (value, change) in ARGUMENTS.items():
                yield Ratio(f"the same, {label}", _best_seconds(octave, value, change, 100), peer, large)
            seconds, growth = _many_calls(octave)
            yield Ratio(f"mean of {MANY:,} calls, a tenth with handles ({growth})", seconds, peer, small)


def _best_seconds(octave: octnn.Octave, value: str, change: str, calls: int) -> float:
    code = f"X = {value}; for k = 1:{calls}, {change} tic; y = f(X); t(k) = toc; end; t = min(t); clear X"
    return octave.run(code, f=lambda X: 1).variables["t"]


def _many_calls(octave: octnn.Octave) -> tuple[float, str]:
    """Measured within one request, as its end might hide a leak."""
    me, folder, readings = psutil.Process(), octave.getenv("TMPDIR"), []

    def read() -> None:
        family = [me, *me.children(recursive=True)]
        files = sum(len(each.open_files()) for each in family) + len(os.listdir(folder))
        readings.append(
            (sum(each.memory_info().rss for each in family), files, len(family), threading.active_count())
        )

    loop = "for k = 1:{} / 10, [y, g] = f(k, @sin); for j = 1:9, y = f(k, j); end; end;"
    code = f"{loop.format(2000)} read(); tic; {loop.format(MANY)} t = toc; read();"
    seconds = octave.run(code, f=lambda k, handle: (k, lambda: k), read=read).variables["t"] / MANY
    memory, files, processes, threads = (after - before for before, after in zip(*readings, strict=True))
    growth = f"{memory / 2**20:+.1f} MiB, {files:+} files, {processes:+} processes, {threads:+} threads"
    if memory > MOST_GROWTH or files > 0 or processes > 0 or threads > 0:
        raise RuntimeError(f"{MANY:,} calls leak: {growth}")
    return seconds, growth
