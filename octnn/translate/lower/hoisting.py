"""`[a, b] = f()` within an expression, as a statement before it. Its value is the first that it assigns."""

from dataclasses import replace

from octnn.syntax import nodes
from octnn.translate.analysis import variables
from octnn.translate.lower.rewriting import placed, rewritten
from octnn.translate.refusal import Refusal


def _is_multiple(node: nodes.Node) -> bool:
    return isinstance(node, nodes.AssignExpression) and isinstance(node.target, nodes.Matrix)


def _own_parts(statement: nodes.Statement) -> list[nodes.Node]:
    """What is computed once, as the statement begins."""
    if isinstance(statement, nodes.If):
        return [statement.branches[0].test]
    if isinstance(statement, nodes.While | nodes.DoUntil):
        return []
    return [each for each in nodes.children(statement) if isinstance(each, nodes.Expression)]


def hoisted(statement: nodes.Statement) -> nodes.Block | None:
    """None if the statement has no such assignment."""
    heads = [statement, *getattr(statement, "branches", ()), *getattr(statement, "cases", ())]
    expressions = (
        each for head in heads for each in nodes.children(head) if isinstance(each, nodes.Expression)
    )
    inner = next(filter(_is_multiple, nodes.walk(*expressions)), None)
    if not isinstance(inner, nodes.AssignExpression):
        return None
    parts, targets = list(nodes.walk(*_own_parts(statement))), variables.targets(inner)
    if inner not in parts and isinstance(statement, nodes.If):  # it is in an `elseif`
        first, *rest = statement.branches
        return [replace(statement, branches=[first], otherwise=[replace(statement, branches=rest)])]
    kept = next((each for each in targets if not isinstance(each, nodes.Ignored)), None)
    if inner not in parts or not isinstance(kept, nodes.Name) or not _may_go_first(inner, parts):
        raise Refusal("octnn cannot port an assignment in this place: make it a statement of its own", inner)
    place = inner.line, inner.column
    left = rewritten(
        statement, lambda each: kept if _is_multiple(each) and (each.line, each.column) == place else each
    )
    return [placed(inner, nodes.MultiAssign(targets, inner.value)), left]


def _may_go_first(inner: nodes.AssignExpression, parts: list[nodes.Node]) -> bool:
    """Whether it always runs, and nothing else in the statement reads what it assigns."""
    later = [each.right for each in parts if isinstance(each, nodes.Binary) and each.operator[0] in "&|"]
    lambdas = [each for each in parts if isinstance(each, nodes.Lambda)]
    within, assigned = set(nodes.walk(inner)), variables.assigned(inner)
    return inner not in nodes.walk(*later, *lambdas) and not any(
        isinstance(each, nodes.Name) and each.name in assigned and each not in within for each in parts
    )
