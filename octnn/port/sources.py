"""Which `.m` files a port takes, and their trees."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from octnn.compare.mirror import is_submission
from octnn.errors import InputError
from octnn.files.source import read_source
from octnn.port.rules import is_builtin
from octnn.port.search_path import added_by, files_in, m_files
from octnn.syntax import SourceError, nodes, parse

MAX_SOURCE_BYTES = 8 * 2**20
_GRADER = "it contacts the course's grader"


class Sources(Mapping[str, nodes.File | SourceError]):
    """The files of a folder by their stems, each parsed when it is first asked for."""

    def __init__(self, source: Path) -> None:
        if not source.exists():
            raise InputError("no such file or folder", source)
        self.folder = source if source.is_dir() else source.parent
        files = sorted(m_files(self.folder))
        self.paths = {each.stem: each for each in files if not is_submission(each)}
        self.skipped: dict[str, str] = {}
        self._trees: dict[str, nodes.File | SourceError] = {}
        if source.is_dir():
            self.skipped = {each.name: _GRADER for each in files if is_submission(each)} | self._subfolders()
            self.wanted = list(self.paths)
        elif is_submission(source):
            raise InputError(f"this is not ported: {_GRADER}", source)
        elif source.suffix.lower() != ".m":
            raise InputError("expected a .m file, or a folder of them", source)
        else:
            self.paths[source.stem], self.wanted = source, [source.stem]
        if not self.wanted:
            below = [name for name, why in self.skipped.items() if why != _GRADER][:3]
            raise InputError(
                "it holds no .m file to port" + f"; try {' or '.join(below)} in it" * bool(below), source
            )
        self._take_added_folders()

    def _take_added_folders(self) -> None:
        """Octave looks there last. A name whose meaning would change as the program runs is left out."""
        added: set[Path] = set()
        for stem, path in self.paths.items():
            with contextlib.suppress(OSError):  # it is reported if the file is needed
                may_add = path.stat().st_size <= MAX_SOURCE_BYTES and b"addpath" in path.read_bytes()
                if may_add and isinstance(tree := self[stem], nodes.File):
                    added.update(file for each in added_by(tree) for file in files_in(self.folder, each))
        counts = Counter(file.stem for file in added)
        for file in sorted(added):
            if counts[file.stem] == 1 and not is_builtin(file.stem):
                self.paths.setdefault(file.stem, file)
            if file.parent.parent == self.folder and f"{file.parent.name}/" in self.skipped:
                self.skipped[f"{file.parent.name}/"] = "but for the files in it that are called"

    def _subfolders(self) -> dict[str, str]:
        folders = (each for each in sorted(self.folder.iterdir()) if each.is_dir() and each.name[0] != ".")
        return {
            f"{each.name}/": _GRADER if each.name == "lib" else "a folder is ported by a command of its own"
            for each in folders
            if each.name == "lib" or any(m_files(each)) or any(m_files(each, "*/*"))
        }

    def __getitem__(self, stem: str) -> nodes.File | SourceError:
        if stem not in self._trees:
            self._trees[stem] = self._read(self.paths[stem])
        return self._trees[stem]

    def __contains__(self, stem: object) -> bool:
        return stem in self.paths

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)

    def tree(self, stem: str) -> nodes.File:
        """Of a file that is known to parse."""
        tree = self[stem]
        assert isinstance(tree, nodes.File)
        return tree

    @staticmethod
    def _read(path: Path) -> nodes.File | SourceError:
        try:
            if path.stat().st_size > MAX_SOURCE_BYTES:
                return SourceError(
                    f"the file is larger than {MAX_SOURCE_BYTES // 2**20} MiB, the limit", path
                )
            text = read_source(path)
            if "\0" in text:
                return SourceError("this is not UTF-8 text (is it UTF-16?): save it as UTF-8", path, 1, 1)
            return parse(text, path)
        except OSError as error:
            return SourceError(error.strerror or str(error), path)
        except SourceError as error:
            return error
