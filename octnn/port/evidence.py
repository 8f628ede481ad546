"""Gathering evidence for the translator: the calls that Octave saw, and what a probing port sees as it runs.

The probing port assumes nothing, and records the values that inference cannot see into. What it finds is only
a hint: the real port checks each such assumption, and is then held against Octave.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from octnn.bridge.opaque import Opaque, replacing_opaque
from octnn.port.output import Translations, called_by, ports_among
from octnn.translate import Evidence, translate
from octnn.translate.evidence import site_of
from octnn.translate.project import Project

GRACE_SECONDS = 20  # to start, and to write what was found


def gather(
    project: Project,
    scripts: Sequence[Path],
    calls: Mapping[Path, Iterable[Sequence[Any]]],
    lay_out: Callable[[Translations, Path], None],
    seconds: float,
    through_octave: bool = False,
) -> Evidence:
    """`lay_out` writes ports and their data into a folder. Each script is given `seconds`."""
    evidence = Evidence()
    for file, recorded in calls.items():
        for arguments in recorded:
            evidence.add_call(site_of(file, file.stem), replacing_opaque(tuple(arguments), _stand_in))
    probing = translate(project, scripts, probing=True, through_octave=through_octave)
    ports = ports_among(probing)
    wanted = [
        each
        for each in scripts
        if any("probe." in ports[one].text for one in called_by(each, ports) if one in ports)
    ]
    with tempfile.TemporaryDirectory(prefix="octnn-") as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        lay_out(probing, Path(scratch))
        drawing = [
            each
            for each in wanted
            if any("rt.rand" in ports[one].text for one in called_by(each, ports) if one in ports)
        ]
        evidence.has_draws = bool(drawing)
        for found in pool.map(
            lambda each: _probed(Path(scratch, project.place_of(each)), seconds, each in drawing), wanted
        ):
            evidence.update(found)
    _share_among_copies(evidence, project, calls)
    return evidence


def _share_among_copies(evidence: Evidence, project: Project, called: Collection[Path]) -> None:
    """Courses hand out the same helpers with each exercise. One that has run speaks for its copies."""
    names = {file.name for file in called}
    originals = {(file.name, file.read_bytes()): file for file in sorted(called, reverse=True)}
    for file in project.starts:
        if (
            file.name in names
            and file not in called
            and (original := originals.get((file.name, file.read_bytes())))
        ):
            evidence.copy_file(original, file)


def _stand_in(value: Opaque) -> Any:
    """Of a handle, only that it can be called is of account."""
    return (lambda: None) if value.description.startswith("function handle") else None


def _probed(port: Path, seconds: float, draws: bool) -> Evidence:
    """What it found before it ended, or failed, or ran out of time."""
    result = port.with_suffix(".evidence")
    command = [
        sys.executable,
        "-P",
        "-m",
        "octnn.port.probing",
        port.name,
        result.name,
        str(seconds),
        str(int(draws)),
    ]
    environment = os.environ | {"MPLBACKEND": "template", "OPENBLAS_NUM_THREADS": "1"}
    with contextlib.suppress(subprocess.TimeoutExpired):
        subprocess.run(
            command,
            cwd=port.parent,
            env=environment,
            input=b"q\n" * 1000,
            stdout=subprocess.DEVNULL,
            stderr=None if os.environ.get("OCTNN_DEBUG") else subprocess.DEVNULL,
            timeout=seconds + GRACE_SECONDS,
        )
    return pickle.loads(result.read_bytes()) if result.exists() else Evidence()
