"""The path to the part that is written, and what is known of its growth."""

from typing import NamedTuple

from octnn.syntax import nodes
from octnn.translate.builtins.indexing import is_one
from octnn.translate.lower.unparse import unparse
from octnn.translate.scope import Scope
from octnn.translate.terms import Term
from octnn.translate.types.sizes import Size
from octnn.translate.types.values import (
    Type,
)

DELETE = Term("rt.DELETE")


class Step(NamedTuple):
    kind: str  # "(", "{" or "."
    arguments: list[Term]  # the subscripts, or the field's name


class Write(NamedTuple):
    statements: list[Term]
    type: Type  # of the whole, afterwards


def appends(scope: Scope, term: Term, length: Size) -> bool:
    return is_one(term) and term.is_total and scope.same(term.array.value, length + 1)


def never_grew(scope: Scope) -> bool:
    return _is_read_too(scope.statement) or scope.trusts(lambda shapes: shapes[0] == shapes[1])


def _is_read_too(node: nodes.Statement) -> bool:
    """As in `x(i) = x(i) + 1`, where the reading raises before anything could grow."""
    if not isinstance(node, nodes.Assign) or not isinstance(node.target, nodes.Index):
        return False
    if not all(
        isinstance(each, nodes.Name | nodes.Number | nodes.Binary | nodes.Colon)
        for each in nodes.walk(*node.target.arguments)
    ):
        return False
    operands: list[nodes.Node] = [node.value]
    for each in operands:
        if isinstance(each, nodes.Paren | nodes.Unary) or (
            isinstance(each, nodes.Binary) and each.operator[0] not in "&|"
        ):
            operands += nodes.children(each)
    return bool(node.operator) or unparse(node.target) in (
        unparse(each) for each in operands if isinstance(each, nodes.Index)
    )
