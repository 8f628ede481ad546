"""The names that code may come to use, in its own file and in those that it calls."""

from collections.abc import Iterator
from itertools import dropwhile

from octnn.port import flow
from octnn.port.sources import Sources
from octnn.syntax import nodes


def names_reached(sources: Sources, *roots: nodes.Node) -> set[str]:
    """The names in these trees and in the files that they call; "global" too, if any is declared."""
    found: set[str] = set()
    pending = list(roots)
    for root in pending:
        new = set(names_in(root)) - found
        found |= new
        pending += files_named(sources, new)
    return found


def files_named(sources: Sources, names: set[str]) -> list[nodes.File]:
    return [tree for name in names & sources.keys() if isinstance(tree := sources[name], nodes.File)]


def names_in(root: nodes.Node) -> Iterator[str]:
    for node in nodes.walk(root):
        match node:
            case nodes.Name(name) | nodes.Handle(name) | nodes.String(name) | nodes.Declaration(name):
                yield name


def settled_before(causes: set[str], sources: Sources, script: nodes.File) -> set[str]:
    """The variables that no call of these functions can have a part in."""
    if any(isinstance(each, nodes.Function | nodes.Declaration) for each in nodes.walk(script)):
        return set()
    rest = list(dropwhile(lambda each: causes.isdisjoint(names_reached(sources, each)), script.body))
    inlines = any(
        name in sources and getattr(sources[name], "is_script", False) for name in flow.names(*rest)
    )
    hides_assignments = inlines or names_reached(sources, *rest) & {"eval", "load"}
    return set() if hides_assignments else flow.assigned(script) - flow.assigned(*rest)
