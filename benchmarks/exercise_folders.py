"""The Octave code that the benchmarks of ports run.

By default it is the scripts in `course/` with octnn's reference solutions. OCTNN_COURSE names a folder of
solved exercises to use in their place: it holds ex1.m to ex8.m, with their data, anywhere below it.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from octnn.locations import OCTAVE_FOLDER
from octnn.port import port

SOLUTIONS = OCTAVE_FOLDER / "exercises"


def exercises(scratch: Path) -> Iterator[Path]:
    """A copy of each exercise's folder."""
    course = os.environ.get("OCTNN_COURSE")
    for script in sorted(Path(course or Path(__file__).with_name("course")).rglob("ex[1-8].m")):
        folder = scratch / script.stem
        if not folder.exists():
            shutil.copytree(script.parent, folder)
            if not course:
                shutil.copytree(SOLUTIONS / script.stem, folder, dirs_exist_ok=True)
                shutil.copy(SOLUTIONS / "ex2" / "sigmoid.m", folder)
            yield folder


def ported_scripts(folder: Path) -> list[Path]:
    """Port the folder to `py` within it, with its scripts as evidence."""
    scripts = [each for each in sorted(folder.glob("*.m")) if re.fullmatch(r"ex\d\w*", each.stem)]
    results = port(folder, folder / "py", scripts=scripts, verify=False).results
    for each in results:
        if each.refusal:
            print(f"{each.name} is left out: {each.refusal.cause}", file=sys.stderr)
    return [each.source for each in results if each.output and re.fullmatch(r"ex\d\w*", each.name)]
