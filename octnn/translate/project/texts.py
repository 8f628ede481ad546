"""What can be told of a file's or folder's name without running the code."""

import os
import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from octnn.syntax import nodes
from octnn.translate.project.mentions import bound_by
from octnn.translate.project.tree import Tree, absolute, home_of

UNKNOWN = "\0"  # stands for any text; no name holds it
CONVERSION = re.compile(r"%[-+ \d.]*[a-zA-Z]")
_MAX_LENGTH = 2**20
_MAX_DEPTH = 40


class Texts:
    """Evaluates one file's text expressions, as if it ran in its own folder."""

    def __init__(self, tree: Tree, file: Path) -> None:
        self.tree, self.file, self.folder = tree, file, home_of(file)
        self._known: dict[nodes.Node, str] = {}
        self._functions: dict[str, Callable[..., str]] = {
            "pwd": lambda *_: str(self.folder),
            "filesep": lambda *_: "/",
            "pathsep": lambda *_: os.pathsep,
            "mfilename": lambda *option: str(file.with_suffix("")) if option else file.stem,
            "which": lambda name="", *_: str(file) if name in (file.stem, file.name) else UNKNOWN,
            "fileparts": lambda path="", *_: UNKNOWN if UNKNOWN in path else os.path.dirname(path),
            "fullfile": lambda *parts: "/".join(filter(None, parts)),
            "strcat": lambda *parts: "".join(parts),
            "sprintf": _sprintf,
            "genpath": self._genpath,
        }

    @cached_property
    def _variables(self) -> dict[str, nodes.Expression | None]:
        """With its value, each that is set only once."""
        inside = list(nodes.walk(self.tree.parse_or_empty(self.file)))
        times = Counter(name for node in inside for name in bound_by(node))
        values: dict[str, nodes.Expression | None] = dict.fromkeys(times)
        for node in inside:
            match node:
                case nodes.Assign(nodes.Name(name), value, None) if times[name] == 1:
                    values[name] = value
                case nodes.MultiAssign([nodes.Name(name), *_], value) if times[name] == 1:
                    values[name] = value
        return values

    def of(self, node: nodes.Node, depth: int = 0) -> str:
        """Its value, with `UNKNOWN` for each part that only a run can tell."""
        if node not in self._known:
            self._known[node] = UNKNOWN  # for a variable that is defined by itself
            if depth < _MAX_DEPTH and len(text := self._evaluate(node, depth + 1)) < _MAX_LENGTH:
                self._known[node] = text
        return self._known[node]

    def place(self, text: str) -> Path:
        return absolute(self.folder / text.replace("\\", "/"))

    def _evaluate(self, node: nodes.Node, depth: int) -> str:
        match node:
            case nodes.String(text):
                return text
            case nodes.Paren(inner):
                return self.of(inner, depth)
            case nodes.Matrix([row]):
                return "".join(self.of(each, depth) for each in row)
            case nodes.Name(name) if name in self._variables:
                value = self._variables[name]
                return self.of(value, depth) if value else UNKNOWN
            case nodes.Name(name) if name in self._functions:
                return self._functions[name]()
            case nodes.Index(nodes.Name(name), given) if name in self._functions.keys() - self._variables:
                return self._functions[name](*(self.of(each, depth) for each in given))
        return UNKNOWN

    def _genpath(self, top: str = UNKNOWN, *skipped: str) -> str:
        if UNKNOWN in top:
            return UNKNOWN
        start = self.place(top)
        return os.pathsep.join(
            str(folder)
            for folder in self.tree.walk(start)
            if not any(
                part in ("private", *skipped) or part[0] in "+@" for part in folder.relative_to(start).parts
            )
        )


def _sprintf(template: str = "", *values: str) -> str:
    remaining = iter(values)
    return CONVERSION.sub(lambda _: next(remaining, UNKNOWN), template)
