"""One function: its signature, its docstring, and the weakest assumptions that keep its body plain."""

import textwrap
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import dropwhile, takewhile

from octnn.port import assignments, expressions, statements
from octnn.port.code import NotElementwise, helper
from octnn.port.kinds import UNKNOWN, UNSET, Form, Kind, Type, joined, size_type
from octnn.port.lines import Lines, Suite, commented, docstring, printable, rendered
from octnn.port.names import python_name
from octnn.port.scope import Body, Callee, Lessons, Scope, Surroundings
from octnn.port.signatures import Signature, Weakening, described, type_of
from octnn.port.sizes import Size
from octnn.syntax import nodes

DOCSTRING_WIDTH = 88


@dataclass(frozen=True)
class Ported:
    lines: Lines
    callee: Callee
    signature: Signature
    statements: tuple[str, ...]
    parameter_names: list[str]
    has_defaults: bool

    @property
    def helpers(self) -> int:
        return sum(line.count("rt.") for line in self.statements)


def help_text(body: nodes.Block) -> tuple[str, nodes.Block]:
    """The comments that open a block, and the rest of it."""
    start = list(dropwhile(lambda each: isinstance(each, nodes.Blank), body))
    comments = [
        each
        for each in takewhile(lambda each: isinstance(each, nodes.Comment), start)
        if isinstance(each, nodes.Comment)
    ]
    first, *rest = [printable(each.text) for each in comments] or [""]
    return f"{first.strip()}\n{textwrap.dedent(chr(10).join(rest))}".strip(), start[len(comments) :]


def prologue(scope: Scope, text: str) -> Lines:
    """What must stand above a body whose translation is `text`."""
    unset = sorted(scope.lessons.start_as_none - {*scope.body.parameters})
    tables = [f"{name} = {table}" for table, name in scope.tables.items() if f"{name}[" in text]
    return [*(f"{scope.spelling(name)} = None" for name in unset), *tables]


class Function:
    def __init__(self, surroundings: Surroundings, body: Body, name: str, summary: str) -> None:
        assert body.function
        self.surroundings, self.body, self.node = surroundings, body, body.function
        self.name, self.summary = name, summary
        self.is_recursive = False
        self.is_called_short = False
        self.spellings = [python_name(each, body.mentioned) for each in body.parameters]

    @cached_property
    def has_optional_parameters(self) -> bool:
        asks = self.body.asks_for("nargin", "narginchk", "exist") and self._tests_parameters()
        return (
            asks
            or self.is_called_short
            or any(each.default or each.name in ("~", "varargin") for each in self.node.parameters)
        )

    def _tests_parameters(self) -> bool:
        texts = {each.value for each in nodes.walk(*self.body.statements) if isinstance(each, nodes.String)}
        return self.body.asks_for("nargin", "narginchk") or not texts.isdisjoint(self.body.parameters)

    def provisional(self) -> Callee:
        """For a call of the function from within itself."""
        self.is_recursive = True
        return self._callee([], [UNKNOWN] * len(self.body.outputs), self.body.counts_outputs, True)

    def port(self, signature: Signature, weakenings: list[Weakening]) -> Ported:
        best = self._attempt(Signature() if self.has_optional_parameters else signature)
        if self.is_recursive:
            return self._attempt(Signature())
        for weaken in weakenings:
            if (weaker := weaken(best.signature)) != best.signature:
                best = min(self._attempt(weaker), best, key=lambda each: each.helpers)
        return self._lying_either_way(best)

    def _lying_either_way(self, best: Ported) -> Ported:
        """Admit rows for columns where they give the very same Python."""
        assumptions = best.signature.assumptions
        columns = [name for name, each in assumptions.items() if len(each.sizes) == 1 and not each.lying]
        if not columns or len(columns) > 2 or any(len(each.sizes) == 2 for each in assumptions.values()):
            return best

        def lying(names: list[str], how: str) -> Ported:
            changed = {name: assumptions[name]._replace(lying=how) for name in names}
            return self._attempt(replace(best.signature, assumptions=assumptions | changed))

        for turned in [columns, *([name] for name in columns if len(columns) > 1)]:
            other = lying(turned, "row")
            forms = [[each.form for each in one.callee.outputs] for one in (best, other)]
            if other.statements != best.statements or forms[0] != forms[1]:
                return best
        return lying(columns, "or row")

    def _attempt(self, signature: Signature) -> Ported:
        lessons = Lessons(rows_as_matrices=set(self.body.outputs) if self.is_recursive else set())
        elementwise = [each.form for each in signature.assumptions.values()].count("any") == 1
        while True:
            learnt = len(lessons)
            try:
                ported = self._pass(signature, lessons, elementwise)
            except NotElementwise:
                elementwise = False
                continue
            if len(lessons) == learnt:
                return ported
            signature = ported.signature

    def _pass(self, signature: Signature, lessons: Lessons, elementwise: bool) -> Ported:
        scope, sizes = Scope(self.surroundings, self.body, lessons), signature.sizes()
        scope.own_name, scope.statement = self.name, self.node
        scope.assumed_sizes = set(sizes.values())
        types = [
            type_of(name, signature.assumptions[name], sizes, elementwise)
            if name in signature.assumptions
            else UNKNOWN
            for name in self.spellings
        ]
        parameters, opening = self._parameters(scope, types)
        lines = [*opening, *statements.block(scope, self.body.statements)]
        if scope.reachable and (self.body.outputs or statements.takes_nargout(scope)):
            while lines and lines[-1] == "" and lines[-2:-1] == [""]:
                lines.pop()
            lines.append(statements.returned(scope))
        outputs = self._outputs(scope)
        told = statements.takes_nargout(scope)
        if told:
            named = max(
                len(self.body.outputs) - ("varargout" in self.body.outputs), min(len(self.body.outputs), 1)
            )
            parameters += ["*"] * ("varargin" not in self.body.parameters) + [f"nargout={named}"]
        text = list(rendered(lines))
        shapes = self._shapes(signature, [described(each, sizes) for each in outputs])
        head: Lines = [f"@rt.shapes({', '.join(signature.arguments())})"] if signature.assumptions else []
        head += commented(self.node, [f"def {self.name}({', '.join(parameters)}):"])
        suite = [*docstring([self.summary, shapes]), *prologue(scope, "\n".join(text)), *text]
        callee = self._callee(types, outputs, told, scope.keeps_arguments)
        code = tuple(line for line in text if not line.lstrip().startswith("#"))
        return Ported(
            [*head, Suite(suite)],
            callee,
            _taught(signature, lessons, sizes),
            code,
            self.spellings,
            self.has_optional_parameters,
        )

    def _parameters(self, scope: Scope, types: list[Type]) -> tuple[list[str], Lines]:
        """The parameter list, and the lines that make the arguments what the body expects."""
        optional = self.has_optional_parameters
        lines: Lines = []
        spellings = [
            scope.unused(f"_{place}") if each == "~" else each for place, each in enumerate(self.spellings)
        ]
        fixed = [each for each in spellings if each != "varargin"]
        if self.body.asks_for("nargin", "narginchk"):
            more = " + len(varargin)" * (fixed != spellings)
            lines.append(
                f"nargin = sum(each is not None for each in [{', '.join(fixed)}]){more}"
                if fixed
                else f"nargin = {more[3:] or 0}"
            )
            scope.bind("nargin", size_type(None))
        if self.body.asks_for("nargout", "nargoutchk"):
            scope.bind("nargout", size_type(None))
        for parameter, type in zip(self.node.parameters, types, strict=True):
            name, held = parameter.name, scope.spelling(parameter.name)
            if name == "varargin":
                lines.append(f"varargin = {helper('cell_of', '[*varargin]').text}")
                scope.bind(name, Type(Kind.CELL))
                continue
            scope.bind(name, UNSET if optional and not parameter.default else type)
            if parameter.default:
                lines += [
                    f"if {held} is None:",
                    Suite([f"{held} = {expressions.value(scope, parameter.default).accepted}"]),
                ]
            if self.body.changed.at_entry(name):
                code = assignments.owned(scope, name, scope.read(name), will_change=True)
                lines += [f"{held} = {code.text}"] * (code.text != held)
                scope.bind(name, replace(code.type, unset=scope.state.variables[name].unset))
        return [
            *(f"{each}=None" if optional else each for each in fixed),
            *["*varargin"] * (fixed != spellings),
        ], lines

    def _outputs(self, scope: Scope) -> list[Type]:
        types = []
        for place, name in enumerate(self.body.outputs):
            found = [each[place] for each in scope.exits] or [UNKNOWN]
            types.append(UNKNOWN if name == "varargout" else reduce(joined, found))
            forms = {each.form for each in found} - {types[-1].form}
            if Form.LIKE in forms:
                raise NotElementwise
            if Form.ROW in forms:
                scope.lessons.rows_as_matrices.add(name)
        return types

    def _shapes(self, signature: Signature, outputs: list[str]) -> str:
        if not signature.assumptions:
            return ""
        inputs = [f"{name} {each}" for name, each in signature.assumptions.items()]
        inputs += [f"{name} >= {least}" for name, least in signature.limits.items()]
        results = [f"{name} {shape}".strip() for name, shape in zip(self.body.outputs, outputs, strict=True)]
        inside, beside = (", ".join(each.replace(" ", "\0") for each in side) for side in (inputs, results))
        text = f"Shapes: {inside}" + f" ->\0{beside}" * bool(results)
        return textwrap.fill(
            text, DOCSTRING_WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
        ).replace("\0", " ")

    def _callee(self, parameters: list[Type], outputs: list[Type], told: bool, keeps: bool) -> Callee:
        open_ended = "varargout" in self.body.outputs
        return Callee(self.name, tuple(parameters), tuple(outputs), open_ended, told, keeps)


def _taught(signature: Signature, lessons: Lessons, sizes: dict[str, Size]) -> Signature:
    for name, size in sizes.items():
        if size in lessons.above_one:
            signature = signature.limited(name, 2)
    for name in lessons.class_matters & signature.assumptions.keys():
        old = signature.assumptions[name]
        signature = signature.changed(name, old._replace(only=old.only or "float"))
    return signature
