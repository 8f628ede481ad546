"""Formatting ports, and writing them without losing what the user has changed."""

import hashlib
import json
import subprocess
import tempfile
from pathlib import Path

from ruff import find_ruff_bin

from octnn.errors import InputError, OctnnError
from octnn.files.atomic import write_atomically

RECORD = ".octnn-port.json"
RECORD_VERSION = 1


def formatted(texts: list[str]) -> list[str]:
    """Each text in ruff's default style. One process serves them all."""
    with tempfile.TemporaryDirectory(prefix="octnn-") as scratch:
        files = [Path(scratch, f"{number}.py") for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text, "utf-8")
        words = [
            find_ruff_bin(),
            "format",
            "--isolated",
            "--no-cache",
            "--no-respect-gitignore",
            "--quiet",
            ".",
        ]
        done = subprocess.run(words, cwd=scratch, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            raise OctnnError(f"ruff could not format the ports: {done.stderr.strip()}")
        return [file.read_text("utf-8") for file in files]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Destination:
    """The output folder. Its record holds a digest of each file as it was written, which shows an edit."""

    def __init__(self, folder: Path, force: bool) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError("this is a file, and the output must be a folder", folder)
        self.folder, self.force = folder, force
        try:
            record = json.loads((folder / RECORD).read_bytes())
            self._digests = dict(record["files"]) if record["version"] == RECORD_VERSION else {}
        except (OSError, ValueError, KeyError, TypeError):
            self._digests = {}  # with no record, every file counts as the user's
        self._recorded = dict(self._digests)

    def write(self, name: str, content: bytes) -> bool:
        """Whether the file now holds `content`. One that the user made or edited is left alone."""
        path = self.folder / name
        if path.is_dir():
            return False
        present = path.read_bytes() if path.exists() else None
        if present != content:
            if present is not None and not self.force and _digest(present) != self._digests.get(name):
                return False
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
        self._digests[name] = _digest(content)
        return True

    def __enter__(self) -> "Destination":
        return self

    def __exit__(self, *details: object) -> None:
        if self._digests != self._recorded:
            record = {"version": RECORD_VERSION, "files": self._digests}
            write_atomically(self.folder / RECORD, json.dumps(record, indent=2, sort_keys=True).encode())
