"""What Python's text shows of how its results are to be read."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache

from octnn.compare.model import Counter, Traits
from octnn.compare.texts import phrase_pattern

_FIELD = re.compile(r"%[-+ 0#]*\d*(?:\.\d+)?[a-z]|\{[^{}]*\}")
_DECIMALS = re.compile(r"\.(\d+)[feg]\b|\bround\(.*, *(\d+)\)|\.round\((\d+)\)|precision *= *(\d+)")


@lru_cache(maxsize=8)
def traits_of(text: str) -> Traits:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Traits()
    prints = (each for each in ast.walk(tree) if _called(each) == "print")
    lines = (line for each in prints for line in " ".join(map(_template, each.args)).split("\n"))  # type: ignore[attr-defined]
    return Traits(
        counters={name: role for name, role in dict(_roles(tree.body)).items() if role},
        phrases=tuple(dict.fromkeys(filter(None, map(phrase_pattern, lines)))),
        decimals=frozenset(int("".join(groups)) for groups in _DECIMALS.findall(text)),
    )


def _called(node: ast.AST) -> str | None:
    return getattr(node.func, "id", None) if isinstance(node, ast.Call) else None


def _template(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=parts):
            return "".join(map(_template, parts))
        case ast.BinOp(ast.Constant(value=str(text)), ast.Mod()) | ast.Call(
            ast.Attribute(ast.Constant(value=str(text)), "format")
        ):
            return _FIELD.sub(" ", text)
    return " "


def _roles(nodes: list[ast.AST] | list[ast.stmt]) -> Iterator[tuple[str, Counter | None]]:
    """Each store to one of the module's variables, in order."""
    for node in nodes:
        if isinstance(node, ast.For):
            target = node.target.elts[0] if isinstance(node.target, ast.Tuple) else node.target
            if isinstance(target, ast.Name):
                has_break = any(isinstance(each, ast.Break) for each in ast.walk(node))
                yield target.id, Counter(_start(node.iter), has_break)
            yield from _roles([*node.body, *node.orelse])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id, None
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
            yield from _roles(list(ast.iter_child_nodes(node)))


def _start(values: ast.expr) -> float | None:
    match values:
        case ast.Call(ast.Name("range" | "enumerate"), [_], []):
            return 0
        case (
            ast.Call(ast.Name("range"), [ast.Constant(value=int(start)), _, *_])
            | ast.Call(ast.Name("enumerate"), [_, ast.Constant(value=int(start))])
            | ast.Call(ast.Name("enumerate"), [_], [ast.keyword(value=ast.Constant(value=int(start)))])
        ):
            return start
    return None
