"""The files below a folder, and their syntax trees."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from octnn.files.source import read_source
from octnn.syntax import SourceError, nodes, parse
from octnn.translate.project.mentions import called_names

MAX_ENTRIES = 100_000  # files and folders
MAX_SOURCE_BYTES = 8 * 2**20
PORT_RECORD = ".octnn-port.json"  # it marks a folder of ports, whose copies of the data are no originals
_NOT_INPUT = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}

Holders = dict[str, list[Path]]  # by the name of a file or folder, the folders that hold one


def absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(path))


def is_code(name: str) -> bool:
    return name.lower().endswith(".m")


@lru_cache(2**14)
def home_of(file: Path) -> Path:
    """The folder that must be on Octave's path for the file to be found."""
    folder = file.parent
    while folder.name == "private" or folder.name.startswith(("+", "@")):
        folder = folder.parent
    return folder


def qualified_name(file: Path) -> str:
    """What Octave calls it: `geo.square` for +geo/square.m."""
    name, folder = file.stem, file.parent
    while folder.name.startswith("+"):
        name, folder = f"{folder.name[1:]}.{name}", folder.parent
    return name


class Tree:
    """Each folder is listed once, and each file parsed once, when it is first asked for."""

    def __init__(self, root: Path, other_folders: Sequence[Path] = ()) -> None:
        self.root = root
        self.links_out: set[Path] = set()  # those that were met, and not followed
        self._real_folders = [each.resolve() for each in (root, *other_folders)]
        self._listings: dict[Path, dict[str, bool]] = {}
        self._parsed: dict[Path, nodes.File | SourceError] = {}
        self._called: dict[Path, dict[str, int]] = {}

    def listing(self, folder: Path) -> dict[str, bool]:
        """The names in a folder, in order, and whether each is a folder."""
        if folder not in self._listings:
            try:
                with os.scandir(folder) as entries:
                    found = sorted((each.name, each.is_dir()) for each in entries if self._admits(each))
            except (OSError, ValueError):
                found = []
            self._listings[folder] = {} if self.leads_out(folder) else dict(found)
        return self._listings[folder]

    @property
    def listed(self) -> list[Path]:
        return list(self._listings)

    def _admits(self, entry: os.DirEntry[str]) -> bool:
        if entry.is_symlink() and self.leads_out(Path(entry.path)):
            self.links_out.add(Path(entry.path))
            return False
        return not entry.name.startswith(".") and (os.path.isfile(entry) or os.path.isdir(entry))

    def leads_out(self, path: Path) -> bool:
        """Whether it seems to be in the tree, but a link takes it elsewhere."""
        return path.is_relative_to(self.root) and not any(
            map(Path(os.path.realpath(path)).is_relative_to, self._real_folders)
        )

    def has_file(self, path: Path) -> bool:
        return self.listing(path.parent).get(path.name) is False

    def has_folder(self, path: Path) -> bool:
        return self.listing(path.parent).get(path.name, False)

    def code_in(self, folder: Path) -> list[Path]:
        listing = self.listing(folder).items()
        return [folder / name for name, is_folder in listing if is_code(name) and not is_folder]

    def walk(self, top: Path) -> Iterator[Path]:
        """`top` and the folders below it, in the order of `genpath`."""
        pending = [top]
        while pending:
            yield (folder := pending.pop())
            below = (folder / name for name, is_folder in self.listing(folder).items() if is_folder)
            pending += reversed([each for each in below if self._is_input(each)])

    def _is_input(self, folder: Path) -> bool:
        holds_ports = os.path.exists(folder / PORT_RECORD) and not self.code_in(folder)
        return not (holds_ports or folder.name in _NOT_INPUT or folder.is_symlink())

    @cached_property
    def folders(self) -> list[Path]:
        """All of them, unless the tree `is_too_large`."""
        found, entries = [], 0
        for folder in self.walk(self.root):
            found.append(folder)
            if (entries := entries + len(self.listing(folder))) > MAX_ENTRIES:
                break
        return found

    @property
    def is_too_large(self) -> bool:
        return sum(len(self.listing(folder)) for folder in self.folders) > MAX_ENTRIES

    @cached_property
    def holders(self) -> Holders:
        return self.holders_among(self.folders)

    def holders_among(self, folders: Sequence[Path]) -> Holders:
        found = defaultdict(list)
        for folder in folders:
            for name in self.listing(folder):
                found[name].append(folder)
        return dict(found)

    def parse(self, file: Path) -> nodes.File | SourceError:
        if file not in self._parsed:
            self._parsed[file] = _read(file)
        return self._parsed[file]

    def called_names(self, file: Path) -> dict[str, int]:
        if file not in self._called:
            self._called[file] = called_names(self.parse_or_empty(file))
        return self._called[file]

    def parse_or_empty(self, file: Path) -> nodes.File:
        parsed = self.parse(file)
        return nodes.File([], str(file)) if isinstance(parsed, SourceError) else parsed


def _read(path: Path) -> nodes.File | SourceError:
    try:
        if path.stat().st_size > MAX_SOURCE_BYTES:
            return SourceError(f"the file is larger than {MAX_SOURCE_BYTES // 2**20} MiB, the limit", path)
        text = read_source(path)
        if "\0" in text:
            return SourceError("this is not UTF-8 text (is it UTF-16?): save it as UTF-8", path, 1, 1)
        return parse(text, path)
    except OSError as error:
        return SourceError(error.strerror or str(error), path)
    except SourceError as error:
        return error
