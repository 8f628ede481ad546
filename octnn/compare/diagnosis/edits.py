"""Small edits of Python text that keep its layout, and the table of rules that propose them."""

import ast
import itertools
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from octnn.compare.diagnosis.observe import Fact, Observation, place_of
from octnn.compare.model import PortedLine

Replacement = tuple[int, int, str]
"""The start and end of a stretch of UTF-8 text, and what takes its place."""

_LOOSEST, _TIGHTEST = 0, 5
_BINDING = {
    ast.Add: 1,
    ast.Sub: 1,
    ast.Mult: 2,
    ast.Div: 2,
    ast.MatMult: 2,
    ast.FloorDiv: 2,
    ast.Mod: 2,
    ast.Pow: 4,
}


@dataclass(frozen=True)
class Edit:
    kind: str
    why: str
    line: int
    replacements: tuple[Replacement, ...]
    tier: int = 0  # lower tiers are likelier, and are tried first
    places: int = 1  # more, where it mends one mistake that is made in several
    imports: tuple[str, ...] = ()
    ported: PortedLine | None = None  # where it is the translator's

    def applied_to(self, text: str) -> str:
        data = text.encode()
        for start, end, new in sorted(self.replacements, reverse=True):
            data = data[:start] + new.encode() + data[end:]
        return data.decode()

    @property
    def growth(self) -> int:
        return sum(len(new) - (end - start) for start, end, new in self.replacements)

    def overlaps(self, other: "Edit") -> bool:
        pairs = itertools.product(self.replacements, other.replacements)
        return any(mine[0] <= theirs[1] and theirs[0] <= mine[1] for mine, theirs in pairs)


class Code:
    """A program's text and tree, with what one run showed of each expression."""

    def __init__(self, text: str, seen: Observation | None = None, octave_text: str = "") -> None:
        self.text, self.seen, self.octave_text = text, seen or Observation(), octave_text
        self.tree = ast.parse(text)
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self._data = text.encode()
        self._line_starts = [0, *(match.end() for match in re.finditer(b"\n", self._data))]

    def fact(self, node: ast.AST | None) -> Fact:
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            return Fact((), None, isinstance(node.value, int))
        return self.seen.facts.get(place_of(node), Fact()) if isinstance(node, ast.expr) else Fact()

    def ran(self) -> Iterator[Any]:
        """The nodes of the statements of which some part has run, in the order of the text."""
        nodes = [node for node in ast.walk(self.tree) if isinstance(node, ast.expr | ast.stmt)]
        statements = {self.statement(node) for node in nodes if place_of(node) in self.seen.facts}
        return iter(
            sorted(
                (node for node in nodes if self.statement(node) in statements or self._is_setting(node)),
                key=place_of,
            )
        )

    def _is_setting(self, node: ast.AST) -> bool:
        """Part of an assignment of a plain number that was used, which leaves no fact of its own."""
        statement = self.statement(node)
        if not (isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)):
            return False
        return self.source(statement.targets[0]) in self._names_read

    @cached_property
    def _names_read(self) -> set[str]:
        names = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return {node.id for node in names if place_of(node) in self.seen.facts}

    def statement(self, node: ast.AST) -> Any:
        return next(each for each in (node, *self.ancestors(node)) if isinstance(each, ast.stmt))

    def scope(self, node: ast.AST) -> Any:
        return next(each for each in self.ancestors(node) if isinstance(each, ast.FunctionDef | ast.Module))

    def tidying_lines(self) -> set[int]:
        """Lines such as `y = y.ravel()`, which only bring a parameter into the form that the code expects."""
        return {
            node.lineno
            for node in ast.walk(self.tree)
            if isinstance(node, ast.Assign)
            and isinstance(node.value, ast.Call | ast.Subscript | ast.Tuple)
            and _names(node.targets[0])
            <= _names(node.value) & {getattr(each, "arg", "") for each in ast.walk(self.scope(node))}
        }

    def ancestors(self, node: ast.AST) -> Iterator[Any]:
        while node in self.parents:
            yield (node := self.parents[node])

    def span(self, node: Any) -> tuple[int, int]:
        return self._line_starts[node.lineno - 1] + node.col_offset, self._line_starts[
            node.end_lineno - 1
        ] + node.end_col_offset

    def line_of(self, replacement: Replacement) -> int:
        start, end, _ = replacement
        return bisect_right(self._line_starts, end - len(self._data[start:end].lstrip(b", \t\n")))

    def source(self, node: ast.AST) -> str:
        return self._data[slice(*self.span(node))].decode()

    def atom(self, node: ast.AST, binding: int = _TIGHTEST) -> str:
        """Its source, in parentheses unless it binds at least this tightly."""
        is_number = isinstance(node, ast.Constant) and binding == _TIGHTEST
        return f"({self.source(node)})" if _binding(node) < binding or is_number else self.source(node)

    def term(self, node: ast.AST) -> str:
        """Its source, fit to stand left of `*` or `/`."""
        return self.atom(node, _BINDING[ast.Mult])

    def swap(self, node: ast.AST, new: str) -> Replacement:
        """`new` in the place of an expression, in parentheses where its place needs them."""
        start, end = self.span(node)
        is_enclosed = self._data[:start].rstrip().endswith(b"(") and self._data[end:].lstrip().startswith(
            b")"
        )
        is_bare = not (is_enclosed or new.startswith("*"))  # A starred item is no expression.
        if is_bare and _binding(ast.parse(f"({new})", mode="eval").body) < self._needed_binding(node):
            new = f"({new})"
        return start, end, new

    def operator(self, left: ast.AST, right: ast.AST, new: str) -> Replacement:
        """`new` in the place of the operator between two operands."""
        start, end = self.span(left)[1], self.span(right)[0]
        between = re.sub(rb"#.*", lambda comment: b" " * len(comment[0]), self._data[start:end])
        found = re.search(rb"[^\s()\\]+", between)
        assert found
        return start + found.start(), start + found.end(), new

    def keywords(self, call: ast.Call, **values: str | None) -> Replacement:
        """The call with these keyword arguments set, or dropped where the value is None."""
        arguments: list[Any] = sorted([*call.args, *call.keywords], key=place_of)
        first = next(
            (index for index, each in enumerate(arguments) if getattr(each, "arg", None) in values),
            len(arguments),
        )
        kept = [self.source(each) for each in arguments[first:] if getattr(each, "arg", None) not in values]
        tail = [*kept, *(f"{name}={value}" for name, value in values.items() if value is not None)]
        end = self.span(call)[1] - 1
        end = len(self._data[:end].rstrip(b" \t\n,"))
        start = self.span(arguments[first])[0] if first < len(arguments) else end
        start = len(self._data[:start].rstrip(b" \t\n,"))
        return start, end, "".join(f", {each}" for each in tail)[2 * (first == 0) :]

    def line_before(self, statement: ast.stmt, new: str) -> Replacement:
        start = self.span(statement)[0]
        return start, start, self._indented(statement, f"{new}\n")

    def lines_instead(self, statement: ast.stmt, new: str) -> Replacement:
        return *self.span(statement), self._indented(statement, new)

    def _indented(self, statement: ast.stmt, lines: str) -> str:
        indent = self._data[self._line_starts[statement.lineno - 1] : self.span(statement)[0]].decode()
        return lines.replace("\n", "; " if indent.strip() else f"\n{indent}")

    def _needed_binding(self, node: ast.AST) -> int:
        parent = self.parents[node]
        if isinstance(parent, ast.BinOp):
            return _binding(parent) + (
                node is (parent.left if isinstance(parent.op, ast.Pow) else parent.right)
            )
        if isinstance(parent, ast.UnaryOp | ast.Compare):
            return _binding(parent) + 1
        is_base = isinstance(parent, ast.Attribute | ast.Subscript) and node is parent.value
        return _TIGHTEST if is_base else _LOOSEST


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _binding(node: ast.AST) -> int:
    if isinstance(node, ast.BinOp):
        return _BINDING.get(type(node.op), _LOOSEST)
    if isinstance(node, ast.UnaryOp):
        return _LOOSEST if isinstance(node.op, ast.Not) else 3
    return (
        _LOOSEST
        if isinstance(node, ast.Compare | ast.BoolOp | ast.IfExp | ast.Lambda | ast.Tuple)
        else _TIGHTEST
    )


Proposal = Replacement | Edit
Rule = Callable[[Code, Any], Iterable[Proposal]]
_RULES: list[tuple[Rule, Any, Edit, bool]] = []


def rule(nodes: Any, kind: str, why: str, tier: int = 0, repeats: bool = False) -> Callable[[Rule], Rule]:
    """Register a function that proposes replacements for a node, or whole edits where it knows better.

    A mistake that `repeats` is one that people make in several places at once: those are also tried together.
    """

    def register(propose: Rule) -> Rule:
        _RULES.append((propose, nodes, Edit(kind, why, 0, (), tier), repeats))
        return propose

    return register


def proposals(code: Code) -> Iterator[Edit]:
    nodes = list(code.ran())
    for propose, types, template, repeats in _RULES:
        firsts = []
        for node in (node for node in nodes if isinstance(node, types)):
            for turn, each in enumerate(propose(code, node)):
                edit = (
                    each
                    if isinstance(each, Edit)
                    else replace(template, line=code.line_of(each), replacements=(each,))
                )
                yield edit
                if turn == 0 and edit.tier < 3:
                    firsts.append(edit)
        if repeats:
            groups = [
                list(group)
                for _, group in itertools.groupby(
                    sorted(firsts, key=lambda edit: edit.line), key=lambda edit: edit.line
                )
            ]
            yield from filter(None, map(together, [group for group in [*groups, firsts] if len(group) > 1]))


def together(edits: list[Edit]) -> Edit | None:
    """One edit that makes them all, and bears the first's name; None if two touch."""
    if any(one.overlaps(other) for one, other in itertools.combinations(edits, 2)):
        return None
    first = min(edits, key=lambda edit: edit.line)
    replacements = tuple(each for edit in edits for each in edit.replacements)
    return replace(first, replacements=replacements, places=len(edits))
