"""Where paths meet, a variable must be held in one form."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from octnn.port.code import NotElementwise
from octnn.port.kinds import Form, Type, joined
from octnn.port.scope import Edge, Scope
from octnn.syntax import nodes


def joined_type(edges: list[Edge], name: str) -> Type | None:
    types = [edge.state.variables[name] for edge in edges if name in edge.state.variables]
    if not types:
        return None
    type = reduce(joined, types)
    return replace(type, unset=True) if len(types) < len(edges) else type


def convert(scope: Scope, edge: Edge, name: str, form: Form) -> None:
    """Put at the edge's end what it takes to hold the variable in `form`."""
    old = edge.state.variables.get(name)
    if old is None or old.form is form:
        return
    if old.form is Form.LIKE:
        raise NotElementwise
    if old.turns:
        scope.lessons.above_one.add(old.turns)
    if old.form is Form.ROW:
        held = scope.spelling(name)
        if old.unset:
            scope.lessons.start_as_none.add(name)
        edge.lines.append(f"{held} = {held}[None, :]" + f" if {held} is not None else None" * old.unset)


def meet(scope: Scope, edges: list[Edge], names: Iterable[str]) -> None:
    """Go on from all these paths at once. Only `names` may differ between them, or matter."""
    scope.reachable = bool(edges)
    if not edges:
        return
    state = edges[0].state.copy()
    state.facts = tuple(fact for fact in state.facts if all(fact in edge.state.facts for edge in edges[1:]))
    for name in names:
        if type := joined_type(edges, name):
            for edge in edges:
                convert(scope, edge, name, type.form)
            state.variables[name] = type.named()
    scope.state = state


def read_after(scope: Scope, statement: nodes.Statement) -> list[str]:
    """The variables that a statement may assign and a later one may read."""
    return [name for name in scope.body.assigned(statement) if scope.body.read.after(statement, name)]
