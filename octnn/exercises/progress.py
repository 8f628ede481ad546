"""What a workspace remembers. The learner's files are the work: checking them earns all this again."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from octnn.errors import InputError
from octnn.exercises.tasks import SUFFIXES, Language
from octnn.files.atomic import write_atomically
from octnn.files.source import read_source

FORMAT = 1


class DamagedProgressError(Exception):
    pass


@dataclass
class Progress:
    language: Language
    passed: dict[str, str] = field(default_factory=dict)  # by file: a digest of the text that passed
    hints: dict[str, int] = field(default_factory=dict)  # by exercise: how many were shown

    def write(self, path: Path) -> None:
        write_atomically(path, (json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n").encode())

    @classmethod
    def read(cls, path: Path) -> "Progress":
        try:
            stored = json.loads(read_source(path))
        except (ValueError, RecursionError):
            raise DamagedProgressError from None
        match stored:
            case {"format": int(version)} if version > FORMAT:
                raise InputError(f"this has format {version}, from a newer octnn: upgrade octnn", path)
            case {"format": 1, "language": str(), "passed": dict(passed), "hints": dict(hints)} if stored[
                "language"
            ] in SUFFIXES and all(type(n) is int and n >= 0 for n in hints.values()):
                return cls(stored["language"], passed, hints)
        raise DamagedProgressError
