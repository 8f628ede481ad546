"""Where each port stands in the output folder, and how the ports import each other.

As in Octave, a folder goes on the path and its files go by their bare names. A file in a package, or one
whose name another folder on the same path has too, is imported through a name for its folder.
"""

import keyword
import posixpath
import re
import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath

from octnn.translate.project.tree import Tree, home_of

HELPERS = "octave_helpers"  # the package that stands for octnn in ports that must run without it
OWN_FOLDER = "Path(__file__).parent"
# What a port, or a notebook that runs one, may import beside the standard library.
_PACKAGES = {
    *("octnn", "numpy", "scipy", "threadpoolctl", "matplotlib", "mpl_toolkits", "pylab", "PIL", "contourpy"),
    *("cycler", "dateutil", "fontTools", "kiwisolver", "packaging", "pyparsing", "six", "IPython"),
    *(
        "ipykernel",
        "pytest",
        "conftest",
        "test_ports",
        "sitecustomize",
        "usercustomize",
        "__main__",
        "__init__",
    ),
    HELPERS,
}


def _is_reserved(name: str) -> bool:
    return name in sys.stdlib_module_names or name in _PACKAGES or keyword.iskeyword(name)


class Imports:
    def __init__(self, tree: Tree, programs: Callable[[], Iterable[Iterable[Path]]]) -> None:
        """`programs` gives the sets of files that may be in one process."""
        self.tree, self._programs = tree, programs
        self._outside: dict[Path, str] = {}
        self._packages: dict[Path, str] = {}

    def place_of(self, file: Path) -> PurePosixPath:
        """The port's path in the output folder."""
        return self._folder_place(file) / f"{self._module_name(file)}.py"

    def module_of(self, file: Path) -> str:
        name = self._module_name(file)
        return f"{self._package_name(file)}.{name}" if self._is_qualified(file) else name

    def setup(self, file: Path, callees: Iterable[Path]) -> list[str]:
        on_path, packages = set(), set()
        for callee in sorted(callees):
            place = posixpath.relpath(f"/{self._folder_place(callee)}", f"/{self._folder_place(file)}")
            folder = f"str({OWN_FOLDER})" if place == "." else f"str({OWN_FOLDER} / {place!r})"
            if place != "." and not callee.parent.name.startswith("+"):
                on_path.add(f"sys.path.insert(0, {folder})")
            if self._is_qualified(callee):
                name = repr(self._package_name(callee))
                packages.add(f"sys.modules.setdefault({name}, ModuleType({name})).__path__ = [{folder}]")
        imports = [
            "import sys",
            "from pathlib import Path",
            *["from types import ModuleType"] * bool(packages),
        ]
        return [*imports, *sorted(on_path), *sorted(packages)] if on_path or packages else []

    def _module_name(self, file: Path) -> str:
        """The stem itself, unless that would hide a module that Python needs: `random.m` gives `random_`."""
        name = file.stem
        while _is_reserved(name) or (name != file.stem and self.tree.has_file(file.with_stem(name))):
            name += "_"
        return name

    def _folder_place(self, file: Path) -> PurePosixPath:
        """A folder outside the tree stands at the top of the output, under its own name."""
        if file.is_relative_to(self.tree.root):
            return PurePosixPath(*file.parent.relative_to(self.tree.root).parts)
        if (home := home_of(file)) not in self._outside:
            name = home.name or "outside"
            while name in self.tree.listing(self.tree.root) or name in self._outside.values():
                name += "_"
            self._outside[home] = name
        return PurePosixPath(self._outside[home], *file.parent.relative_to(home).parts)

    def _is_qualified(self, file: Path) -> bool:
        return file.parent.name.startswith("+") or file in self._clashing

    @cached_property
    def _clashing(self) -> set[Path]:
        found = set()
        for files in map(set, self._programs()):
            folders = {file.parent for file in files if not file.parent.name.startswith("+")}
            for file in files if len(folders) > 1 else ():
                if sum(file.name in self.tree.listing(folder) for folder in folders) > 1:
                    found.add(file)
        return found

    def _package_name(self, file: Path) -> str:
        if file.parent not in self._packages:
            parts = self._folder_place(file).parts or ("top",)
            if file.parent.name.startswith("+"):
                parts = file.parent.relative_to(home_of(file)).parts
            name = re.sub(r"\W+", "_", "_".join(parts), flags=re.ASCII).strip("_")
            name = name if name.isidentifier() else f"folder_{name}"
            while _is_reserved(name) or name in self._packages.values() or f"{name}.m" in self.tree.holders:
                name += "_"
            self._packages[file.parent] = name
        return self._packages[file.parent]
