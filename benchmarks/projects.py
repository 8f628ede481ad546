"""The scripts of other courses' repositories that take Octave over half a second, ported with `--from`.

They are not part of this project. OCTNN_PROJECTS names a folder of repositories, and OCTNN_SCRIPTS a
tab-separated file with the columns `repo` and `script`.
"""

import csv
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from benchmarks.runs import best_runs, in_octave, in_python, run, write_quiet_functions
from benchmarks.timing import Ratio, combined
from octnn.port import port

LEAST_SECONDS = 0.5


def script_times(root: Path, scripts: list[Path], quiet: Path) -> Iterator[Ratio]:
    jobs = {script: in_octave(script, quiet, tree=root) for script in scripts}
    slow = [script for script, job in jobs.items() if run(job).script > LEAST_SECONDS]
    results = port(root, root.with_name("py"), scripts=slow, verify=False).results if slow else []
    ports = {each.source.resolve(): each.output for each in results}
    for script in slow:
        theirs, ours = best_runs(jobs[script], in_python(ports[script.resolve()]))
        yield Ratio(f"{root.name} `{script.name}`", ours.script, "Octave", theirs.script, 1.0)


def measure() -> Iterator[Ratio]:
    if not {"OCTNN_PROJECTS", "OCTNN_SCRIPTS"} <= os.environ.keys():
        print(__doc__, file=sys.stderr)
        return
    rows = list(csv.DictReader(Path(os.environ["OCTNN_SCRIPTS"]).read_text().splitlines(), delimiter="\t"))
    ratios = []
    for name in sorted({row["repo"] for row in rows}):
        with tempfile.TemporaryDirectory() as scratch:
            root = shutil.copytree(Path(os.environ["OCTNN_PROJECTS"], name), Path(scratch, name))
            scripts = [root / row["script"] for row in rows if row["repo"] == name]
            for ratio in script_times(root, scripts, write_quiet_functions(Path(scratch, "quiet"))):
                ratios.append(ratio)
                yield ratio
    yield combined(f"{len(ratios)} scripts, geometric mean", ratios, None, geometric_mean)
