"""The code that a file may come to run, and what its text shows of how results are to be read."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from octnn.bridge.drawing import NAMES as DRAWING
from octnn.compare.mirror import is_submission
from octnn.compare.model import Counter, Source, Traits
from octnn.compare.octave.instrument import assigned, nodes_of
from octnn.compare.texts import phrase_pattern
from octnn.files.source import read_source
from octnn.files.values import NAME
from octnn.syntax import nodes

_COMMENT = re.compile(r"(?m)^\s*[%#].*")
_ADDED = re.compile(r"\baddpath\b.*")
_CONVERSION = re.compile(r"%[-+ 0#]*[\d*]*(?:\.[\d*]*)?l?([a-zA-Z%])")
_DRAWS_NOTHING = {"clc", "close", "clf", "set", "print", "drawnow", "hold", "figure"}


class Reach:
    """`files` may be called by name, and so may those in `folders` and in the folders that the code adds."""

    def __init__(self, source: Source, files: Iterable[Path] = (), folders: Iterable[Path] = ()) -> None:
        path = Path(os.path.abspath(source.path))
        self.texts = {path: source.text}
        self.words: set[str] = set()
        self._known = {file.stem: file for file in files if file.suffix == ".m"}
        for folder in path.parent, path.parent / "private", *folders:
            self._look_in(folder, "*.m")
        pending = [source.text]
        for text in pending:
            code = _COMMENT.sub("", text)
            for name in re.findall(r"[\w./\\-]+", " ".join(_ADDED.findall(code))):
                if ".." not in name and not os.path.isabs(name) and name != ".":
                    self._look_in(path.parent / name, "**/*.m" if "genpath" in code else "*.m")
            self.words |= set(NAME.findall(code))
            for file in {self._known[word] for word in self.words & self._known.keys()} - self.texts.keys():
                with contextlib.suppress(OSError):
                    self.texts[file] = read_source(file)
                    pending.append(self.texts[file])

    def _look_in(self, folder: Path, pattern: str) -> None:
        with contextlib.suppress(OSError):
            for file in folder.glob(pattern):
                if not is_submission(file):
                    self._known.setdefault(file.stem, file)

    def file_of(self, name: str) -> Path | None:
        return self._known.get(name)

    @cached_property
    def trees(self) -> dict[Path, nodes.File]:
        roots = {file: next(iter(nodes_of(text)), None) for file, text in self.texts.items()}
        return {file: root for file, root in roots.items() if isinstance(root, nodes.File)}

    @cached_property
    def all_nodes(self) -> list[nodes.Node]:
        return [node for text in self.texts.values() for node in nodes_of(text)]

    @cached_property
    def called(self) -> set[str]:
        """The words that some file uses as no variable of its own."""
        called = set()
        for text in self.texts.values():
            code = _COMMENT.sub("", text)
            called |= set(NAME.findall(code)) - set(re.findall(r"(\w+) *=[^=]", code))
        return called

    @cached_property
    def variables(self) -> set[str]:
        """The names that are parameters, outputs or assigned to, in any of the files."""
        found: set[str] = set()
        for node in self.all_nodes:
            if isinstance(node, nodes.Function):
                found.update(node.outputs, (each.name for each in node.parameters))
            elif isinstance(node, nodes.Assign | nodes.MultiAssign):
                found.update(assigned(node))
        return found

    @cached_property
    def globals(self) -> list[str]:
        found = self.all_nodes if "global" in self.words else ()
        declared = (each for each in found if isinstance(each, nodes.Declaration) and each.kind == "global")
        return list(dict.fromkeys(variable.name for each in declared for variable in each.variables))

    @cached_property
    def roles(self) -> dict[str, Counter | None]:
        """A script's variables, in the order of their first assignment; a Counter if a loop sets it last."""
        roles: dict[str, Counter | None] = {}
        for node in self._in_script(next(iter(self.texts)), set()):
            match node:
                case nodes.For(target=nodes.Name(name=name), values=values):
                    start = getattr(getattr(values, "start", None), "value", None)
                    roles[name] = Counter(start if isinstance(start, float) else None, _has_break(node.body))
                case nodes.Assign() | nodes.MultiAssign():
                    roles |= dict.fromkeys(assigned(node))
        return roles

    def _in_script(self, file: Path, open_files: set[Path]) -> Iterator[nodes.Node]:
        if (tree := self.trees.get(file)) and tree.is_script and file not in open_files:
            for node in nodes.walk(*(each for each in tree.body if not isinstance(each, nodes.Function))):
                yield node
                if isinstance(node, nodes.Name) and node.name in self._known:
                    yield from self._in_script(self._known[node.name], open_files | {file})

    @cached_property
    def traits(self) -> Traits:
        everything = self.all_nodes
        lines = (line for node in everything for line in _template_printed_by(node).split("\n"))
        strings = " ".join(node.value for node in everything if isinstance(node, nodes.String))
        calls = {getattr(node.base, "name", "") for node in everything if isinstance(node, nodes.Index)}
        calls -= {node.name for node in everything if isinstance(node, nodes.Parameter)}
        return Traits(
            counters={name: role for name, role in self.roles.items() if role},
            phrases=tuple(dict.fromkeys(filter(None, map(phrase_pattern, lines)))),
            decimals=frozenset(map(int, re.findall(r"%[-+ 0#]*\d*\.(\d+)[feg]", strings))),
            has_options=not self.called.isdisjoint({"optimset", "odeset"}),
            plots=bool(calls & self.called & set(DRAWING) - _DRAWS_NOTHING - self._known.keys()),
        )


def _has_break(body: nodes.Block) -> bool:
    inner = (each for each in nodes.walk(*body) if isinstance(each, nodes.For | nodes.While | nodes.DoUntil))
    theirs = set(nodes.walk(*inner))
    return any(isinstance(each, nodes.Break) and each not in theirs for each in nodes.walk(*body))


def _template_printed_by(node: nodes.Node) -> str:
    match node:
        case nodes.Index(nodes.Name("disp" | "puts" | "display"), [nodes.String(text)]):
            return text
        case nodes.Index(nodes.Name("disp"), [nodes.Matrix([row])]):
            return "".join(each.value if isinstance(each, nodes.String) else "\0" for each in row)
        case nodes.Index(nodes.Name("printf" | "fprintf"), [nodes.String(text), *_]) | nodes.Index(
            nodes.Name("disp"), [nodes.Index(nodes.Name("sprintf"), [nodes.String(text), *_])]
        ):
            text = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] in "nr" else " ", text)
            return _CONVERSION.sub(lambda conversion: "\0" if conversion[1] == "s" else " ", text)
    return ""
