"""Writes that are proven to append: `x(k) = v`, where `x` and `k` grow in step."""

from collections.abc import Iterator
from typing import NamedTuple

from octnn.syntax import nodes
from octnn.translate.analysis import variables
from octnn.translate.lower.unparse import unparse


class Append(NamedTuple):
    statement: nodes.Assign
    name: str
    axis: int | None  # None for a single subscript
    counter: str
    lead: int  # at the head of the loop, the length is the counter plus this


def appends_in(loop: variables.Loop) -> Iterator[Append]:
    """They append in every turn, if they do in the first."""
    inner = [each for each in nodes.walk(*loop.body) if isinstance(each, nodes.Statement)]
    writers: dict[str, list[nodes.Statement]] = {}
    for each in inner:
        for name in variables.binds(each):
            writers.setdefault(name, []).append(each)
    for block in [loop.body, *(each.body for each in inner if isinstance(each, nodes.Branch))]:
        for place, node in enumerate(block):
            found = _subscripted(node)
            if found is None or not _is_sole_growth(node, writers[found[0]], block[place:]):
                continue
            name, axis, counter, offset = found
            lead = _lead(loop, block, place, counter, writers.get(counter, []))
            if lead is not None:
                yield Append(node, name, axis, counter, offset + lead)  # type: ignore[arg-type]


def _first_step(node: nodes.Statement) -> nodes.Index | nodes.CellIndex | None:
    target = node.target if isinstance(node, nodes.Assign) and not node.operator else None
    while isinstance(target, variables.ACCESSES) and not isinstance(target.base, nodes.Name):
        target = target.base
    is_deletion = (
        isinstance(node, nodes.Assign) and isinstance(node.value, nodes.Matrix) and not node.value.rows
    )
    return target if isinstance(target, nodes.Index | nodes.CellIndex) and not is_deletion else None


def _subscripted(node: nodes.Statement) -> tuple[str, int | None, str, int] | None:
    step = _first_step(node)
    arguments = step.arguments if step else []
    moving = [
        place
        for place, each in enumerate(arguments)
        if not isinstance(each, nodes.Colon) and getattr(each, "value", 0) != 1
    ]
    if step is None or len(moving) != 1 or len(arguments) > 2:
        return None
    name, axis = next(variables.names(step.base)), moving[0] if len(arguments) == 2 else None
    match arguments[moving[0]]:
        case nodes.Name(counter):
            return name, axis, counter, 0
        case nodes.Binary("+" | "-" as sign, nodes.Name(counter), nodes.Number(float(by))) if by.is_integer():
            return name, axis, counter, int(by) if sign == "+" else -int(by)
    return None


def _is_sole_growth(node: nodes.Statement, writers: list[nodes.Statement], rest: nodes.Block) -> bool:
    """Any other write of the variable comes later within the same block, and to the same item."""
    later = set(nodes.walk(*rest))
    return all(each is node or (each in later and _is_same_item(each, node)) for each in writers)


def _lead(
    loop: variables.Loop, block: nodes.Block, place: int, counter: str, writers: list[nodes.Statement]
) -> int | None:
    if not writers:
        is_stepping = block is loop.body and _steps_by_one(loop, counter)
        return -1 if is_stepping and not variables.jumps(block[:place], nodes.Continue) else None
    if len(writers) > 1 or writers[0] not in block or counter in variables.binds(loop):
        return None
    step = block.index(writers[0])
    between = block[min(place, step) : max(place, step)]
    if not _is_increment(writers[0], counter) or variables.jumps(between, nodes.Continue):
        return None
    if step < place:
        return 0
    later = (each for each in nodes.walk(*block[step:]) if isinstance(each, nodes.Statement))
    return None if any(_is_same_item(each, block[place]) for each in later) else -1


def _steps_by_one(loop: variables.Loop, counter: str) -> bool:
    match loop:
        case nodes.For(nodes.Name(name), values) if name == counter:
            values = variables.bare(values)
            return isinstance(values, nodes.Range) and getattr(values.step, "value", values.step or 1) == 1
    return False


def _is_same_item(a: nodes.Statement, b: nodes.Statement) -> bool:
    first, second = _first_step(a), _first_step(b)
    return first is not None and second is not None and unparse(first) == unparse(second)


def _is_increment(node: nodes.Statement, counter: str) -> bool:
    match node:
        case nodes.Assign(nodes.Name(), nodes.Number(1), "+"):
            return True
        case nodes.Assign(nodes.Name(), nodes.Binary("+", nodes.Name(name), nodes.Number(1)), None):
            return name == counter
    return False
