"""Translating, and how fast the ported functions run beside Octave."""

import subprocess
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import geometric_mean

from benchmarks.exercise_folders import exercises, ported_scripts
from benchmarks.timing import OCTNN, Ratio, best_seconds, combined
from octnn.compare.octave_side import OctaveFunction, record_calls
from octnn.compare.python_side import PythonFunction
from octnn.compare.workbench import SCRIPT_SECONDS, Workbench
from octnn.course import FUNCTIONS
from octnn.port import port

STATEMENTS = """  % step {0}
  h{0} = X * theta - y;
  if sum(h{0} .^ 2) > {0}
    theta = theta - X' * h{0} / size(X, 1);
  end
"""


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


def measure() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as name:
        folders = list(exercises(Path(name)))
        yield from translation(max(folders, key=lambda folder: len(list(folder.glob("*.m")))), Path(name))
        functions = [ratio for each in folders for ratio in function_times(each, ported_scripts(each))]
    yield from functions
    yield combined(f"{len(functions)} ported functions, geometric mean", functions, 2.0, geometric_mean)
