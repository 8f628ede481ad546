"""How fast whole ported scripts run beside Octave, which never draws."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from benchmarks.exercise_folders import exercises, ported_scripts
from benchmarks.runs import NO_DRAWING, best_runs, in_octave, in_python, require_alike, write_quiet_functions
from benchmarks.timing import Ratio, combined


def script_times(script: Path, quiet: Path) -> list[Ratio]:
    """Alone; as a program; as a program that draws. Octave's drawing functions are empty stand-ins."""
    port = script.parent / "py" / f"{script.stem}.py"
    try:
        theirs, alone, started, drawing = best_runs(
            in_octave(script, quiet), in_python(port), in_python(port, NO_DRAWING), in_python(port, "")
        )
    except subprocess.CalledProcessError as error:
        if error.cmd[0] == sys.executable:
            raise
        print(f"{script.name} is left out, as Octave cannot run it", file=sys.stderr)
        return []
    require_alike(script, theirs, alone)
    return [
        Ratio(f"`{script.name}`, without start-up or drawing", alone.script, "Octave", theirs.script, 1.0),
        Ratio(script.name, started.program, "Octave", theirs.program),
        Ratio(script.name, drawing.program, "Octave", theirs.program),
    ]


def measure() -> Iterator[Ratio]:
    timed = []
    with tempfile.TemporaryDirectory() as name:
        quiet = write_quiet_functions(Path(name, "quiet"))
        for folder in exercises(Path(name)):
            for script in ported_scripts(folder):
                if ratios := script_times(script, quiet):
                    timed.append(ratios)
                    yield ratios[0]
    alone, started, drawing = zip(*timed, strict=True)
    yield combined(f"all {len(alone)} scripts, without start-up or drawing", alone, 2.0)
    yield combined("the same, geometric mean", alone, None, geometric_mean)
    yield combined("all as whole programs; neither side draws", started, 2.0)
    yield combined("all as whole programs; the ports draw and save figures, Octave does not", drawing, None)
