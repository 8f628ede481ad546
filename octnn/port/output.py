"""What goes into the output folder: the ports, mirrored, with their data where they look for it."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from octnn.errors import InputError
from octnn.syntax import SourceError
from octnn.translate.project import Project
from octnn.translate.project.data import Data, DataFinder
from octnn.translate.project.tree import home_of
from octnn.translate.translation import Translation

MAX_DATA_FILES = 20_000
MAX_DATA_BYTES = 2**30

Translations = Mapping[Path, Translation | SourceError]


def ports_among(translations: Translations) -> dict[Path, Translation]:
    return {file: each for file, each in translations.items() if isinstance(each, Translation)}


def called_by(file: Path, translations: Translations) -> list[Path]:
    """It, and the files that its port calls, directly or not."""
    found, seen = [file], {file}
    for each in found:
        new = sorted(getattr(translations.get(each), "calls", set()) - seen)
        seen.update(new)
        found += new
    return found


class Output:
    def __init__(self, project: Project) -> None:
        self.project, self.data = project, DataFinder(project)
        self._data: dict[Path, Data] = {}

    def take(self, translations: Translations) -> None:
        ports = ports_among(translations)
        for file in ports:
            called = (ports[each] for each in called_by(file, ports) if each in ports)
            self._data[file] = self.data.of(file, {each.name for port in called for each in port.data_files})

    def data_of(self, file: Path) -> Data:
        return self._data[file]

    @staticmethod
    def way(start: Path, goal: Path) -> PurePosixPath:
        return PurePosixPath(Path(os.path.relpath(goal, start)).as_posix())

    def copy_for(self, file: Path, place: Path, original: Path) -> PurePosixPath | None:
        """Where the copy of a data file goes. A function runs elsewhere, so its data stays put."""
        if place != original and not self.project.parse(file).is_script:
            return self._mirrored(file, original)
        return self._mirrored(file, place)

    def _mirrored(self, file: Path, path: Path) -> PurePosixPath | None:
        """None for what would be outside the output folder."""
        way = self.project.place_of(file).parent / self.way(file.parent, path)
        inside = PurePosixPath(Path(os.path.normpath(way)).as_posix())
        is_beside = path.is_relative_to(self.project.root) or path.is_relative_to(home_of(file))
        return inside if is_beside and ".." not in inside.parts else None

    def copies(self) -> dict[PurePosixPath, Path]:
        """Each data file's place in the output folder, and its original."""
        found = {
            copy: original
            for file, data in self._data.items()
            for place, original in data.files.items()
            if (copy := self.copy_for(file, place, original))
        }
        size = sum(original.stat().st_size for original in found.values())
        if len(found) > MAX_DATA_FILES or size > MAX_DATA_BYTES:
            raise InputError(
                f"its code may read {len(found)} data files of {size >> 20} MiB, and the limit is "
                f"{MAX_DATA_FILES} files and {MAX_DATA_BYTES >> 20} MiB: port a part of it",
                self.project.root,
            )
        return dict(sorted(found.items()))

    def originals(self) -> set[Path]:
        return {original for data in self._data.values() for original in data.files.values()}

    def folders(self) -> Iterator[PurePosixPath]:
        """Those that scripts name, and may write to."""
        for file, data in self._data.items():
            if self.project.parse(file).is_script:
                yield from filter(None, (self._mirrored(file, folder) for folder in data.folders))

    def lay_out(self, translations: Translations, folder: Path) -> None:
        """Into a scratch folder, unformatted."""
        self.take(translations)
        ports = ports_among(translations)
        contents = {self.project.place_of(file): port.text.encode() for file, port in ports.items()}
        for each in self.folders():
            (folder / each).mkdir(parents=True, exist_ok=True)
        for place, content in (self.copies() | contents).items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_bytes(content.read_bytes() if isinstance(content, Path) else content)
