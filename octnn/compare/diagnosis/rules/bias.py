"""A penalty that takes in the bias, which Octave's leaves out."""

import ast
import re
from collections.abc import Iterator

from octnn.compare.diagnosis.edits import Code, Edit, Proposal, rule
from octnn.compare.diagnosis.rules.calls import is_operand, is_result, is_used, operands
from octnn.compare.diagnosis.symptoms import called_name

BIAS = "The penalty takes in the bias (the first entry or column), which Octave's leaves out."
_STRENGTH = re.compile(r"lam|lmb|reg|decay|penal|ridge|shrink|\bl2\b|\bwd\b", re.IGNORECASE)


def is_penalised(code: Code, node: ast.AST) -> bool:
    """Whether the statement, or its variable's next use, has to do with a penalty's strength."""
    statement = code.statement(node)
    targets = {
        each.id
        for each in ast.walk(statement)
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
    }
    statements = (
        each
        for each in ast.walk(code.scope(node))
        if isinstance(each, ast.Assign | ast.AugAssign | ast.Return)
    )
    users = [each for each in statements if targets & {getattr(name, "id", "") for name in ast.walk(each)}]
    return any(_STRENGTH.search(code.source(each)) for each in [statement, *users])


@rule(ast.expr, "bias-regularised", BIAS, repeats=True)
def slice_off_the_bias(code: Code, node: ast.expr) -> Iterator[Proposal]:
    """Where a sum follows, the shorter array does as well."""
    fact = code.fact(node)
    if (
        isinstance(node, ast.Name | ast.Subscript | ast.Call)
        and fact.ndim in (1, 2)
        and is_used(code, node)
        and _is_squared(code, node)
    ):
        cuts = ["[:, 1:]", "[1:]"] if fact.ndim == 2 and fact.shape and fact.shape[1] > 1 else ["[1:]"]
        yield from (code.swap(node, code.source(node) + each) for each in cuts)


@rule(ast.expr, "bias-regularised", BIAS, tier=1, repeats=True)
def zero_the_bias(code: Code, node: ast.expr) -> Iterator[Proposal]:
    fact, text = code.fact(node), code.source(node)
    if (
        isinstance(node, ast.Name)
        and fact.ndim in (1, 2)
        and is_operand(code, node)
        and is_penalised(code, node)
    ):
        yield from (code.swap(node, each) for each in _zeroed(text, fact.ndim))


@rule(ast.expr, "bias-regularised", BIAS, tier=1)
def zero_the_bias_anywhere(code: Code, node: ast.expr) -> Iterator[Proposal]:
    fact = code.fact(node)
    if isinstance(node, ast.Call) and called_name(node) in ("eye", "identity") and node.args:
        yield code.swap(node, f"np.diag(np.arange({code.source(node.args[0])}) > 0)")
    elif fact.ndim in (1, 2) and is_used(code, node) and not isinstance(node, ast.BinOp):
        tier = 1 if is_penalised(code, node) or is_result(code, node) else 2
        for each in _zeroed(code.atom(node), fact.ndim):
            yield Edit("bias-regularised", BIAS, node.lineno, (code.swap(node, each),), tier)


@rule(ast.Name, "bias-regularised", BIAS, tier=1)
def spare_the_bias_from_decay(code: Code, node: ast.Name) -> Iterator[Proposal]:
    """`w * (1 - rate)`: the strength itself becomes a vector that starts with 0."""
    if code.fact(node).ndim == 0 and _STRENGTH.search(node.id) and is_operand(code, node):
        names = {
            each.id: code.fact(each) for each in ast.walk(code.statement(node)) if isinstance(each, ast.Name)
        }
        for name in (name for name, fact in names.items() if fact.ndim > 0):
            yield code.swap(node, f"{node.id} * (np.arange({name}.shape[-1]) > 0)")


@rule(ast.BinOp | ast.AugAssign | ast.Assign, "bias-regularised", BIAS, tier=1)
def drop_the_bias_term(code: Code, node: ast.BinOp | ast.AugAssign | ast.Assign) -> Iterator[Proposal]:
    """Where the bias is a variable or an entry of its own, its term of the penalty goes."""
    if isinstance(node, ast.Assign):
        target = node.targets[0]
        if isinstance(target, ast.Subscript) and re.fullmatch(
            r"[0:, ()]*0[0:, ()]*", code.source(target.slice)
        ):
            yield code.swap(node.value, "0")
    elif isinstance(node, ast.AugAssign):
        if isinstance(node.op, ast.Add | ast.Sub) and _STRENGTH.search(code.source(node.value)):
            yield code.swap(node.value, "0")
    elif isinstance(node.op, ast.Add | ast.Sub) and is_penalised(code, node):
        yield code.swap(node, code.source(node.left))
        yield code.swap(node, "-" * isinstance(node.op, ast.Sub) + code.term(node.right))


def _zeroed(text: str, ndim: int) -> list[str]:
    if ndim == 1:
        return [f"np.r_[0, {text}[1:]]"]
    return [f"np.c_[np.zeros(len({text})), {text}[:, 1:]]", f"np.r_[0 * {text}[:1], {text}[1:]]"]


def _is_squared(code: Code, node: ast.expr) -> bool:
    """Whether it is part of a norm: raised to a power, multiplied by itself, or given to abs or norm."""
    parent = code.parents[node]
    if isinstance(parent, ast.BinOp):
        same = code.source(parent.left).removesuffix(".T") == code.source(parent.right)
        return same or (isinstance(parent.op, ast.Pow) and node is parent.left)
    if isinstance(parent, ast.Attribute):
        parent = code.parents[parent]
    if isinstance(parent, ast.Call) and called_name(parent) in ("dot", "vdot", "inner"):
        return len({code.source(each) for each in operands(parent)}) == 1
    return called_name(parent) in ("abs", "square", "norm", "power") or (
        is_result(code, node) and is_penalised(code, node)
    )
