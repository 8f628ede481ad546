"""Where seeded code draws numbers that its port will not draw."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from octnn.port import flow
from octnn.port.reach import files_named, names_in
from octnn.port.sources import Sources
from octnn.syntax import nodes

# Each function that draws, and the stream that it draws from.
GENERATORS = {"rand": "rand", "randi": "rand", "randperm": "rand", "randn": "randn"}
_SEED_WORDS = {"seed", "state", "twister"}
_MAY_SEED = re.compile(r"\b(rng|seed|state|twister)\b")  # spares most code the search
_UNREPEATABLE = {"reset", "shuffle", "clock", "time", "now", "cputime"}


def other_numbers(sources: Sources, name: str) -> str | None:
    """A note on the first draw that repeats in Octave, where the port has another stream."""
    if not any(_MAY_SEED.search(line) for tree in files_named(sources, set(sources)) for line in tree.lines):
        return None
    return _Search(sources, sources.tree(name)).through(sources.tree(name), is_sure=True)


@dataclass(frozen=True)
class _Seed:
    place: str
    is_old: bool  # `rand('seed', n)` picks an older generator


@dataclass
class _Search:
    """Reads the code in its order, and each file where it is called."""

    sources: Sources
    start: nodes.File
    seeds: dict[str, _Seed] = field(default_factory=dict)  # by stream
    visited: set[object] = field(default_factory=set)

    def through(self, file: nodes.File, is_sure: bool) -> str | None:
        """`is_sure`: no test stands before this call."""
        visit = file, frozenset(self.seeds.items())
        if visit in self.visited:
            return None
        self.visited.add(visit)
        shadowed = flow.assigned(file) | self.sources.keys()
        pending: list[tuple[nodes.Node, bool]] = [(each, is_sure) for each in reversed(file.body)]
        while pending:
            node, is_sure = pending.pop()
            parts = nodes.children(node)
            name, arguments = _call(node)
            if name in GENERATORS.keys() | {"rng"} and name not in shadowed:
                parts = arguments
                if note := self._use(name, arguments, self._place(file, node), is_sure):
                    return note
            elif isinstance(node, nodes.Name | nodes.Handle):
                for called in files_named(self.sources, {name}):
                    if note := self.through(called, is_sure):
                        return note
            is_sure &= not isinstance(node, nodes.If | nodes.Switch | nodes.Try)
            pending += [(each, is_sure) for each in reversed(parts)]
        return None

    def _use(self, name: str, arguments: list[nodes.Node], place: str, is_sure: bool) -> str | None:
        words = [each.value if isinstance(each, nodes.String) else "" for each in arguments] or [""]
        if name == "rng" or words[0] in _SEED_WORDS:
            if len(arguments) > (name != "rng"):
                is_fixed = all(_UNREPEATABLE.isdisjoint(names_in(each)) for each in arguments)
                seed = _Seed(place, is_old=words[0] == "seed") if is_fixed else None
                for stream in ("rand", "randn") if name == "rng" else (name,):
                    self._seed(stream, seed, is_sure)
            return None
        seed = self.seeds.get(GENERATORS[name])
        if not (seed and (name == "randn" or seed.is_old or words[-1] == "single")):
            return None
        cause = f"randn is not Octave's stream, though it is seeded at {seed.place}"
        if name != "randn" and seed.is_old:
            cause = f"only rand('state', n) gives Octave's stream, and {seed.place} has rand('seed', n)"
        elif name != "randn":
            cause = f"rand(..., 'single') is not Octave's stream, though it is seeded at {seed.place}"
        return f"{place}: the port draws other numbers than Octave: {cause}"

    def _seed(self, stream: str, seed: _Seed | None, is_sure: bool) -> None:
        before = self.seeds.get(stream)
        if seed and (is_sure or not (before and before.is_old)):
            self.seeds[stream] = seed
        elif is_sure:
            self.seeds.pop(stream, None)

    def _place(self, file: nodes.File, node: nodes.Node) -> str:
        return f"line {node.line}" + ("" if file is self.start else f" of {Path(file.path).name}")


def _call(node: nodes.Node) -> tuple[str, list[nodes.Node]]:
    match node:
        case nodes.Index(nodes.Name(name), arguments):
            return name, list(arguments)
        case nodes.Name(name) | nodes.Handle(name):
            return name, []
    return "", []
