"""What `octnn port --from` costs beyond running the script on both sides, and what a second one costs."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.exercise_folders import exercises
from benchmarks.runs import in_octave, in_python, run, write_quiet_functions
from benchmarks.timing import OCTNN, Ratio, best_seconds, combined

BOTH = "Octave's run and the port's"


def proof_times(script: Path, quiet: Path) -> tuple[Ratio, Ratio]:
    """Whole commands. The port's own run draws its figures, as it does for its user."""
    out = script.parent.with_name(f"{script.stem}-py")
    words = [OCTNN, "port", script, "-o", out, "--from", script]

    def port() -> None:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)

    [first], [second] = best_seconds(port, repeats=1), best_seconds(port, repeats=3)
    both = run(in_octave(script, quiet)).program + run(in_python(out / f"{script.stem}.py", "")).program
    return Ratio(f"`port --from {script.name}`", first, BOTH, both), Ratio("", second, "the first", first)


def measure() -> Iterator[Ratio]:
    firsts, seconds = [], []
    with tempfile.TemporaryDirectory() as name:
        quiet = write_quiet_functions(Path(name, "quiet"))
        for folder in exercises(Path(name)):
            first, second = proof_times(folder / f"{folder.name}.m", quiet)
            firsts.append(first)
            seconds.append(second)
            yield first
    yield combined(f"all {len(firsts)}", firsts, 0.5)
    least = min(seconds, key=lambda each: each.speed_up)
    yield combined("a second `port`, where it gains least", [least], 10.0)
