"""The names that code may come to use, in its own file and in those that it calls."""

from collections.abc import Iterator

from octnn.port.sources import Sources
from octnn.syntax import nodes


def files_named(sources: Sources, names: set[str]) -> list[nodes.File]:
    return [tree for name in names & sources.keys() if isinstance(tree := sources[name], nodes.File)]


def names_in(root: nodes.Node) -> Iterator[str]:
    for node in nodes.walk(root):
        match node:
            case nodes.Name(name) | nodes.Handle(name) | nodes.String(name) | nodes.Declaration(name):
                yield name
