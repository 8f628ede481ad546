"""Translate a folder's files together, so that a call of a sibling keeps its shapes."""

from __future__ import annotations

import gc
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from octnn.port.file_port import Module, Translation
from octnn.port.modules import module_name
from octnn.port.names import function_name
from octnn.port.traits import MAGNIFIES, OTHER_CLASSES, SEEDS
from octnn.runtime.entry import Assumption
from octnn.syntax import SourceError, nodes
from octnn.translate import translation
from octnn.translate.project import Project as Tree

__all__ = ["Translation", "translate"]

Examples = Mapping[str, Sequence[Sequence[object]]]


def translate(
    files: Mapping[str, nodes.File | SourceError],
    folder: Path,
    wanted: Iterable[str] | None = None,
    examples: Examples | None = None,
) -> dict[str, Translation | SourceError]:
    """The Python for each wanted file and for each file that those call, or why there is none."""
    project = Project(files, folder, examples or {})
    names = list(files if wanted is None else wanted)
    while True:
        project.modules.clear()
        modules = [project.module(name) for name in names]
        project.is_settled = True  # what these files have shown comes before any translation
        for module in modules:
            module.finish()
        while unfinished := [each for each in project.modules.values() if each.result is None]:
            unfinished[0].finish()
        if project.is_settled:
            return project.results()


class Project:
    def __init__(
        self, files: Mapping[str, nodes.File | SourceError], folder: Path, examples: Examples
    ) -> None:
        self.files, self.folder, self.examples = files, folder, examples
        self.modules: dict[str, Module] = {}
        # What calls have shown that a function must admit. Each addition means another round.
        self.admitted: defaultdict[tuple[str, str], dict[str, Assumption | None]] = defaultdict(dict)
        self.fewest: dict[tuple[str, str], int] = {}
        self.names_handles = False
        self.traits: set[str] = set()
        self.is_settled = True

    @property
    def asks_for_octaves_bits(self) -> bool:
        """A seed asks for Octave's results. Plain NumPy gives those, unless its last bits are magnified."""
        return {SEEDS, MAGNIFIES} <= self.traits

    def note(self, traits: Iterable[str]) -> None:
        before = self.asks_for_octaves_bits, OTHER_CLASSES in self.traits
        self.traits.update(traits)
        self.is_settled &= before == (self.asks_for_octaves_bits, OTHER_CLASSES in self.traits)

    def module(self, name: str) -> Module:
        if name not in self.modules:
            self.modules[name] = Module(self, name)
        return self.modules[name]

    def reaches(self, start: str, goal: str) -> bool:
        seen, pending = {start}, [start]
        while pending:
            found = self.modules[pending.pop()].calls.keys() - seen
            seen |= found
            pending += found
        return goal in seen

    def results(self) -> dict[str, Translation | SourceError]:
        """Within a ring of calls, a file can be finished before one that it needs is refused."""
        while broken := [
            (module, name)
            for module in self.modules.values()
            if isinstance(module.result, Translation)
            for name in module.calls
            if isinstance(self.modules[name].result, SourceError)
        ]:
            for module, name in broken:
                module.result = module.refusal(
                    f"it calls '{name}', which cannot be ported", module.calls[name]
                )
        return {name: module.result for name, module in self.modules.items() if module.result}


def translate_project(
    project: Tree,
    files: Iterable[Path],
    evidence: Any = None,
    *,
    general: bool = False,
    through_octave: bool = False,
) -> dict[Path, translation.Translation | SourceError]:
    """A tree, one folder at a time."""
    with ExitStack() as restore:
        restore.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 20_000))
        if gc.isenabled():
            restore.callback(gc.enable)
            gc.disable()
        folders = defaultdict(list)
        for file in sorted(files, key=lambda each: not project.tree.parse_or_empty(each).is_script):
            folders[file.parent].append(file)
        found: dict[Path, translation.Translation | SourceError] = {}
        for folder, wanted in folders.items():
            paths = {each.stem: each for each in reversed(project.reached(wanted))}
            trees = {stem: project.tree.parse(each) for stem, each in paths.items()}
            examples = {stem: evidence[each] for stem, each in paths.items() if each in (evidence or {})}
            for stem, each in translate(trees, folder, [each.stem for each in wanted], examples).items():
                found.setdefault(
                    paths[stem],
                    each if isinstance(each, SourceError) else _adapted(project, paths, stem, each),
                )
        return found


def _adapted(project: Tree, paths: dict[str, Path], stem: str, old: Translation) -> translation.Translation:
    calls, head = {paths[name] for name in old.calls}, old.sections[0]
    for each in calls:
        module = project.module_of(each, paths[stem])
        head = head.replace(f"from {module_name(each.stem, paths)} import", f"from {module} import")
    head = "\n".join([*project.import_setup(paths[stem], calls), head])
    data = [translation.DataFile(*each) for each in old.data_files]
    draws = "octnn.runtime import plotting" in head
    sections = [head, *old.sections[1:]]
    return translation.Translation(
        sections, old.is_script, function_name(stem), calls, data, draws_figures=draws
    )
