"""What a run was seen to do that Octave does otherwise. It names a cause where no edit proves one."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

ROUNDINGS = {"round", "around", "rint"}
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Pow: np.power,
    ast.MatMult: np.matmul,
}


class Symptom(NamedTuple):
    kind: str
    line: int
    message: str


def called_name(node: ast.AST | None) -> str | None:
    """`sum` for `sum(x)`, `np.sum(x)` and `x.sum()`."""
    if not isinstance(node, ast.Call):
        return None
    return getattr(node.func, "attr", None) or getattr(node.func, "id", None)


def symptom_of(node: ast.expr, value: Any, value_of: Callable[[ast.expr], Any]) -> Symptom | None:
    if isinstance(node, ast.BinOp):
        return _of_operator(node, value, value_of(node.left), value_of(node.right))
    if not isinstance(node, ast.Call):
        return None
    if isinstance(value, dict) and value.get("success") is not None and not value["success"]:
        return Symptom("optimiser-stopped", node.lineno, f"The optimiser stops early: {value.get('message')}")
    receiver = value_of(node.func.value) if isinstance(node.func, ast.Attribute) else None
    operand: Any = receiver if _is_numbers(receiver) else value_of(node.args[0]) if node.args else None
    if not _is_numbers(operand) or np.iscomplexobj(operand):
        return None
    if called_name(node) in ("log", "log2", "log10") and np.any(operand == 0):
        return Symptom("log-of-zero", node.lineno, "It takes log(0), which is -Inf, and 0 * -Inf is NaN.")
    if (
        called_name(node) in ROUNDINGS
        and _is_numbers(value)
        and np.any(np.abs(operand) - np.abs(value) == 0.5)
    ):
        return Symptom(
            "rounding-ties", node.lineno, "It rounds a half to the even number; Octave rounds it away from 0."
        )
    return None


def _of_operator(node: ast.BinOp, value: Any, left: Any, right: Any) -> Symptom | None:
    if not all(map(_is_numbers, (value, left, right))):
        return None
    shapes = sorted([np.shape(left), np.shape(right)], key=len)
    if len(shapes[0]) == 1 and shapes[1] == (*shapes[0], 1) and np.size(value) > np.size(left):
        message = (
            f"A column meets a 1-D vector of the same length, which makes a {len(value)}x{len(value)} matrix."
        )
        return Symptom("vector-broadcast", node.lineno, message)
    if getattr(value, "dtype", np.dtype(float)).kind in "iu" and (
        operation := _ARITHMETIC.get(type(node.op))
    ):
        exact = operation(np.asarray(left, float), np.asarray(right, float))
        if not np.allclose(exact, value, rtol=1e-9, atol=0):
            return Symptom(
                "integer-overflow", node.lineno, f"The {value.dtype} result wraps around; Octave's does not."
            )
    return None


def _is_numbers(value: Any) -> bool:
    return isinstance(value, int | float) or (
        isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufc"
    )
