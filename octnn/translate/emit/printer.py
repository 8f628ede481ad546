"""Terms as text, with no more brackets than Python needs."""

import ast
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from octnn.translate.terms import Term

LAMBDA, CHOICE, OR, AND, NOT, COMPARISON, BIT_OR, BIT_XOR, BIT_AND, SUM, PRODUCT, UNARY, POWER, ATOM = range(
    14
)
_BINDING: dict[type, int] = {
    **dict.fromkeys([ast.Add, ast.Sub], SUM),
    **dict.fromkeys([ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult], PRODUCT),
    **dict.fromkeys([ast.USub, ast.UAdd, ast.Invert], UNARY),
    ast.Pow: POWER,
    ast.BitOr: BIT_OR,
    ast.BitXor: BIT_XOR,
    ast.BitAnd: BIT_AND,
    ast.Not: NOT,
    ast.And: AND,
    ast.Or: OR,
    ast.Compare: COMPARISON,
    ast.IfExp: CHOICE,
    ast.Lambda: LAMBDA,
}
_HOLE = re.compile(r"\$(\d+|\*)")
# A template may be a statement, a header, an argument, a subscript or an entry of a dict.
_FRAMES = ("{}", "{}: pass", "if 0: pass\n{}: pass", "_({})", "_[{}]", "{{{}}}", "try: pass\n{}: pass")


class _Template(NamedTuple):
    binding: int
    pieces: list[str]
    holes: list[tuple[int, int]]  # each one's operand, or -1 for the rest; and how tightly it must bind


def _binding(node: ast.AST) -> int:
    return _BINDING.get(type(getattr(node, "op", node)), ATOM)


def _needed(parent: ast.AST, child: ast.AST) -> int:
    own = _binding(parent)
    match parent:
        case ast.BinOp(left, ast.Pow()):
            return ATOM if child is left else UNARY
        case ast.BinOp(left):
            return own + (child is not left)
        case ast.BoolOp(values=[first, *_]):
            return own if child is first else NOT
        case ast.UnaryOp():
            return NOT if own == NOT else POWER
        case ast.Dict([None, *_], [first, *_]) if child is first:
            return BIT_OR
        case ast.Compare() | ast.Starred():
            return BIT_OR
        case ast.IfExp(orelse=last):
            return CHOICE if child is last else OR
        case ast.comprehension():
            return OR
        case ast.Attribute(value=base) | ast.Subscript(value=base) | ast.Call(func=base) if child is base:
            return ATOM
    return LAMBDA


@lru_cache(maxsize=4096)
def _compiled(template: str) -> _Template:
    pieces, numbers = _HOLE.split(template)[::2], _HOLE.findall(template)
    source = "".join(f"{piece}_hole{place}" for place, piece in enumerate(pieces[:-1])) + pieces[-1]
    source = re.sub(r"(\{\*\*\w+, )", r"\1**", source)  # the rest of a dict are entries
    for frame in _FRAMES:
        try:
            tree = ast.parse(frame.format(source))
        except SyntaxError:
            continue
        needs = {
            child.id: _needed(parent, child)
            for parent in ast.walk(tree)
            for child in ast.iter_child_nodes(parent)
            if isinstance(child, ast.Name)
        }
        top = tree.body[0]
        binding = _binding(top.value) if frame == "{}" and isinstance(top, ast.Expr) else ATOM
        holes = [
            (-1 if number == "*" else int(number), needs.get(f"_hole{place}", LAMBDA))
            for place, number in enumerate(numbers)
        ]
        return _Template(binding, pieces, holes)
    raise ValueError(f"{template!r} is not a template")


class Printer:
    """`resolve` gives the terms that are known only once inference has ended."""

    def __init__(self, resolve: Callable[[Term], Term]) -> None:
        self._resolve = resolve

    def text(self, term: Term) -> str:
        return self._printed(term)[0]

    def _printed(self, term: Term) -> tuple[str, int]:
        term = self._resolve(term)
        if not term.operands:
            is_atom = (
                term.template.isidentifier()
                or term.made_by("verbatim")
                or term.template[:1] in "'\"0123456789"
            )
            return term.template, ATOM if is_atom else _compiled(term.template).binding
        if term.template == "f-string":
            return self._f_string(term), ATOM
        binding, pieces, holes = _compiled(term.template)
        printed = [self._printed(each) for each in term.operands]
        rest = printed[1 + max(number for number, _ in holes) :]
        texts = [pieces[0]]
        for (number, needed), piece in zip(holes, pieces[1:], strict=True):
            operands = rest if number < 0 else [printed[number]]
            texts += [", ".join(_within(*each, needed, binding) for each in operands), piece]
        return "".join(texts), binding

    def _f_string(self, term: Term) -> str:
        """Its operands are texts, and between each two a value and its format."""
        parts = []
        for place, operand in enumerate(term.operands):
            if place % 3 == 0:
                parts.append((operand.literal or "").replace("{", "{{").replace("}", "}}"))
            elif place % 3 == 1:
                specification = term.operands[place + 1].literal
                parts.append(f"{{{self.text(operand)}{f':{specification}' if specification else ''}}}")
        return f"f{''.join(parts)!r}"


def _within(text: str, binding: int, needed: int, outer: int) -> str:
    # Brackets around an `and` within an `or` spare the reader Python's precedence.
    is_unclear = (binding, outer) == (AND, OR) or (needed == ATOM and outer == ATOM and text.isdigit())
    return f"({text})" if binding < needed or is_unclear else text
