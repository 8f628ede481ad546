"""The Octave code that a port is held to, as expressions that can be ported one at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Any

from octnn.compare.diagnosis.traces import Mark, marks_of
from octnn.compare.model import Assignment, Source
from octnn.syntax import SourceError, nodes, parse

_OPERATORS = {"\\": "mldivide", "/": "mrdivide", "^": "mpower", ".^": "power"}
_LEAVES = nodes.Name, nodes.Number, nodes.String, nodes.Colon, nodes.End, nodes.Handle


@dataclass(frozen=True, eq=False)
class Routine:
    """A function, or a script's own statements."""

    source: Source
    name: str
    parameters: list[str]
    outputs: list[str]
    body: list[nodes.Node]  # every node in it
    is_main: bool

    @cached_property
    def writes(self) -> dict[str, list[nodes.Node]]:
        """The statements that give each variable a value."""
        found: dict[str, list[nodes.Node]] = {}
        for node in self.body:
            for name in filter(None, targets_of(node)):
                found.setdefault(name, []).append(node)
        return found

    def definition(self, name: str) -> nodes.Expression | None:
        """The value of a variable that is assigned once, and whole."""
        match self.writes.get(name):
            case [nodes.Assign(nodes.Name(), value, None)] if name not in self.parameters:
                return value
        return None

    def pieces(self) -> Iterator["Piece"]:
        for statement in self.body:
            if not isinstance(statement, nodes.Statement):
                continue
            for root in (getattr(statement, part, None) for part in ("value", "test", "values")):
                if isinstance(root, nodes.Expression):
                    yield from self._pieces_in(root, statement, targets_of(statement), [])

    def _pieces_in(
        self, node: nodes.Node, statement: nodes.Statement, targets: list[str], bound: list[str]
    ) -> Iterator["Piece"]:
        if isinstance(node, nodes.Lambda):
            names = [parameter.name for parameter in node.parameters]
            yield from self._pieces_in(node.body, statement, [LAMBDA_RESULT], names)
            return
        if targets or not isinstance(node, (*_LEAVES, nodes.Paren)):
            yield Piece(self, statement, node, targets, bound)
        for child in nodes.children(node):
            yield from self._pieces_in(child, statement, [], bound)


LAMBDA_RESULT = "@"


@dataclass(frozen=True, eq=False)
class Piece:
    """An expression, with its place."""

    routine: Routine
    statement: nodes.Statement
    node: nodes.Node
    targets: list[str]  # the variables that get its values, "" for a `~`; none for a part of an expression
    bound: list[str]  # the parameters of the anonymous function that it is in

    def is_variable(self, name: str) -> bool:
        return name in self.bound or name in self.routine.parameters or name in self.routine.writes

    def builtin_of(self, node: nodes.Node) -> str | None:
        """The name of the function that this node calls, or that its operator stands for."""
        match node:
            case nodes.Index(nodes.Name(name)) if not self.is_variable(name):
                return name
            case nodes.Binary(operator):
                return _OPERATORS.get(operator)
            case nodes.Transpose(_, True):
                return "ctranspose"
        return "colon" if isinstance(node, nodes.Range) else None

    @property
    def outermost_builtin(self) -> str | None:
        node = self.node
        while isinstance(node, nodes.Transpose):
            node = node.operand
        return self.builtin_of(node) if isinstance(node, nodes.Index) else None

    @property
    def counters(self) -> list[str]:
        """Those of the loops around it, from the outside in."""
        loops = (each for each in self.routine.body if isinstance(each, nodes.For))
        return [targets_of(each)[0] for each in loops if self.statement in nodes.walk(*each.body)]

    @property
    def text(self) -> str:
        return self.routine.source.text.split("\n")[self.statement.line - 1].strip()


@dataclass(frozen=True)
class Original:
    """`sources` are the compared file and those that it calls. The rest is from its differing run."""

    sources: list[Source] = field(default_factory=list)
    arguments: tuple[Any, ...] = ()
    assignments: list[Assignment] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(source.text for source in self.sources)

    @cached_property
    def marks(self) -> set[Mark]:
        return marks_of(self.assignments)

    def routines(self) -> Iterator[Routine]:
        for source in self.sources:
            with suppress(SourceError):
                yield from _routines_in(source, source is self.sources[0])

    def values_of(self, piece: Piece, name: str) -> list[Any]:
        """What the variable was seen to hold. First comes what it held when the piece first ran."""
        routine, here = piece.routine, piece.statement.line
        given = dict(zip(routine.parameters, self.arguments, strict=False)) if routine.is_main else {}
        lines = {each.line for each in routine.writes.get(name, ()) if routine.source is self.sources[0]}
        own = [each for each in self.assignments if each.name == name and each.line in lines]
        before = sum(1 for _ in takewhile(lambda each: each.line < here, own))
        values = [given[name]] if name in given else []
        values += [each.value for each in own[:before]]
        return [*reversed(values), *(each.value for each in own[before:])]


def _routines_in(source: Source, is_main: bool) -> Iterator[Routine]:
    file = parse(source.text)
    if file.is_script:
        own = [each for each in file.body if not isinstance(each, nodes.Function)]
        yield Routine(source, source.path.stem, [], [], list(nodes.walk(*own)), is_main)
    for place, function in enumerate(each for each in file.body if isinstance(each, nodes.Function)):
        parameters, body = [each.name for each in function.parameters], list(nodes.walk(*function.body))
        is_first = is_main and place == 0 and not file.is_script
        yield Routine(source, function.name, parameters, function.outputs, body, is_first)


def targets_of(statement: nodes.Node) -> list[str]:
    if not isinstance(statement, nodes.Assign | nodes.MultiAssign | nodes.For):
        return []
    names = []
    for target in statement.targets if isinstance(statement, nodes.MultiAssign) else [statement.target]:
        while hasattr(target, "base"):
            target = target.base
        names.append(getattr(target, "name", ""))
    return names


def is_leaf(node: nodes.Node) -> bool:
    return isinstance(node, _LEAVES)
