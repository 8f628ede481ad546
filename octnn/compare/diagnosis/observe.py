"""Watching one run inside the sandbox: what each line assigns, and what each expression is."""

import ast
import builtins
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from octnn.compare.diagnosis.objective import Minimisation, minimisation_of
from octnn.compare.diagnosis.symptoms import Symptom, called_name, symptom_of
from octnn.compare.model import Assignment, Outcome
from octnn.compare.python.calling import Calling, from_python
from octnn.compare.python.effects import is_unchanged
from octnn.compare.python.program import Program
from octnn.compare.python.screen import Screen

RETURNED = "return"
_VALUES_A_LINE = 6
_LOOKS_AT_AN_EXPRESSION = 30
_MOST_COPIED = 100_000
_WATCHED = (
    ast.Name,
    ast.Attribute,
    ast.Subscript,
    ast.Call,
    ast.BinOp,
    ast.UnaryOp,
    ast.Compare,
    ast.List,
    ast.IfExp,
    ast.Lambda,
    ast.Tuple,
)

Place = tuple[int, int, int | None, int | None]


class Fact(NamedTuple):
    """What an expression was when it first ran."""

    shape: tuple[int, ...] | None = None  # None where it is no number and no array
    dtype: Any = None
    is_whole: bool = False
    is_svd_v: bool = False  # the third result of an svd

    @property
    def ndim(self) -> int:
        return -1 if self.shape is None else len(self.shape)


@dataclass
class Observation:
    outcome: Outcome | None = None
    assignments: list[Assignment] = field(default_factory=list)
    facts: dict[Place, Fact] = field(default_factory=dict)
    symptoms: list[Symptom] = field(default_factory=list)
    minimisations: list[Minimisation] = field(default_factory=list)
    changes_argument_at: int | None = None
    values: dict[Place, Any] = field(default_factory=dict)  # each expression's first

    def __getstate__(self) -> dict[str, Any]:
        """The user's own objects stay in the sandbox."""
        return vars(self) | {"values": {}}


def place_of(node: Any) -> Place:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def observe(program: Program, text: str, screen: Screen, calling: Calling, expressions: bool) -> Observation:
    """Run the first differing case. Watching the `expressions` too is several times slower."""
    case = screen.standard.cases[screen.order[0]]
    watcher = _Watcher(
        calling.arguments(case.arguments), calling.arguments(case.arguments), expressions, str(program.file)
    )
    vars(builtins).update(__octnn_assigned__=watcher.assigned, __octnn_value__=watcher.value)
    with program.edited(text, partial(watcher.watch, text)):
        watcher.seen.outcome = screen.run(program, calling, screen.order[0], watcher.arguments)
    return watcher.seen


class _Watcher(ast.NodeTransformer):
    """Puts calls of its own two hooks into a tree."""

    def __init__(self, arguments: list[Any], originals: list[Any], expressions: bool, file: str) -> None:
        self._file = file
        self.arguments, self.seen = arguments, Observation()
        self._originals, self._expressions = originals, expressions
        self._counts: Counter[object] = Counter()
        self._nodes: list[ast.expr] = []
        self._plain: dict[tuple[type, Place], ast.expr] = {}
        self._svd_vs: list[Any] = []
        self._latest: dict[Place, Any] = {}

    def assigned(self, line: int, name: str | None, value: Any) -> Any:
        self._counts[line, name] += 1
        if self._counts[line, name] <= _VALUES_A_LINE:
            if name:
                values = value if name == RETURNED and isinstance(value, tuple) else [value]
                self.seen.assignments += [Assignment(line, name, from_python(each)) for each in values]
            if self._expressions and not (
                self.seen.changes_argument_at or is_unchanged(self._originals, self.arguments)
            ):
                self.seen.changes_argument_at = line
        return value

    def value(self, number: int, value: Any) -> Any:
        node = self._nodes[number]
        self._counts[number] += 1
        self._latest[place_of(node)] = value
        if self._counts[number] == 1:
            if called_name(node) == "svd" and isinstance(value, tuple):
                self._svd_vs.append(value[2])
            is_svd_v = any(value is each for each in self._svd_vs)
            self.seen.facts[place_of(node)] = _fact(value)._replace(is_svd_v=is_svd_v)
            is_small = isinstance(value, np.ndarray) and value.size <= _MOST_COPIED
            self.seen.values[place_of(node)] = value.copy() if is_small else value
            if found := minimisation_of(node, value, self._value_of, self._file):
                self.seen.minimisations.append(found)
        if self._counts[number] <= _LOOKS_AT_AN_EXPRESSION and (
            symptom := symptom_of(node, value, self._value_of)
        ):
            self.seen.symptoms.append(symptom)
        return value

    def _value_of(self, node: ast.expr) -> Any:
        return node.value if isinstance(node, ast.Constant) else self._latest.get(place_of(node))

    def watch(self, text: str, tree: ast.Module) -> ast.Module:
        if self._expressions:  # The symptoms are read from a second tree, which has no hooks in it.
            self._plain = {
                (type(node), place_of(node)): node
                for node in ast.walk(ast.parse(text))
                if isinstance(node, _WATCHED)
            }
        return ast.fix_missing_locations(self.visit(tree))

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern | ast.JoinedStr | ast.arguments):
            return node
        if isinstance(node, ast.expr):
            return self._watched_expression(node) if self._expressions else node
        names = _assigned_names(node)
        self.generic_visit(node)
        if isinstance(node, ast.Return) and node.value:
            node.value = self._note(node, RETURNED, node.value)
        elif names:
            return [node, *(ast.Expr(self._note(node, name, ast.Name(name, ast.Load()))) for name in names)]
        elif isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):
            node.value = self._note(node, None, node.value)
        return node

    def _watched_expression(self, node: ast.expr) -> ast.expr:
        has_slice = isinstance(node, ast.Tuple) and any(isinstance(each, ast.Slice) for each in node.elts)
        self.generic_visit(node)
        if has_slice or not (
            isinstance(node, _WATCHED) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        ):
            return node
        self._nodes.append(self._plain[type(node), place_of(node)])
        return _hook(node, "__octnn_value__", ast.Constant(len(self._nodes) - 1), node)

    def _note(self, statement: Any, name: str | None, value: ast.expr) -> ast.Call:
        return _hook(
            statement, "__octnn_assigned__", ast.Constant(statement.lineno), ast.Constant(name), value
        )


def _hook(at: ast.AST, name: str, *arguments: ast.expr) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), at)


def _assigned_names(node: ast.AST) -> list[str]:
    match node:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="sort" | "fill"))):
            return [name]
    if not isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) or node.value is None:
        return []
    pending: list[ast.expr] = list(node.targets) if isinstance(node, ast.Assign) else [node.target]
    names = []
    for target in pending:
        if isinstance(target, ast.Name):
            names.append(target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            pending += target.elts
        elif isinstance(target, ast.Subscript | ast.Attribute | ast.Starred):
            pending.append(target.value)
    return names


def _fact(value: Any) -> Fact:
    if not isinstance(value, np.ndarray | np.generic | int | float | complex):
        return Fact()
    array = np.asarray(value)
    if array.dtype.kind not in "biufc":
        return Fact()
    sample = array.flat[:1000]
    return Fact(
        array.shape, array.dtype, array.dtype.kind in "iuf" and bool(np.all(sample == np.round(sample)))
    )
