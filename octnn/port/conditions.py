"""Tests, and the operators that stop early."""

from collections.abc import Callable

from octnn.port import operators
from octnn.port.code import Code, apply, helper, infix
from octnn.port.kinds import TRUTH, Kind
from octnn.port.scope import Scope
from octnn.syntax import nodes

Value = Callable[[Scope, nodes.Expression], Code]


def condition(scope: Scope, node: nodes.Expression, value: Value) -> Code:
    """The test of an `if` or a `while`, in which | and & stop early too if their left side is a scalar."""
    while isinstance(node, nodes.Paren):
        node = node.inner
    if isinstance(node, nodes.Binary) and node.operator in ("&&", "||"):
        return short_circuit(scope, node, value, as_value=False)
    return operators.truth(_lazily(scope, node, value))


def _lazily(scope: Scope, node: nodes.Expression, value: Value) -> Code:
    while isinstance(node, nodes.Paren):
        node = node.inner
    if not (isinstance(node, nodes.Binary) and node.operator in ("&", "|")):
        return value(scope, node)
    left = _lazily(scope, node.left, value)
    with scope.uncertain():
        right = _lazily(scope, node.right, value)
    if left.type.scalar:
        return infix(_as_bool(left), "and" if node.operator == "&" else "or", _as_bool(right), TRUTH)
    if ":=" in right.text:
        raise scope.refusal(
            "octnn cannot port an assignment here: make it a statement of its own", node.right
        )
    return helper("both" if node.operator == "&" else "either", left, f"lambda: {right.accepted}")


def _as_bool(code: Code) -> Code:
    test = operators.truth(code)
    return test if test.type.kind is Kind.BOOL else apply("bool", test, type=TRUTH)


def short_circuit(scope: Scope, node: nodes.Binary, value: Value, as_value: bool) -> Code:
    judge = _as_bool if as_value else operators.truth
    left = judge(value(scope, node.left))
    with scope.uncertain():
        right = judge(value(scope, node.right))
    if right.text == str(node.operator == "&&"):  # it changes nothing
        return left
    return infix(left, "and" if node.operator == "&&" else "or", right, TRUTH)
