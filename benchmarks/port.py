"""Translating, and how fast the ports run beside Octave.

By default the code is the scripts in `course/` with octnn's reference solutions. OCTNN_COURSE names a folder
of solved exercises to use in their place: it holds ex1.m to ex8.m, with their data, anywhere below it.
That takes over eight minutes, as ex6 is slow. Octave draws in no row; each says what else is left out.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.timing import OCTNN, Ratio, best_seconds
from octnn.bridge.drawing import write_stand_ins
from octnn.bridge.locate import find_octave
from octnn.compare.octave_side import OctaveFunction, record_calls
from octnn.compare.python_side import PythonFunction
from octnn.compare.workbench import SCRIPT_SECONDS, Workbench
from octnn.course import FUNCTIONS
from octnn.locations import OCTAVE_FOLDER
from octnn.port import port

# Both sides get the same seed, as the work that a script does may depend on its draws.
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
LIBRARIES = "import numpy.random, scipy.linalg, scipy.optimize, octnn.files.formats, octnn.lecture.optimisers"
OCTAVE = """
rand('state', 1); setenv('STARTED', sprintf('%f', time)); source('{}');
printf('\\nseconds %f', time - str2double(getenv('STARTED')))
"""
SLOWING_SETTINGS = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
STATEMENTS = """  % step {0}
  h{0} = X * theta - y;
  if sum(h{0} .^ 2) > {0}
    theta = theta - X' * h{0} / size(X, 1);
  end
"""


def exercises(scratch: Path) -> Iterator[Path]:
    """A copy of each exercise's folder."""
    course = os.environ.get("OCTNN_COURSE")
    for script in sorted(Path(course or Path(__file__).with_name("course")).rglob("ex[1-8].m")):
        folder = scratch / script.stem
        if not folder.exists():
            shutil.copytree(script.parent if course else OCTAVE_FOLDER / "exercises" / script.stem, folder)
            shutil.copyfile(script, folder / script.name)
            if not course and script.stem == "ex4":
                shutil.copy(OCTAVE_FOLDER / "exercises" / "ex2" / "sigmoid.m", folder)
            yield folder


def translation(folder: Path, scratch: Path) -> Iterator[Ratio]:
    outs = (scratch / f"out{number}" for number in count())

    def job(source: Path) -> None:
        subprocess.run(
            [OCTNN, "port", source, "-o", next(outs), "--no-verify"], capture_output=True, check=False
        )

    [seconds] = best_seconds(lambda: job(folder), repeats=3)
    yield Ratio(f"`octnn port {folder.name} --no-verify`", seconds, "the limit", 1.0, 1.0)
    files = [scratch / f"long{lines}.m" for lines in (1_000, 10_000)]
    for file in files:
        body = "".join(STATEMENTS.format(step) for step in range(int(file.stem[4:]) // 5))
        file.write_text(f"function theta = {file.stem}(X, y, theta)\n{body}end\n")
    short, long = best_seconds(
        *(lambda file=file: port(file, next(outs), verify=False) for file in files), repeats=2
    )
    yield Ratio("translating 10,000 lines", long, "10 times 1,000 lines", 10 * short, 0.8)


def function_times(folder: Path, scripts: list[Path]) -> Iterator[Ratio]:
    """Each graded function with its entry check, on the largest call that the scripts make."""
    graded = [folder / f"{each.name}.m" for each in FUNCTIONS if each.exercise == folder.name]
    graded = [file for file in graded if file.exists()]
    with Workbench(SCRIPT_SECONDS) as bench:
        recorded = [record_calls(bench, script, graded) for script in scripts]
        for file in graded:
            if cases := [case for calls in recorded if file.stem in calls for case in calls[file.stem].cases]:
                case = max(cases, key=lambda case: sum(getattr(each, "size", 1) for each in case.arguments))
                theirs = OctaveFunction(bench, file)
                sides = PythonFunction(bench, folder / "py" / f"{file.stem}.py"), theirs
                repeats = 20 if theirs.run([case], len(theirs.outputs))[0].seconds < 0.05 else 2
                runs = [side.run([case] * repeats, len(theirs.outputs)) for side in sides]
                if failure := runs[0][0].failure or runs[1][0].failure:
                    raise RuntimeError(str(failure))
                ours, octave = (min(outcome.seconds for outcome in run) for run in runs)
                yield Ratio(f"{folder.name} `{file.stem}`", ours, "Octave", octave, 0.8)


def run(words: list[object], folder: Path) -> tuple[float, float]:
    """The seconds of the whole program, and of the script in it. A script that asks is told to quit."""
    # As after an installation, Python keeps what it has compiled; and it buffers its output.
    environment = {name: text for name, text in os.environ.items() if name not in SLOWING_SETTINGS}
    start = time.perf_counter()
    done = subprocess.run(
        list(map(str, words)), cwd=folder, env=environment, input=b"q\n" * 9, capture_output=True, check=True
    )
    return time.perf_counter() - start, float(done.stdout.rpartition(b"\nseconds ")[2])


class ScriptTimes(NamedTuple):
    alone: Ratio
    started: Ratio
    drawing: Ratio


def script_times(script: Path, stand_ins: Path) -> ScriptTimes | None:
    """Octave never draws: its drawing functions are empty stand-ins."""
    octave = [find_octave().executable, "-qfH", "-p", stand_ins, "--eval", OCTAVE.format(script.name)]
    try:
        whole, alone = run(octave, script.parent)
    except subprocess.CalledProcessError:
        print(f"{script.name} is left out, as Octave cannot run it", file=sys.stderr)
        return None

    def ported(prelude: str) -> tuple[float, float]:
        return run([sys.executable, "-c", PYTHON.format(prelude), f"{script.stem}.py"], script.parent / "py")

    drawing, started, ours = ported("")[0], ported(NO_DRAWING)[0], ported(LIBRARIES + NO_DRAWING)[1]
    return ScriptTimes(
        Ratio(f"`{script.name}`, without start-up, imports or drawing", ours, "Octave", alone, 1.0),
        Ratio(script.name, started, "Octave", whole),
        Ratio(script.name, drawing, "Octave", whole),
    )


def total(job: str, ratios: Sequence[Ratio], goal: float | None, add: Callable[..., float] = sum) -> Ratio:
    ours, theirs = add(each.seconds for each in ratios), add(each.peer_seconds for each in ratios)
    return Ratio(job, ours, "Octave", theirs, goal)


def measure() -> Iterator[Ratio]:
    os.environ.update(find_octave().environment, MPLBACKEND="Agg")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        stand_ins, folders = scratch / "stand-ins", list(exercises(scratch))
        write_stand_ins(stand_ins)
        (stand_ins / "pause.m").write_text("function pause(varargin)\nend\n")
        yield from translation(max(folders, key=lambda folder: len(list(folder.glob("*.m")))), scratch)
        functions, scripts = [], []
        for folder in folders:
            results = port(folder, folder / "py", verify=False).results
            own = [each.source for each in results if each.output and re.fullmatch(r"ex\d\w*", each.name)]
            for each in results:
                if each.refusal:
                    print(f"{each.name} is left out: {each.refusal.cause}", file=sys.stderr)
            timed = {script: times for script in own if (times := script_times(script, stand_ins))}
            functions += function_times(folder, list(timed))
            scripts += timed.values()
    yield from functions
    yield total(f"{len(functions)} ported functions, geometric mean", functions, 2.0, geometric_mean)
    alone, started, drawing = zip(*scripts, strict=True)
    yield from alone
    yield total(f"all {len(alone)} scripts, without start-up, imports or drawing", alone, 2.0)
    yield total("the same as whole programs; neither side draws", started, 2.0)
    yield total("the same as whole programs; the ports draw and save figures, Octave does not", drawing, None)
