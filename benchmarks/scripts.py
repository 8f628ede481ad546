"""How fast whole ported scripts run beside Octave, which never draws."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.exercise_folders import exercises, ported_scripts
from benchmarks.timing import Ratio, combined
from octnn.bridge.drawing import write_stand_ins
from octnn.bridge.locate import find_octave

# Both sides get the same seed, as the work that a script does may depend on its draws.
# The translator does not see this seed, so a script with none of its own is timed as users get it.
PYTHON = """
import runpy, sys, time, octnn.runtime
{}
octnn.runtime.rand("state", 1)
start = time.perf_counter()
runpy.run_path(sys.argv[1], run_name="__main__")
print(f"\\nseconds {{time.perf_counter() - start}}")
"""
NO_DRAWING = """
class Nothing:
    __call__ = __getattr__ = lambda self, *arguments, **keywords: self
    __iter__ = lambda self: iter(())
sys.modules["matplotlib"] = sys.modules["matplotlib.pyplot"] = octnn.runtime.plotting = Nothing()
"""
LIBRARIES = "import scipy.linalg, scipy.special, octnn.files.formats"
OCTAVE = """
rand('state', 1); setenv('STARTED', sprintf('%f', time)); source('{}');
printf('\\nseconds %f', time - str2double(getenv('STARTED')))
"""
SLOWING_SETTINGS = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
SHORT = 3  # seconds; a script that takes Octave less is run three times


class Run(NamedTuple):
    program: float  # seconds
    script: float
    lines: int  # that it prints: a sign that both sides did the same work


def run(words: list[object], folder: Path) -> Run:
    """A script that asks is told to quit."""
    # As after an installation, Python keeps what it has compiled; and it buffers its output.
    environment = {name: text for name, text in os.environ.items() if name not in SLOWING_SETTINGS}
    start = time.perf_counter()
    done = subprocess.run(
        list(map(str, words)), cwd=folder, env=environment, input=b"q\n" * 9, capture_output=True, check=True
    )
    seconds = time.perf_counter() - start
    printed, _, inner = done.stdout.rpartition(b"\nseconds ")
    return Run(seconds, float(inner), len(list(filter(None, printed.splitlines()))))


def best_runs(jobs: list[tuple[list[object], Path]]) -> list[Run]:
    """The jobs take turns, and all run equally often."""
    rounds = [[run(*job) for job in jobs]]
    rounds += [[run(*job) for job in jobs] for _ in range(2 * (rounds[0][0].program < SHORT))]
    return [Run(*map(min, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


def script_times(script: Path, stand_ins: Path) -> list[Ratio]:
    """Alone; as a program; as a program that draws. Octave's drawing functions are empty stand-ins."""
    octave = [find_octave().executable, "-qfH", "-p", stand_ins, "--eval", OCTAVE.format(script.name)]
    ports = [
        ([sys.executable, "-c", PYTHON.format(prelude), f"{script.stem}.py"], script.parent / "py")
        for prelude in (LIBRARIES + NO_DRAWING, NO_DRAWING, "")
    ]
    try:
        theirs, alone, started, drawing = best_runs([(octave, script.parent), *ports])
    except subprocess.CalledProcessError as error:
        if error.cmd[0] == sys.executable:
            raise
        print(f"{script.name} is left out, as Octave cannot run it", file=sys.stderr)
        return []
    if abs(alone.lines - theirs.lines) > theirs.lines / 20:
        raise RuntimeError(f"{script.name} prints {theirs.lines} lines, but its port {alone.lines}")
    return [
        Ratio(f"`{script.name}`, without start-up or drawing", alone.script, "Octave", theirs.script, 1.0),
        Ratio(script.name, started.program, "Octave", theirs.program),
        Ratio(script.name, drawing.program, "Octave", theirs.program),
    ]


def measure() -> Iterator[Ratio]:
    os.environ.update(find_octave().environment, MPLBACKEND="Agg")
    timed = []
    with tempfile.TemporaryDirectory() as name:
        stand_ins = Path(name) / "stand-ins"
        write_stand_ins(stand_ins)
        (stand_ins / "pause.m").write_text("function pause(varargin)\nend\n")
        for folder in exercises(Path(name)):
            for script in ported_scripts(folder):
                if ratios := script_times(script, stand_ins):
                    timed.append(ratios)
                    yield ratios[0]
    alone, started, drawing = zip(*timed, strict=True)
    yield combined(f"all {len(alone)} scripts, without start-up or drawing", alone, 2.0)
    yield combined("the same, geometric mean", alone, None, geometric_mean)
    yield combined("all as whole programs; neither side draws", started, 2.0)
    yield combined("all as whole programs; the ports draw and save figures, Octave does not", drawing, None)
