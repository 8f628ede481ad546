"""One function: its signature, its docstring, and the weakest assumptions that keep its body plain."""

import textwrap
from dataclasses import dataclass, replace
from functools import reduce
from itertools import dropwhile, takewhile

from octnn.port import calls, parameters, statements
from octnn.port.code import NotElementwise
from octnn.port.kinds import UNKNOWN, Form, Type, joined
from octnn.port.lines import Lines, Suite, commented, docstring, printable, rendered
from octnn.port.names import python_name
from octnn.port.scope import Body, Callee, Lessons, Scope, Surroundings
from octnn.port.signatures import ANY, Signature, Weakening, described, type_of
from octnn.port.sizes import Size
from octnn.syntax import nodes

DOCSTRING_WIDTH = 84


@dataclass(frozen=True)
class Ported:
    lines: Lines
    callee: Callee
    signature: Signature
    statements: tuple[str, ...]
    parameter_names: list[str]
    required: int

    @property
    def helpers(self) -> int:
        return sum(line.count("rt.") + line.count("np.atleast_2d") for line in self.statements)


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
        self.to_the_bit = self.by_columns = False
        self.required = parameters.required_count(body, self.node)
        self.spellings = [python_name(each, body.mentioned) for each in body.parameters]

    def provisional(self) -> Callee:
        """For a call of the function from within itself."""
        self.is_recursive = True
        return self._callee([], [UNKNOWN] * len(self.body.outputs), self.body.counts_outputs, True)

    def port(self, signature: Signature, weakenings: list[Weakening]) -> Ported:
        optional = list(zip(self.body.parameters, self.spellings, strict=True))[self.required :]
        for name, held in optional:
            is_number = signature.assumptions.get(held, ANY).form == "float"
            if not (is_number and parameters.is_default_when_empty(self.body, name)):
                signature = signature.changed(held, None)
        best = self._attempt(signature)
        if self.is_recursive:
            return self._attempt(Signature())
        for weaken in weakenings:
            weaker = weaken(best.signature)
            for _, held in optional:  # an empty array must not be taken for one that was left out
                if weaker.assumptions.get(held) != best.signature.assumptions.get(held):
                    weaker = weaker.changed(held, None)
            if weaker != best.signature:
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
        scope.own_name, scope.statement, scope.to_the_bit = self.name, self.node, self.to_the_bit
        scope.by_columns = self.by_columns
        scope.assumed_sizes = {size for name, size in sizes.items() if name not in signature.seen_as_one}
        types = [
            type_of(name, signature.assumptions[name], sizes, elementwise)
            if name in signature.assumptions
            else UNKNOWN
            for name in self.spellings
        ]
        listed, opening = parameters.opening(scope, self.node, types, self.required)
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
            listed += ["*"] * ("varargin" not in self.body.parameters) + [f"nargout={named}"]
            listed += [f"{self.body.ignored}=()"] * bool(self.body.ignored)
        text = list(rendered(lines))
        shapes = self._shapes(signature, [described(each, sizes) for each in outputs])
        head: Lines = [f"@rt.shapes({', '.join(signature.arguments())})"] if signature.assumptions else []
        head += commented(self.node, [f"def {self.name}({', '.join(listed)}):"])
        suite = [*docstring([self.summary, shapes]), *prologue(scope, "\n".join(text)), *text]
        callee = self._callee(types, outputs, told, scope.keeps_arguments)
        code = tuple(line for line in text if not line.lstrip().startswith("#"))
        return Ported(
            [*head, Suite(suite)],
            callee,
            _taught(signature, lessons, sizes),
            code,
            self.spellings,
            self.required,
        )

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
        line = f"Shapes: {', '.join(inputs)}" + f" -> {', '.join(results)}" * bool(results)
        if len(line) <= DOCSTRING_WIDTH:
            return line
        return "\n    ".join(["Shapes:", *inputs, *[f"-> {', '.join(results)}"] * bool(results)])

    def _callee(self, inputs: list[Type], outputs: list[Type], told: bool, keeps: bool) -> Callee:
        open_ended = "varargout" in self.body.outputs
        by_name = self.body.asks_for(*calls.TAKE_A_FUNCTION)
        return Callee(
            self.name, tuple(inputs), tuple(outputs), open_ended, told, keeps, by_name, self.body.ignored
        )


def _taught(signature: Signature, lessons: Lessons, sizes: dict[str, Size]) -> Signature:
    for name, size in sizes.items():
        if size in lessons.above_one:
            signature = signature.limited(name, 2)
    for name in lessons.class_matters & signature.assumptions.keys():
        old = signature.assumptions[name]
        signature = signature.changed(name, old._replace(only=old.only or "not bool"))
    return signature
