"""Orders on the call graph."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

from octnn.translate.lower.routines import Routine

Node = TypeVar("Node", bound=Hashable)


def _postorder(starts: Iterable[Node], edges: Mapping[Node, Iterable[Node]], seen: set[Node]) -> list[Node]:
    order: list[Node] = []

    def visit(node: Node) -> None:
        if node not in seen:
            seen.add(node)
            for each in edges.get(node, ()):
                visit(each)
            order.append(node)

    for start in starts:
        visit(start)
    return order


def callers_first(routines: list[Routine]) -> list[Routine]:
    return _postorder(reversed(routines), {each: each.callees for each in routines}, set())[::-1]


def components(edges: Mapping[Node, set[Node]]) -> dict[Node, Node]:
    """For each node, one member of the ring that it is in. Kosaraju's method."""
    reverse: dict[Node, list[Node]] = {}
    for node, targets in edges.items():
        for each in targets:
            reverse.setdefault(each, []).append(node)
    seen: set[Node] = set()
    order = _postorder(edges, edges, set())
    return {member: node for node in reversed(order) for member in _postorder([node], reverse, seen)}
