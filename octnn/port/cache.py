"""The last run's report, which is given again while nothing that it rests on has changed.

It rests on the options, on octnn and the programs that ran, on the code and data, and on the output.
"""

import contextlib
import hashlib
import json
import os
import sys
import time
from collections.abc import Iterable
from dataclasses import fields, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from octnn.bridge.locate import find_octave
from octnn.errors import OctnnError
from octnn.files.atomic import write_atomically
from octnn.locations import OCTAVE_FOLDER
from octnn.port.options import Options
from octnn.port.report import Blocker, Ported, Report
from octnn.syntax import SourceError
from octnn.translate.translation import Gap

CACHE = ".octnn-cache.json"
_PACKAGE = Path(__file__).parent.parent
_LIBRARIES = "numpy", "scipy", "matplotlib", "ruff", "numba"
_SETTINGS = "OPENBLAS_", "OMP_", "MKL_", "OCTAVE_"  # environment variables that may change a result


class Cache:
    def __init__(self, options: Options) -> None:
        self.options, self._file = options, options.out / CACHE
        self._started = time.time_ns()

    def load(self) -> Report | None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(self._file.read_bytes())
            if not self.options.force and stored["key"] == self._key(stored["files"], stored["folders"]):
                return _report(stored["report"])
        return None

    def store(
        self, report: Report, read: Iterable[Path], written: Iterable[Path], folders: Iterable[Path]
    ) -> None:
        """`folders` were searched, so that a new file in one may change what a name means."""
        outputs = {os.path.abspath(each) for each in written}
        inputs = {os.path.abspath(each) for each in read} - outputs
        files, searched = sorted(inputs | outputs), sorted(map(str, folders))
        with contextlib.suppress(OSError):
            key = self._key(files, searched)
            # An input that was saved while this run went on may not be the one that was proven.
            if (
                all(os.stat(each).st_mtime_ns < self._started for each in inputs)
                and not self._file.is_symlink()
            ):
                stored = {"key": key, "files": files, "folders": searched, "report": report}
                write_atomically(self._file, json.dumps(stored, default=_plain).encode())

    def _key(self, files: list[str], folders: list[str]) -> str:
        own = [*_PACKAGE.rglob("*.py"), *_PACKAGE.rglob("*.txt"), *OCTAVE_FOLDER.rglob("*.m")]
        parts = [
            replace(self.options, force=False, jobs=None),
            os.getcwd(),
            sys.version,
            sorted(item for item in os.environ.items() if item[0].startswith(_SETTINGS)),
            [_stamp(each) for each in _programs()],
            [_digest(each) for each in (*sorted(map(str, own)), *files)],
            [self._listing(each) for each in folders],
        ]
        return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()

    def _listing(self, folder: str) -> list[object]:
        """Code may read any file in its tree. Pages are left out, as `--html` writes one after the run."""
        source = os.path.abspath(
            self.options.source if self.options.source.is_dir() else self.options.source.parent
        )
        names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
        if not Path(folder).is_relative_to(source):
            return [name for name in names if name.endswith(".m")]
        paths = (Path(folder, name) for name in names if name[0] != "." and not name.endswith(".html"))
        return [_stamp(each) if each.is_file() else each.name for each in paths]


def _programs() -> list[Path]:
    specs = filter(None, map(find_spec, _LIBRARIES))
    found = [Path(spec.origin) for spec in specs if spec.origin]
    with contextlib.suppress(OctnnError):
        found.append(find_octave().executable)
    return found


def _stamp(file: Path) -> tuple[str, int, int]:
    status = file.stat()
    return str(file), status.st_size, status.st_mtime_ns


def _digest(file: str) -> bytes:
    with open(file, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, OctnnError):
        return [value.cause, value.file, value.line, value.column, getattr(value, "source_line", "")]
    return {each.name: getattr(value, each.name) for each in fields(value) if each.name != "comparison"}


def _report(stored: dict[str, Any]) -> Report:
    report = Report(**stored)
    report.root, report.out, report.is_cached = Path(stored["root"]), Path(stored["out"]), True
    report.blockers = [Blocker(**each) for each in stored["blockers"]]
    report.results = [Ported(**each) for each in stored["results"]]
    for result, plain in zip(report.results, stored["results"], strict=True):
        result.source, result.output = Path(plain["source"]), plain["output"] and Path(plain["output"])
        result.gaps = [Gap(**each) for each in plain["gaps"]]
        result.refusal = plain["refusal"] and SourceError(*plain["refusal"])
    return report
