"""Checking one exercise, and grading a whole course."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import octnn
from benchmarks.timing import OCTNN, Ratio, best_seconds, command
from octnn.course import FUNCTIONS
from octnn.exercises import sources
from octnn.exercises.tasks import IN_ORDER, Language, exercise
from octnn.exercises.workspace import Workspace

# The least that a script can do with oct2py.
START_ONLY = "from oct2py import octave; octave.eval('1;')"
# It calls each function once, and compares nothing.
CALL_EACH = """
from oct2py import octave
from scipy.io import loadmat
for folder, name, count, nout in {calls}:
    arguments = loadmat(f"{{folder}}_{{name}}.mat", mat_dtype=True, chars_as_strings=True)
    values = [arguments[f"a{{index}}"] for index in range(count)]
    values = [str(value[0]) if value.dtype.kind == "U" else value for value in values]
    octave.cd(f"{root}/{{folder}}")
    octave.feval(name, *values, nout=nout)
"""


def solved_workspace(root: Path, language: Language) -> Path:
    workspace = Workspace(root, print)
    workspace.lay_out(language)
    for name in IN_ORDER:
        workspace.file_of(name).write_text(sources.solution(exercise(name), workspace.language_of(name)))
    return root


def calling_script(course: Path, scratch: Path) -> str:
    calls = []
    for function in FUNCTIONS:
        case = function.inputs(np.random.default_rng(0))[0]
        arguments = {f"a{index}": value for index, value in enumerate(case)}
        octnn.save(scratch / f"{function.exercise}_{function.name}.mat", unused=0, **arguments)
        calls.append((function.exercise, function.name, len(case), len(function.outputs)))
    return CALL_EACH.format(calls=calls, root=course.as_posix())


def measure() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        python, course = (solved_workspace(scratch / each, each) for each in ("python", "octave"))
        wrong = python / "ex4/nnCostFunction.py"
        wrong.write_text(wrong.read_text().replace("delta3 = h - Y", "delta3 = h + Y"))
        checks = {
            "check, first exercise": ("unrollThetas", 0),
            "check, with the test for loops": ("forwardVectorised", 0),
            "check, gradient check": ("gradientCheck", 0),
            "check, a failure that no typical mistake explains": ("nnCostFunction", 1),
            "check, training (the answer loads SciPy's optimiser)": ("trainNetwork", 0),
        }
        jobs = [
            command(OCTNN, "exercise", "check", each, cwd=python, exit_code=code)
            for each, code in checks.values()
        ]
        peer, *times = best_seconds(command(sys.executable, "-c", "import scipy.special"), *jobs)
        for job, seconds in zip(checks, times, strict=True):
            yield Ratio(job, seconds, "import scipy.special", peer, goal=1 / 2)

        graded, started, called = best_seconds(
            command(OCTNN, "exercise", "grade", course),
            command(sys.executable, "-c", START_ONLY, cwd=scratch),
            command(sys.executable, "-c", calling_script(course, scratch), cwd=scratch),
            repeats=3,
        )
        yield Ratio("grade ex1 to ex8", graded, "oct2py, one empty call", started, goal=1 / 3)
        yield Ratio("grade ex1 to ex8", graded, "oct2py, one call of each function", called, goal=1 / 3)
