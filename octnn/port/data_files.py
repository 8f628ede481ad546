"""The data files that ports read: finding them, and saying which are missing."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

from octnn.port.data import located
from octnn.port.translate import Translation
from octnn.syntax import SourceError, nodes

_FILE_NAME = re.compile(r"[^\n\0]{0,200}\.\w{1,5}")
_PLACEHOLDER = re.compile(r"%[\d.]*[dis]|^(?=\.\w+$)")
_PROBES = {"exist", "isfile", "fopen"}


def is_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def needed(translation: Translation, tree: nodes.File, folder: Path) -> set[str]:
    """The files that it reads by name, and those that a name such as 'part%d.txt' may stand for."""
    found = {each.name: located(folder, each.name) for each in translation.data_files}
    names = {name if path == folder / name else f"{name}.mat" for name, path in found.items() if path}
    for node in nodes.walk(tree):
        if isinstance(node, nodes.String) and _FILE_NAME.fullmatch(node.value) and is_inside(node.value):
            pattern = _PLACEHOLDER.sub("*", glob.escape(node.value))
            names.update(each for each in glob.glob(pattern, root_dir=folder) if (folder / each).is_file())
    return {name for name in names if not name.lower().endswith((".m", ".py"))}


def missing(translation: Translation, tree: nodes.File, folder: Path) -> Iterator[tuple[SourceError, bool]]:
    """An error for each file that is not there, and whether the code may be ready for that."""
    for name, line, column in translation.data_files:
        if not located(folder, name):
            cause = f"the data file '{name}' is missing"
            yield (
                SourceError(cause, tree.path, line, column, tree.lines[line - 1]),
                _is_guarded(name, line, tree),
            )


def _is_guarded(name: str, line: int, tree: nodes.File) -> bool:
    for node in nodes.walk(tree):
        match node:
            case nodes.Try(body) if any(each.line == line for each in nodes.walk(*body)):
                return True
            case nodes.Index(nodes.Name(probe), [first, *_]) if probe in _PROBES:
                if not isinstance(first, nodes.String) or first.value == name:
                    return True
    return False
