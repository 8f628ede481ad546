"""Small programs such as courses teach with, each ported with `--from`, beside Octave."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from benchmarks.runs import best_runs, in_octave, in_python
from benchmarks.timing import Ratio, combined
from octnn.port import port

PROGRAMS = Path(__file__).with_name("teaching")


def program_time(folder: Path) -> Ratio:
    script, out = folder / "main.m", folder / "py"
    port(folder, out, scripts=[script], verify=False)
    theirs, ours = best_runs(in_octave(script), in_python(out / "main.py"))
    if ours.printed != theirs.printed:
        raise RuntimeError(f"{folder.name} prints {theirs.printed}, but its port {ours.printed}")
    return Ratio(f"`{folder.name}`", ours.script, "Octave", theirs.script, 1.0)


def measure() -> Iterator[Ratio]:
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for folder in sorted(PROGRAMS.iterdir()):
            ratios.append(program_time(shutil.copytree(folder, Path(scratch, folder.name))))
            yield ratios[-1]
    yield combined(f"{len(ratios)} programs, geometric mean", ratios, 5.0, geometric_mean)
