"""The one view of a tree that the translator, the writer and the proof share."""

import contextlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from octnn.syntax import SourceError, nodes
from octnn.translate.project.imports import Imports
from octnn.translate.project.mentions import quoted_names
from octnn.translate.project.resolution import Ambiguous, Resolver, octave_names
from octnn.translate.project.search_path import file_run_by
from octnn.translate.project.texts import Texts
from octnn.translate.project.tree import Tree, absolute, home_of


class Project:
    """All paths are absolute and normalised. A run may start from any of `starts`, by default every file."""

    def __init__(self, root: Path, search_path: Sequence[Path] = (), starts: Sequence[Path] = ()) -> None:
        self.root = absolute(root)
        self.search_path = [absolute(each) for each in search_path]
        self.tree = Tree(self.root, self.search_path)
        self._starts = [absolute(each) for each in starts]
        self._imports = Imports(self.tree, lambda: (self.reached([each]) for each in self.starts))
        self._resolved: dict[tuple[str, Path], Path | None] = {}
        self._borrowed: set[tuple[Path, Path]] = set()
        self._uses: dict[Path, list[Path]] = {}

    @cached_property
    def starts(self) -> list[Path]:
        return self._starts or [file for folder in self.tree.folders for file in self.tree.code_in(folder)]

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.tree, self.search_path, dict.fromkeys(map(home_of, self.starts)))

    def parse(self, file: Path) -> nodes.File:
        """Raises `SourceError`."""
        parsed = self.tree.parse(file)
        if isinstance(parsed, SourceError):
            raise parsed
        return parsed

    def resolve(self, name: str, caller: Path) -> Path | None:
        """The file that `name` means in `caller`, subfunctions aside. None: it is Octave's own, or unknown.

        Raises `Ambiguous`.
        """
        if (name, caller) not in self._resolved:
            self._resolved[name, caller] = self._find(name, caller)
        return self._resolved[name, caller]

    def _find(self, name: str, caller: Path) -> Path | None:
        *packages, stem = name.split(".")
        entry = "".join(f"+{each}/" for each in packages) + f"{stem}.m"
        private = caller.parent if caller.parent.name == "private" else caller.parent / "private"
        if not packages and self.tree.has_file(private / entry):
            return private / entry
        is_builtin = name in octave_names()
        if (found := self.resolver.on_path(entry, caller, is_builtin)) or is_builtin:
            return found
        if found := self.resolver.elsewhere(entry, caller):
            self._borrowed.add((caller, found))
        return found

    def is_borrowed(self, file: Path, caller: Path) -> bool:
        """Whether `resolve` found it only by searching the tree."""
        return (caller, file) in self._borrowed

    def is_package(self, name: str, caller: Path) -> bool:
        parts = [f"+{each}" for each in name.split(".")]
        folders = self.resolver.folders_seen_by(caller)
        if any(self.tree.has_folder(folder.joinpath(*parts)) for folder in folders):
            return True
        holders = [] if name in octave_names() else self.tree.holders.get(parts[0], [])
        places = (folder.joinpath(*parts) for folder in holders if not folder.name.startswith("+"))
        return any(map(self.tree.has_folder, places))

    def data_file(self, name: str, caller: Path) -> Path | None:
        """What `load(name)` reads: a file on Octave's path, or else the tree's one file of this name."""
        if not name.isprintable() or not 0 < len(name) < 1000:
            return None
        entries = [name, f"{name}.mat"]
        for folder in self.resolver.folders_seen_by(caller):
            for place in (absolute(folder / each) for each in entries):
                if self.tree.has_file(place):
                    return place
        with contextlib.suppress(Ambiguous):
            return self.data_file_elsewhere(name, caller)
        return None

    def data_file_elsewhere(self, name: str, caller: Path) -> Path | None:
        """Raises `Ambiguous`."""
        if Path(name).is_absolute():
            return None
        last = Path(name).name
        return self.resolver.elsewhere(last, caller) or self.resolver.elsewhere(f"{last}.mat", caller)

    def uses(self, file: Path) -> list[Path]:
        """The files that it may call or run. Told before translation, so there may be a few too many."""
        if file not in self._uses:
            parsed, found = self.tree.parse_or_empty(file), set()
            for name in self.tree.called_names(file).keys() | quoted_names(parsed):
                with contextlib.suppress(Ambiguous):
                    found.add(self.resolve(name, file))
            for node in nodes.walk(parsed):
                match node:
                    case nodes.Index(nodes.Name("run" | "source"), arguments):
                        found.add(file_run_by("run", arguments, Texts(self.tree, file), []))
            self._uses[file] = sorted(each for each in found if each and each != file)
        return self._uses[file]

    def reached(self, files: Iterable[Path]) -> list[Path]:
        """These files and all that they may use, the nearest first."""
        found = list(files)
        seen = set(found)
        for file in found:
            new = [each for each in self.uses(file) if each not in seen]
            seen.update(new)
            found += new
        return found

    def place_of(self, file: Path) -> PurePosixPath:
        """Where its port stands in the output folder."""
        return self._imports.place_of(file)

    def module_of(self, file: Path, caller: Path) -> str:
        """What stands in `from MODULE import name` in the caller's port, after its `import_setup`."""
        return self._imports.module_of(file)

    def import_setup(self, file: Path, callees: Iterable[Path]) -> list[str]:
        """The lines that must stand before the port's imports of other ports. Their imports are first."""
        return self._imports.setup(file, callees)
