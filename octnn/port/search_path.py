"""The `.m` files of a folder, and of the folders that its code adds with `addpath`."""

import os
from collections.abc import Iterator
from pathlib import Path

from octnn.compare.mirror import is_submission
from octnn.syntax import nodes


def m_files(folder: Path, pattern: str = "*") -> Iterator[Path]:
    found = (each for each in folder.glob(pattern) if each.suffix.lower() == ".m" and each.is_file())
    return (each for each in found if not each.name.startswith("."))


def added_by(tree: nodes.File) -> Iterator[str]:
    for node in nodes.walk(tree):
        match node:
            case nodes.Index(nodes.Name("addpath"), arguments):
                yield from (each.value for each in arguments if isinstance(each, nodes.String))


def files_in(folder: Path, added: str) -> list[Path]:
    """What one argument of `addpath` brings."""
    places = [Path(os.path.normpath(folder / each)) for each in added.split(os.pathsep)]
    return [
        file for each in places if os.path.isdir(each) for file in m_files(each) if not is_submission(file)
    ]
