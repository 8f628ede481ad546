"""Scratch copies of users' folders. Whatever code writes there, the real folder stays as it is."""

import contextlib
import os
import re
import shutil
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from octnn.files.source import read_source

# Beyond these, only the code beside the file, and the files that this code names, are copied.
MOST_ENTRIES = 1000
MOST_BYTES = 32 * 2**20

_CODE = "*.m", "*.py"
_NOT_INPUT = {"__pycache__", "node_modules", "site-packages", "venv"}
_QUOTED = re.compile(r"""(?=["']([^"'\n\0]{1,200})["'])|\bload[ \t]+([\w./-]+)""")
_PATH = re.compile(r"[\w.][\w./\\ ()+,&-]*")


def is_submission(path: Path) -> bool:
    """The course's `submit*.m` files contact a grader, so they are never run, nor even copied."""
    return path.suffix == ".m" and path.stem.lower().startswith("submit")


class Mirror:
    """Each copy stands at its own absolute path below `root`, so that `../data` means what it meant."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._folders: set[Path] = set()

    def copy_of(self, path: Path) -> Path:
        return self.root.joinpath(*Path(os.path.abspath(path)).parts[1:])

    def original_of(self, path: Path) -> Path:
        return Path(path.anchor, path.relative_to(self.root)) if path.is_relative_to(self.root) else path

    def hide_in(self, message: str) -> str:
        return message.replace(str(self.root), "")

    def add(self, file: Path, text: str) -> Path:
        """Copy the file's folder, and what its code and `text` name. Returns the path of the file's copy."""
        folder = Path(os.path.abspath(file)).parent
        if folder not in self._folders:
            self._folders.add(folder)
            self.copy_of(folder).mkdir(parents=True, exist_ok=True)
            text += "".join(read_source(copy) for copy in self._copy_code(folder)[:MOST_ENTRIES])
            self._copy_tree(folder)
        for name in {quoted or word for quoted, word in _QUOTED.findall(text)}:
            if os.path.isabs(name) or not _PATH.fullmatch(name):
                continue
            if not name.strip("./"):  # A folder above, from which code is imported.
                self._copy_code(folder / name)
            elif os.path.isdir(folder / name):
                self._copy_tree(folder / name)
            else:
                self._copy(folder / name)
                self._copy(folder / f"{name}.mat")
        return self.copy_of(file)

    def _copy_code(self, folder: Path) -> list[Path]:
        files = [file for pattern in _CODE for file in folder.glob(pattern)]
        for file in files:
            self._copy(file)
        return [copy for copy in map(self.copy_of, files) if copy.is_file()]

    def _copy_tree(self, folder: Path) -> None:
        room = MOST_BYTES
        for _, entry in zip(range(MOST_ENTRIES), self._entries_below(folder), strict=False):
            with contextlib.suppress(OSError):
                if entry.is_dir():
                    self.copy_of(entry).mkdir(parents=True, exist_ok=True)
                elif (length := entry.stat().st_size) <= room:
                    room -= length
                    self._copy(entry)

    def _entries_below(self, folder: Path) -> Iterator[Path]:
        """Nearest first."""
        pending = deque([folder])
        while pending:
            with contextlib.suppress(OSError):
                for entry in sorted(pending.popleft().iterdir()):
                    if not (entry.name.startswith((".", "octnn-")) or entry.name in _NOT_INPUT):
                        yield entry
                        if entry.is_dir() and not entry.is_symlink():
                            pending.append(entry)

    def _copy(self, file: Path) -> None:
        copy = self.copy_of(file)
        if (
            os.path.isfile(file)
            and os.access(file, os.R_OK)
            and not is_submission(file)
            and not copy.exists()
        ):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
