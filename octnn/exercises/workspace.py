"""A learner's folder of exercises."""

import contextlib
import itertools
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from octnn.compare.workbench import Workbench
from octnn.errors import InputError
from octnn.exercises import sources
from octnn.exercises.checking import Report, check
from octnn.exercises.progress import DamagedProgressError, Progress
from octnn.exercises.signatures import for_practice
from octnn.exercises.tasks import IN_ORDER, SUFFIXES, Exercise, Language, exercise
from octnn.files.atomic import write_atomically
from octnn.files.source import read_source

PROGRESS_FILE = ".octnn-progress.json"

State = Literal["done", "started", "todo"]


class Workspace:
    """`warn` is told when the progress had to be set aside."""

    def __init__(self, root: Path, warn: Callable[[str], None]) -> None:
        self.root, self._warn = root, warn
        self._progress = self._read_progress()

    @classmethod
    def around(cls, folder: Path, warn: Callable[[str], None]) -> "Workspace":
        """The workspace that holds this folder."""
        for root in [folder.resolve(), *folder.resolve().parents]:
            if _is_workspace(root):
                return cls(root, warn)
        raise InputError(
            "this is not a workspace: go into yours, or make one with `octnn exercise init DIR`",
            folder.resolve(),
        )

    @property
    def exists(self) -> bool:
        return _is_workspace(self.root)

    @property
    def language(self) -> Language:
        return self._progress.language

    def lay_out(self, language: Language | None) -> int:
        """Write the files that are not there yet, and return how many that was."""
        self.root.mkdir(parents=True, exist_ok=True)
        with self._changing_progress() as progress:
            progress.language = language or progress.language
        return sum(self._write_missing(exercise(name)) for name in IN_ORDER)

    def file_of(self, name: str) -> Path:
        return self.root / (name + SUFFIXES[self.language_of(name)])

    def language_of(self, name: str) -> Language:
        """A port is Python, whichever language the learner chose."""
        return "python" if IN_ORDER[name].exercise == "porting" else self.language

    def state(self, name: str) -> State:
        if self._is_done(name):
            return "done"
        file, task = self.file_of(name), exercise(name)
        is_untouched = not file.is_file() or read_source(file).split() == self._starter(task).split()
        return "todo" if is_untouched else "started"

    def unsolved(self) -> Iterator[str]:
        return (name for name in IN_ORDER if not self._is_done(name))

    def check_from(
        self, bench: Workbench, task: Exercise | None, seed: int | None = None
    ) -> Iterator[tuple[Exercise, Report]]:
        """Check one exercise. With none named, check the next unsolved, and go on while started ones pass."""
        if task:
            yield task, self.check(bench, task, seed)
            return
        for turn, name in enumerate(self.unsolved()):
            if turn and self.state(name) == "todo":
                return
            report = self.check(bench, exercise(name), seed)
            yield exercise(name), report
            if report.verdict != "pass":
                return

    def check(self, bench: Workbench, task: Exercise, seed: int | None = None) -> Report:
        file = self.file_of(task.name)
        if not file.is_file():
            raise InputError(f"this file is gone; `octnn exercise reset {task.name}` makes a new one", file)
        if not task.planted and self.state(task.name) == "todo":
            return Report(task.folder, task.function.name, file, "todo")
        digest = _digest(file)  # Taken first, so that a save during the check is not counted as passed.
        as_stated = replace(task, function=for_practice(task.function), accepted=())
        report, _ = check(bench, as_stated, file, seed)
        with self._changing_progress() as progress:
            progress.passed.pop(self._key(file), None)
            if report.verdict == "pass":
                progress.passed[self._key(file)] = digest
        if report.verdict == "fail":
            report.note_unproven_calls(
                function.name
                for name, function in IN_ORDER.items()
                if function.exercise == task.folder and not self._is_done(name)
            )
        return report

    def next_hints(self, task: Exercise) -> list[str]:
        """The hints shown so far, and one more."""
        hints = task.hints_in(self.language_of(task.name))
        with self._changing_progress() as progress:
            shown = progress.hints[task.name] = min(progress.hints.get(task.name, 0) + 1, len(hints))
        return hints[:shown]

    def reset(self, task: Exercise) -> Path | None:
        """Put the starter back. Returns where the learner's work was kept, if there was any."""
        file, starter, copy = self.file_of(task.name), self._starter(task).encode(), None
        if file.is_file() and file.read_bytes() != starter:
            copy = _keep_copy(file)
            write_atomically(file, starter)
        self._write_missing(task)
        with self._changing_progress() as progress:
            progress.passed.pop(self._key(file), None)
            progress.hints.pop(task.name, None)
        return copy

    def _starter(self, task: Exercise) -> str:
        return sources.starter(task, self.language_of(task.name))

    def _key(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def _is_done(self, name: str) -> bool:
        file = self.file_of(name)
        digest = self._progress.passed.get(self._key(file))
        return bool(digest) and file.is_file() and digest == _digest(file)

    def _write_missing(self, task: Exercise) -> int:
        file = self.file_of(task.name)
        file.parent.mkdir(exist_ok=True)
        texts = {file.name: self._starter(task), **sources.companions(task, self.language)}
        return sum(_create(file.with_name(name), text.encode()) for name, text in texts.items())

    @contextlib.contextmanager
    def _changing_progress(self) -> Iterator[Progress]:
        """Read afresh, since `watch` and `hint` often run side by side."""
        self._progress = self._read_progress()
        yield self._progress
        self._progress.write(self.root / PROGRESS_FILE)

    def _read_progress(self) -> Progress:
        path = self.root / PROGRESS_FILE
        try:
            return Progress.read(path)
        except FileNotFoundError:
            return Progress(next(iter(_languages_in(self.root)), "python"))
        except DamagedProgressError:
            copy, fresh = _keep_copy(path), Progress(next(iter(_languages_in(self.root)), "python"))
            fresh.write(path)
            self._warn(
                f"{path} was damaged, and is kept as {copy.name}. Your solutions are untouched: "
                "`octnn exercise check` goes through them again."
            )
            return fresh


def _is_workspace(root: Path) -> bool:
    return (root / PROGRESS_FILE).exists() or bool(_languages_in(root))


def _languages_in(root: Path) -> list[Language]:
    """The languages in which the first exercise is there, the last worked in first."""
    files = {language: root / (next(iter(IN_ORDER)) + suffix) for language, suffix in SUFFIXES.items()}
    present = [language for language, file in files.items() if file.is_file()]
    return sorted(present, key=lambda language: -files[language].stat().st_mtime)


def _digest(file: Path) -> str:
    return f"{zlib.crc32(read_source(file).encode()):08x}"


def _create(file: Path, data: bytes) -> bool:
    """Write a file unless something has that name already."""
    try:
        with file.open("xb") as stream:
            stream.write(data)
    except FileExistsError:
        return False
    return True


def _keep_copy(file: Path) -> Path:
    copies = (file.with_name(f"{file.name}.{number}.bak") for number in itertools.count(1))
    return next(copy for copy in copies if _create(copy, file.read_bytes()))
