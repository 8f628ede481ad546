"""Reading calls, whichever way they are spelt."""

import ast

import numpy as np

from octnn.compare.diagnosis.edits import Code, Replacement

_MODULES = {"np", "numpy", "linalg", "la", "LA", "scipy", "math", "special", "stats"}


def keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((each.value for each in call.keywords if each.arg == name), None)


def is_method(call: ast.Call) -> bool:
    """`x.sum()` rather than `np.sum(x)`."""
    if not isinstance(call.func, ast.Attribute):
        return False
    owner = call.func.value
    return (getattr(owner, "id", None) or getattr(owner, "attr", None)) not in _MODULES


def operands(call: ast.Call) -> list[ast.expr]:
    """The positional arguments, with a method's receiver first."""
    receiver = [call.func.value] if isinstance(call.func, ast.Attribute) and is_method(call) else []
    return [*receiver, *call.args]


def renamed(code: Code, call: ast.Call, name: str) -> Replacement:
    """The call of another NumPy function on the same arguments."""
    if isinstance(call.func, ast.Attribute) and is_method(call) and hasattr(np.ndarray, name):
        return code.swap(call.func, f"{code.atom(call.func.value)}.{name}")
    arguments = ", ".join(code.source(each) for each in [*operands(call), *call.keywords])
    return code.swap(call, f"np.{name}({arguments})")


def is_operand(code: Code, node: ast.AST) -> bool:
    """Whether arithmetic or a comparison uses this expression's value."""
    parent = code.parents[node]
    return isinstance(parent, ast.BinOp | ast.Compare) or (
        isinstance(parent, ast.AugAssign) and node is parent.value
    )


def is_result(code: Code, node: ast.AST) -> bool:
    """Whether this expression is what a statement assigns or returns."""
    parent = code.parents[node]
    if isinstance(parent, ast.Tuple):
        return isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and is_result(code, parent)
    return (
        isinstance(parent, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Return) and node is parent.value
    )


def is_argument(code: Code, node: ast.AST) -> bool:
    parent = code.parents[node]
    return (
        node in operands(parent) if isinstance(parent, ast.Call) else isinstance(parent, ast.List | ast.Tuple)
    )


def is_receiver(code: Code, node: ast.AST) -> bool:
    """The `x` of `x.sum()`."""
    parent = code.parents[node]
    return isinstance(parent, ast.Attribute) and isinstance(code.parents[parent], ast.Call)


def is_used(code: Code, node: ast.AST) -> bool:
    return (
        is_operand(code, node) or is_result(code, node) or is_argument(code, node) or is_receiver(code, node)
    )


def ends_a_loop(code: Code, node: ast.AST) -> bool:
    """Whether this is part of the test of a `while`, or of an `if` that breaks."""
    statement = code.statement(node)
    breaks = isinstance(statement, ast.If) and isinstance(statement.body[-1], ast.Break | ast.Return)
    return (breaks or isinstance(statement, ast.While)) and not code.fact(node).is_whole
