"""Which variables are read later, and which are changed in place later."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from octnn.syntax import nodes

ACCESSES = (nodes.Index, nodes.CellIndex, nodes.Field, nodes.DynamicField)
_SIZED = (
    "zeros",
    "ones",
    "eye",
    "rand",
    "randn",
    "randperm",
    "reshape",
    "repmat",
    "true",
    "false",
    "nan",
    "NaN",
)
_CONTAINING = ("struct", "setfield", "deal", "repmat")
Loop = nodes.For | nodes.While


def root(target: nodes.Expression) -> nodes.Expression:
    """The `s` of `s.a(2)`."""
    while isinstance(target, ACCESSES):
        target = target.base
    return target


def targets(node: nodes.Node) -> list[nodes.Expression]:
    """What the node itself assigns to."""
    match node:
        case nodes.For(target=nodes.Matrix(rows=[row])):
            return row
        case nodes.Assign() | nodes.For() | nodes.AssignExpression() | nodes.Increment():
            return [node.target]
        case nodes.MultiAssign():
            return node.targets
        case nodes.Try(error_name=str(name)):
            return [nodes.Name(name)]
    return []


def names(*roots: nodes.Node) -> Iterator[str]:
    return (node.name for node in nodes.walk(*roots) if isinstance(node, nodes.Name))


def assigned(*roots: nodes.Node) -> set[str]:
    """The variables that are assigned anywhere in these trees, in whole or in part."""
    return set(names(*(root(target) for node in nodes.walk(*roots) for target in targets(node))))


def _whole(statement: nodes.Statement) -> list[str]:
    if isinstance(statement, nodes.Assign) and statement.operator:
        return []
    return [target.name for target in targets(statement) if isinstance(target, nodes.Name)]


def _own_expressions(statement: nodes.Statement) -> list[nodes.Node]:
    return [child for child in nodes.children(statement) if not isinstance(child, nodes.Statement)]


def reads(statement: nodes.Statement) -> Iterator[str]:
    """The names that a statement's own line may read. Texts count, for `save` and `exist`."""
    overwritten = (
        [each for each in targets(statement) if isinstance(each, nodes.Name)] if _whole(statement) else []
    )
    for node in nodes.walk(*_own_expressions(statement)):
        if isinstance(node, nodes.Name) and node not in overwritten:
            yield node.name
        elif isinstance(node, nodes.String):
            yield node.value


def changes(statement: nodes.Statement) -> Iterator[str]:
    return names(*(root(target) for target in targets(statement) if isinstance(target, ACCESSES)))


def binds(statement: nodes.Statement) -> Iterator[str]:
    inner = (target for node in nodes.walk(*_own_expressions(statement)) for target in targets(node))
    return names(*map(root, [*targets(statement), *inner]))


def counts(function: nodes.Function, is_sibling: Callable[[str], bool]) -> set[str]:
    """The variables that go into a size, a range or a subscript, and so cannot be huge."""
    variables = assigned(function) | {each.name for each in function.parameters}
    sources: defaultdict[str, set[str]] = defaultdict(set)
    pending: list[str] = []
    for node in nodes.walk(*function.body):
        match node:
            case nodes.Range():
                pending += names(node)
            case nodes.Index(nodes.Name(name), arguments) if (
                name in variables or name in _SIZED or is_sibling(name)
            ):
                pending += names(*arguments)
            case nodes.Assign(nodes.Name(name), value):
                sources[name].update(names(value))
    for name in pending:
        pending += sources.pop(name, ())
    return set(pending)


def _kept(value: nodes.Node) -> Iterator[nodes.Name | nodes.Lambda]:
    """The variables and anonymous functions that a value may be, or hold."""
    match value:
        case nodes.Name() | nodes.Lambda():
            yield value
        case nodes.Index(nodes.Name(name), arguments):
            yield from (found for each in arguments if name in _CONTAINING for found in _kept(each))
        case nodes.Paren() | nodes.Cell() | nodes.Matrix() | nodes.CellIndex() | nodes.Field():
            yield from (found for each in nodes.children(value) for found in _kept(each))


def escaping(body: nodes.Block, outputs: list[str] | None) -> set[nodes.Lambda]:
    """The anonymous functions that may outlive the call whose arguments they capture.

    `outputs` is None where the body itself has no arguments.
    """
    sources: defaultdict[str, list[nodes.Node]] = defaultdict(list)
    pending: list[nodes.Node] = [nodes.Name(name) for name in outputs or ()]
    for node in nodes.walk(*body):
        if isinstance(node, nodes.Assign | nodes.MultiAssign):
            for name in names(*map(root, targets(node))):
                sources[name] += _kept(node.value)
        elif isinstance(node, nodes.Lambda):
            pending += [each for each in _kept(node.body) if isinstance(each, nodes.Lambda)]
        elif isinstance(node, nodes.Declaration) and outputs is not None:
            pending += [nodes.Name(each.name) for each in node.variables]
    for each in pending:
        pending += sources.pop(each.name, []) if isinstance(each, nodes.Name) else []
    return {each for each in pending if isinstance(each, nodes.Lambda)}


class Later:
    """For each point of a body, the variables whose present value some later statement `uses`."""

    def __init__(
        self, body: nodes.Block, uses: Callable[[nodes.Statement], Iterable[str]], at_exit: Iterable[str] = ()
    ) -> None:
        self._bits: dict[str, int] = {}
        self._uses = cache(lambda statement: self._mask(uses(statement)))
        self._exit = self._mask(at_exit)
        self._after: dict[nodes.Statement, int] = {}
        self._ahead: dict[nodes.Statement, int] = {}
        self._heads: dict[nodes.Statement, int] = {}
        while True:
            heads = dict(self._heads)
            self._entry = self._block(body, self._exit, (0, 0), 0)
            if heads == self._heads:
                break

    def at_entry(self, name: str) -> bool:
        return bool(self._entry & self._bits.get(name, 0))

    def after(self, statement: nodes.Statement, name: str) -> bool:
        return bool(self._after.get(statement, -1) & self._bits.get(name, 0))

    def before(self, statement: nodes.Statement, name: str) -> bool:
        return bool(self._ahead[statement] & self._bits.get(name, 0))

    def at_head(self, loop: Loop, name: str) -> bool:
        return bool(self._heads[loop] & self._bits.get(name, 0))

    def _mask(self, found: Iterable[str]) -> int:
        return sum({self._bits.setdefault(name, 1 << len(self._bits)) for name in found})

    def _block(self, body: nodes.Block | None, later: int, jumps: tuple[int, int], on_error: int) -> int:
        for statement in reversed(body or []):
            self._after[statement] = later | on_error
            later = self._before(statement, later, jumps, on_error) | self._uses(statement) | on_error
            self._ahead[statement] = later
        return later

    def _before(self, statement: nodes.Statement, later: int, jumps: tuple[int, int], on_error: int) -> int:
        match statement:
            case nodes.If(branches, otherwise) | nodes.Switch(_, branches, otherwise):
                found = self._block(otherwise, later, jumps, on_error)
                for branch in branches:
                    found |= self._uses(branch) | self._block(branch.body, later, jumps, on_error)
                return found
            case nodes.For() | nodes.While():
                head = self._heads.get(statement, 0) | later
                inside = self._block(statement.body, head, (later, head), on_error)
                head |= inside & ~self._mask(_whole(statement))
                self._heads[statement] = head | (
                    self._uses(statement) if isinstance(statement, nodes.While) else 0
                )
                return head
            case nodes.Try(body, _, handler):
                return self._block(
                    body, later, jumps, on_error | self._block(handler, later, jumps, on_error)
                )
            case nodes.UnwindProtect(body, cleanup):
                last = self._block(cleanup, later | self._exit | jumps[0] | jumps[1], jumps, on_error)
                return self._block(body, last, jumps, on_error | last)
            case nodes.Break():
                return jumps[0]
            case nodes.Continue():
                return jumps[1]
            case nodes.Return():
                return self._exit
        return later & ~self._mask(_whole(statement))
