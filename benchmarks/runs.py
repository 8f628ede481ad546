"""Running a script in Octave, and its port in Python, each in a process of its own that times itself."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import BY_PROCESSOR, clock
from octnn.bridge.drawing import write_stand_ins
from octnn.bridge.locate import find_octave

# Both sides get the same seed, as the work that a script does may depend on its draws.
# The translator does not see this seed, so a script with none of its own is timed as users get it.
PYTHON = """
import runpy, sys, time, octnn.runtime
{prelude}
octnn.runtime.rand("state", 1)
octnn.runtime.randn("state", 1)
start = {clock}
runpy.run_path(sys.argv[1], run_name="__main__")
print(f"\\nseconds {{{clock} - start}}")
"""
NO_DRAWING = """
class Drawn:
    __iter__ = lambda self: iter(())
    def __getattr__(self, name):
        return object.__getattribute__(self, name) if name.startswith("_") else Nothing()
class Nothing:
    __call__ = lambda self, *arguments, **keywords: Drawn()
    __getattr__ = lambda self, name: self
    __iter__ = lambda self: iter(())
sys.modules["matplotlib"] = sys.modules["matplotlib.pyplot"] = octnn.runtime.plotting = Nothing()
"""
LIBRARIES = "import scipy.linalg, scipy.special, octnn.files.formats"
OCTAVE = """
builtin('rand', 'state', 1); builtin('randn', 'state', 1);
setenv('STARTED', sprintf('%f', {clock})); source('{script}');
printf('\\nseconds %f', {clock} - str2double(getenv('STARTED')))
"""
SLOWING_SETTINGS = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
SHORT = 3  # seconds; a script that takes Octave less is run three times


class Job(NamedTuple):
    words: list[object]
    folder: Path


class Run(NamedTuple):
    program: float  # seconds
    script: float
    printed: list[bytes]  # its lines: a sign that both sides did the same work


def write_quiet_functions(folder: Path) -> Path:
    """Octave's functions that draw or wait, as empty ones."""
    write_stand_ins(folder)
    (folder / "pause.m").write_text("function pause(varargin)\nend\n")
    return folder


def in_octave(script: Path, *path: Path, tree: Path | None = None) -> Job:
    """The folders of `tree` come last on the path."""
    setup = f"addpath(genpath('{tree}'), '-end');" if tree else ""
    code = setup + OCTAVE.format(script=script.name, clock="cputime" if BY_PROCESSOR else "time")
    folders = [word for each in path for word in ("-p", each)]
    return Job([find_octave().executable, "-qfH", *folders, "--eval", code], script.parent)


def in_python(port: Path, prelude: str = LIBRARIES + NO_DRAWING) -> Job:
    code = PYTHON.format(
        prelude=prelude, clock=f"time.{'process_time' if BY_PROCESSOR else 'perf_counter'}()"
    )
    return Job([sys.executable, "-c", code, port.name], port.parent)


def run(job: Job) -> Run:
    """A script that asks is told to quit."""
    # As after an installation, Python keeps what it has compiled; and it buffers its output.
    environment = {name: text for name, text in os.environ.items() if name not in SLOWING_SETTINGS}
    environment |= {**find_octave().environment, "MPLBACKEND": "Agg"}
    words, start = list(map(str, job.words)), clock()
    done = subprocess.run(
        words, cwd=job.folder, env=environment, input=b"q\n" * 9, capture_output=True, check=True
    )
    seconds = clock() - start
    printed, _, inner = done.stdout.rpartition(b"\nseconds ")
    return Run(seconds, float(inner), list(filter(None, printed.splitlines())))


def best_runs(*jobs: Job) -> list[Run]:
    """The jobs take turns, and all run equally often."""
    rounds = [[run(job) for job in jobs]]
    rounds += [[run(job) for job in jobs] for _ in range(2 * (rounds[0][0].program < SHORT))]
    return [Run(*map(min, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


def require_alike(script: Path, theirs: Run, ours: Run) -> None:
    lines, own = len(theirs.printed), len(ours.printed)
    if abs(own - lines) > lines / 20:
        raise RuntimeError(f"{script.name} prints {lines} lines, but its port {own}")
