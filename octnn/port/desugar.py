"""Say some statements in simpler ones, so that the analyses see every variable that they read or set."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import Any, Protocol

from octnn.port import flow
from octnn.port.evaluated import Candidates, Evaluated
from octnn.port.held import Holder
from octnn.port.rewriting import N, placed, rewritten
from octnn.syntax import SourceError, nodes, parse, parse_expression


@dataclass(eq=False)
class Loaded(nodes.Expression):
    """The variables of a data file, in the order of the targets that they are assigned to."""

    call: nodes.Index
    file: str


class Context(Protocol):
    def refusal(self, cause: str, node: nodes.Node) -> SourceError: ...

    def defines(self, name: str) -> bool: ...

    def script(self, name: str, node: nodes.Node) -> nodes.Block | None: ...

    def variables_in(self, file: str, node: nodes.Node) -> list[str] | None: ...

    saved: dict[str, list[str]]


def _assigns_part(test: nodes.Expression) -> bool:
    return (
        isinstance(test, nodes.AssignExpression)
        and not isinstance(test.target, nodes.Name)
        and not test.operator
    )


def _with_assignment_first(node: nodes.If) -> nodes.Block:
    """`if x(i) = 1` assigns, and then tests what it assigned."""
    first, *rest = node.branches
    if not (isinstance(first.test, nodes.AssignExpression) and _assigns_part(first.test)):
        return [replace(node, branches=[first], otherwise=[replace(node, branches=rest)])]
    held = nodes.Name("assigned_")
    steps = [nodes.Assign(held, first.test.value), nodes.Assign(first.test.target, held)]
    return [
        *(placed(first, each) for each in steps),
        replace(node, branches=[replace(first, test=held), *rest]),
    ]


def _runs_in_octave(test: nodes.Expression) -> bool | None:
    """For a test that tells Octave from MATLAB, whose side of the code may call what Octave lacks."""
    match test:
        case nodes.Index(nodes.Name("exist"), [nodes.String("OCTAVE_VERSION")]):
            return True
        case nodes.Index(nodes.Name("exist"), [nodes.String("OCTAVE_VERSION"), nodes.String("builtin")]):
            return True
        case nodes.Paren(inner) | nodes.Binary("!=" | ">", inner, nodes.Number(0)):
            return _runs_in_octave(inner)
        case nodes.Unary("!", inner) | nodes.Binary("==", inner, nodes.Number(0)):
            return None if (runs := _runs_in_octave(inner)) is None else not runs
    return None


def _reads_any(variables: set[str], or_end: bool, subscript: nodes.Expression) -> bool:
    has_end = any(isinstance(each, nodes.End) for each in nodes.walk(subscript))
    return (or_end and has_end) or not variables.isdisjoint(flow.names(subscript))


class Desugarer:
    def __init__(self, context: Context, body: nodes.Block, parameters: list[str]) -> None:
        self._context, self._body, self._parameters = context, body, parameters
        self._locals = flow.assigned(*body) | set(parameters)
        self._inlined: list[str] = []

    @cached_property
    def _handles(self) -> set[str]:
        """The variables that are given a function outright."""
        return {
            name
            for each in nodes.walk(*self._body)
            if isinstance(each, nodes.Assign) and isinstance(each.value, nodes.Lambda | nodes.Handle)
            for name in flow.names(each.target)
        }

    @cached_property
    def _evals(self) -> Candidates:
        return Candidates(self._body, len(self._parameters), "eval")

    @cached_property
    def _loads(self) -> Candidates:
        return Candidates(self._body, 0, "load")

    def block(self, body: nodes.Block, until: nodes.Statement | None = None) -> nodes.Block:
        """`until` is what `continue` must do first, in a `do` loop."""
        return [each for statement in body for each in self._statement(statement, until)]

    def _statement(self, node: nodes.Statement, until: nodes.Statement | None) -> nodes.Block:
        notes: dict[str, Any] = {"line": node.line, "column": node.column, "comment": node.comment}
        match node:
            case nodes.Comment() | nodes.Blank():
                return [node]
            case nodes.DoUntil(body, test):
                leave = placed(test, nodes.If([nodes.Branch(test, [nodes.Break()])]))
                return [nodes.While(nodes.Number(1.0, "1"), [*self.block(body, leave), leave], **notes)]
            case nodes.Continue() if until:
                return [placed(until, until), node]
            case nodes.If([top, *others], otherwise) if (runs := _runs_in_octave(top.test)) is not None:
                rest: nodes.Block = [replace(node, branches=others)] if others else otherwise or []
                return self.block(top.body if runs else rest, until)
            case nodes.If(branches) if any(_assigns_part(each.test) for each in branches):
                return self.block(_with_assignment_first(node), until)
            case nodes.If(branches, otherwise) | nodes.Switch(_, branches, otherwise):
                key = "branches" if isinstance(node, nodes.If) else "cases"
                parts: dict[str, Any] = {
                    key: [replace(each, body=self.block(each.body, until)) for each in branches]
                }
                return [replace(node, otherwise=otherwise and self.block(otherwise, until), **parts)]
            case nodes.For() | nodes.While():
                return [replace(node, body=self.block(node.body))]
            case nodes.Try(body, _, handler):
                return [replace(node, body=self.block(body, until), handler=self.block(handler, until))]
            case nodes.UnwindProtect(body, cleanup):
                return [replace(node, body=self.block(body, until), cleanup=self.block(cleanup, until))]
            case nodes.MultiAssign([nodes.Name() as target], value, prints):
                return self._statement(nodes.Assign(target, value, prints=prints, **notes), until)
            case nodes.Assign(
                operator=None, value=nodes.AssignExpression(nodes.Name() as inner, value, operator)
            ):
                first = nodes.Assign(inner, value, operator, line=node.line, column=node.column)
                return self.block([first, replace(node, value=replace(inner))], until)
            case nodes.Assign() | nodes.MultiAssign() if self._has_subscripts_to_hold(node):
                return [self._with_evals(each) for each in self._with_subscripts_held(node)]
            case nodes.ExpressionStatement(nodes.Index(nodes.Name(name), arguments) as call) if (
                self._is_builtin(name)
            ):
                if name == "eval" and arguments:
                    return self._eval_statement(call, until)
                if name == "load" and arguments:
                    return [self._load(node, call)]
                if name == "save":
                    self._note_saved(arguments)
            case nodes.ExpressionStatement(nodes.Name(name)) if name not in self._locals:
                return self._script(node, name)
        if isinstance(node, nodes.Assign | nodes.MultiAssign | nodes.ExpressionStatement):
            return [self._with_evals(node)]
        return [node]

    def _is_builtin(self, name: str) -> bool:
        return name not in self._locals and not self._context.defines(name)

    def _may_vary(self, subscript: nodes.Expression) -> bool:
        names = set(flow.names(subscript))
        return bool(flow.assigned(subscript) or names & self._handles) or any(
            name.startswith("rand") or self._context.defines(name) for name in names - self._locals
        )

    def _has_subscripts_to_hold(self, node: nodes.Assign | nodes.MultiAssign) -> bool:
        is_plain = isinstance(node, nodes.Assign) and not node.operator
        return not is_plain or (
            isinstance(flow.targets(node)[0], flow.ACCESSES) and self._may_vary(node.value)
        )

    def _with_subscripts_held(self, node: nodes.Assign | nodes.MultiAssign) -> nodes.Block:
        """Octave computes a target's subscripts once, and first.

        So `x(randi(3)) += rand` draws the place before the value, and `[i, x(i)] = f()` takes the old `i`.
        """
        holder = Holder(self._locals)
        if isinstance(node, nodes.Assign):
            held: nodes.Statement = replace(node, target=holder.target(node.target, self._may_vary))
        else:
            earlier: set[str] = set()
            targets = []
            for target in node.targets:
                variable = set(flow.names(flow.root(target)))
                reads_earlier = partial(_reads_any, earlier, bool(variable & earlier))
                targets.append(holder.target(holder.target(target, self._may_vary), reads_earlier))
                earlier |= variable
            held = replace(node, targets=targets)
        return [*(placed(node, each) for each in holder.steps), held] if holder.steps else [node]

    def _script(self, node: nodes.Statement, name: str) -> nodes.Block:
        """A script shares its caller's variables, so its statements stand in the call's place."""
        body = self._context.script(name, node)
        if body is None:
            return [node]
        if name in self._inlined or any(
            isinstance(each, nodes.Return | nodes.Function) for each in nodes.walk(*body)
        ):
            raise self._context.refusal(
                f"octnn cannot port a call of the script '{name}': make it a function", node
            )
        self._inlined.append(name)
        self._locals |= flow.assigned(*body)
        inlined = self.block([placed(node, each) for each in body])
        self._inlined.pop()
        return inlined

    def _texts(self, call: nodes.Index, candidates: Candidates) -> list[str]:
        first = call.arguments[0]
        texts = [first.value] if isinstance(first, nodes.String) else list(candidates.texts[call])
        if not texts:
            raise self._context.refusal("octnn cannot tell which text this is before the program runs", call)
        return texts

    def _parsed(self, call: nodes.Index, text: str, reader: Callable[[str], N]) -> N:
        try:
            return placed(call, reader(text))
        except SourceError as error:
            raise self._context.refusal(f"in the text for eval, {text!r}: {error.cause}", call) from None

    def _eval_statement(self, call: nodes.Index, until: nodes.Statement | None) -> nodes.Block:
        first, *rest = call.arguments
        bodies = {text: self._parsed(call, text, parse).body for text in self._texts(call, self._evals)}
        self._locals |= flow.assigned(*(each for body in bodies.values() for each in body))
        if isinstance(first, nodes.String):
            body = bodies[first.value]
        else:
            unforeseen = nodes.Index(nodes.Name("__unforeseen__"), [first])
            cases = [nodes.Branch(nodes.String(text), body) for text, body in bodies.items()]
            body = [placed(call, nodes.Switch(first, cases, [nodes.ExpressionStatement(unforeseen)]))]
        if rest:
            handler = nodes.ExpressionStatement(replace(call, arguments=rest))
            body = [placed(call, nodes.Try(body, None, [handler]))]
        return self.block(body, until)

    def _with_evals(self, statement: N) -> N:
        calls = {
            (each.line, each.column): each
            for each in nodes.walk(statement)
            if isinstance(each, nodes.Index)
            and isinstance(each.base, nodes.Name)
            and each.base.name == "eval"
        }
        if not calls or not self._is_builtin("eval"):
            return statement

        def change(node: nodes.Node) -> nodes.Node:
            call = calls.get((node.line, node.column))
            if not isinstance(node, nodes.Index) or call is None or len(call.arguments) != 1:
                return node
            texts = self._texts(call, self._evals)
            trees = [self._parsed(call, text.rstrip("; "), parse_expression) for text in texts]
            if isinstance(call.arguments[0], nodes.String):
                return nodes.Paren(trees[0])
            return Evaluated(call.arguments[0], texts, trees, line=call.line, column=call.column)

        return rewritten(statement, change)

    def _note_saved(self, arguments: list[nodes.Expression]) -> None:
        words = [each.value for each in arguments if isinstance(each, nodes.String)]
        if len(words) == len(arguments) and "-ascii" not in words:
            file, *names = [word for word in words if not word.startswith("-")] or [""]
            if names:
                self._context.saved[file] = names

    def _load(self, statement: nodes.Statement, call: nodes.Index) -> nodes.Statement:
        words = [each.value for each in call.arguments[1:] if isinstance(each, nodes.String)]
        texts = self._texts(call, self._loads)
        if len(texts) > 1 or len(words) < len(call.arguments) - 1:
            raise self._context.refusal(
                "octnn cannot tell which variables this loads: assign its result", call
            )
        file, *wanted = [word for word in [*texts, *words] if not word.startswith("-")] or [""]
        notes: dict[str, Any] = {
            "line": statement.line,
            "column": statement.column,
            "comment": statement.comment,
        }
        names = self._context.variables_in(file, call)
        if names is None:  # a plain table is named after its file
            stem = "".join(
                each if each.isalnum() else "_" for each in file.rpartition("/")[2].rsplit(".", 1)[0]
            )
            names = [stem if stem[:1].isalpha() else f"X{stem}"]
            self._locals.update(names)
            return nodes.Assign(nodes.Name(names[0]), call, **notes)
        names = [name for name in names if not wanted or any(fnmatchcase(name, each) for each in wanted)]
        if not names or not all(name.isidentifier() for name in names):
            raise self._context.refusal(f"'{file}' holds no such variables", call)
        self._locals.update(names)
        return nodes.MultiAssign([nodes.Name(name) for name in names], Loaded(call, file), **notes)
