"""Translating, and how fast the ports run beside Octave.

By default the code is the scripts in `course/` with octnn's reference solutions. OCTNN_COURSE names a folder
of solved exercises to use in their place: it holds ex1.m to ex8.m, with their data, anywhere below it.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from statistics import geometric_mean

from benchmarks.timing import OCTNN, Ratio, best_seconds
from octnn.bridge.drawing import write_stand_ins
from octnn.bridge.locate import find_octave
from octnn.compare.octave_side import OctaveFunction, record_calls
from octnn.compare.python_side import PythonFunction
from octnn.compare.workbench import SCRIPT_SECONDS, Workbench
from octnn.course import FUNCTIONS
from octnn.locations import OCTAVE_FOLDER
from octnn.port import port

# Runs a script with its libraries loaded and its drawing left out, and writes down how long that took.
PYTHON_ALONE = """
import runpy, sys, time, numpy, scipy.linalg, scipy.optimize, octnn.files.mat, octnn.lecture, octnn.runtime
class Nothing:
    __call__ = __getattr__ = lambda self, *arguments, **keywords: self
    __iter__ = lambda self: iter(())
sys.modules["matplotlib"] = sys.modules["matplotlib.pyplot"] = octnn.runtime.plotting = Nothing()
start = time.perf_counter()
runpy.run_path(sys.argv[1], run_name="__main__")
print(f"\\nseconds {time.perf_counter() - start}")
"""
OCTAVE_ALONE = """
setenv('STARTED', sprintf('%f', time)); source('{}');
printf('\\nseconds %f', time - str2double(getenv('STARTED')))
"""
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
    """Each graded function, on the largest call that the scripts make."""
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


def run(words: list[object], folder: Path) -> bytes:
    """A script that asks is told to quit."""
    return subprocess.run(
        list(map(str, words)), cwd=folder, input=b"q\n" * 9, capture_output=True, check=True
    ).stdout


def seconds_alone(words: list[object], folder: Path) -> float:
    return float(run(words, folder).rpartition(b"\nseconds ")[2])


def script_times(script: Path, stand_ins: Path) -> tuple[Ratio, Ratio] | None:
    """As whole programs, where only the port draws; and with neither start-up nor drawing."""
    octave = [find_octave().executable, "-qfH", "-p", stand_ins, "--eval", OCTAVE_ALONE.format(script.name)]
    ported, start = script.parent / "py", time.perf_counter()
    try:
        theirs = seconds_alone(octave, script.parent)
    except subprocess.CalledProcessError:
        print(f"{script.name} is left out, as Octave cannot run it", file=sys.stderr)
        return None
    theirs_whole = time.perf_counter() - start
    [ours_whole] = best_seconds(lambda: run([sys.executable, f"{script.stem}.py"], ported), repeats=1)
    ours = seconds_alone([sys.executable, "-c", PYTHON_ALONE, f"{script.stem}.py"], ported)
    return (
        Ratio(script.name, ours_whole, "Octave", theirs_whole),
        Ratio(f"`{script.name}`, without start-up and drawing", ours, "Octave", theirs, 1.0),
    )


def total(job: str, ratios: list[Ratio], add: Callable[..., float] = sum) -> Ratio:
    return Ratio(
        job, add(each.seconds for each in ratios), "Octave", add(each.peer_seconds for each in ratios), 2.0
    )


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
    yield total(f"{len(functions)} ported functions, geometric mean", functions, geometric_mean)
    whole, alone = (list(each) for each in zip(*scripts, strict=True))
    yield from alone
    yield total(f"all {len(alone)} scripts, without start-up and drawing", alone)
    yield total(f"all {len(whole)} scripts as programs; only the ports draw and save figures", whole)
