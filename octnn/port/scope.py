"""What the translator knows at one point of a function or a script."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from octnn.port import flow
from octnn.port.code import Code, helper, shifted
from octnn.port.kinds import UNKNOWN, UNSET, Kind, Type
from octnn.port.lines import Lines
from octnn.port.names import python_name, unused_name
from octnn.port.sizes import Size, at_least
from octnn.syntax import SourceError, nodes

MOST_FACTS = 12


class DataFile(NamedTuple):
    name: str
    line: int
    column: int


@dataclass(frozen=True)
class Callee:
    """What callers need to know of a ported function."""

    spelling: str
    parameters: tuple[Type, ...]
    outputs: tuple[Type, ...]
    gives_varargout: bool
    takes_nargout: bool
    keeps_arguments: bool  # in a closure or a global, past its return
    calls_by_name: bool
    ignored: str  # as in `Body`


class Surroundings(Protocol):
    """The file that is being translated, within its folder."""

    folder: Path
    imports: dict[str, str]
    data_files: list[DataFile]
    saved: dict[str, list[str]]  # the variables in each data file that this file writes

    @property
    def names_handles(self) -> bool: ...

    def refusal(self, cause: str, node: nodes.Node) -> SourceError: ...

    def name_handles(self) -> None: ...

    def defines(self, name: str) -> bool: ...

    def is_function(self, name: str) -> bool: ...

    def callee(self, name: str, scope: Scope, node: nodes.Node, arguments: list[Code] | None) -> Callee: ...


@dataclass
class Lessons:
    """What one pass over a body found out too late. The body is translated again until these stop growing."""

    start_as_none: set[str] = field(default_factory=set)
    also_functions: set[str] = field(default_factory=set)
    class_matters: set[str] = field(default_factory=set)
    above_one: set[Size] = field(default_factory=set)
    rows_as_matrices: set[str] = field(default_factory=set)  # outputs whose forms differ between returns
    unset_outputs: set[str] = field(default_factory=set)

    def __len__(self) -> int:
        return sum(map(len, vars(self).values()))


@dataclass
class State:
    """What holds on one path through the code."""

    variables: dict[str, Type] = field(default_factory=dict)
    facts: tuple[Size, ...] = ()  # none is negative

    def copy(self) -> State:
        return State(self.variables.copy(), self.facts)


class Edge(NamedTuple):
    """A path that is about to meet others. `lines` stands at its end, and is filled in once they have met."""

    state: State
    lines: Lines


class Jumps(NamedTuple):
    loop: flow.Loop
    breaks: list[Edge]
    continues: list[Edge]


class Body:
    """A function's or a script's statements, with what can be said of them without types."""

    def __init__(self, statements: nodes.Block, function: nodes.Function | None) -> None:
        self.statements, self.function = statements, function
        self.parameters = [each.name for each in function.parameters] if function else []
        self.outputs = function.outputs if function else []
        self.mentioned = set(flow.names(*statements))
        self.locals = {
            *flow.assigned(*statements),
            *self.parameters,
            *self.outputs,
            *self.mentioned & {"ans"},
        }
        self.read = flow.Later(statements, self._reads, self.outputs)
        self.assigned = cache(self._assigned)
        self.changed = flow.Later(statements, flow.changes)

    def _reads(self, statement: nodes.Statement) -> set[str]:
        found = set(flow.reads(statement))
        return found | self.locals if "save" in found else found

    def _assigned(self, statement: nodes.Statement) -> list[str]:
        return sorted(flow.assigned(statement) | (self.mentioned & {"ans"}))

    def assigned_in(self, block: nodes.Block) -> set[str]:
        return {name for statement in block for name in self.assigned(statement)}

    @cached_property
    def aliased(self) -> dict[str, tuple[int, int]]:
        """From where on a variable may share its memory in Octave: as a parameter, or a side of `a = b`."""
        since = dict.fromkeys(self.parameters, (0, 0))
        for node in nodes.walk(*self.statements):
            match node:
                case nodes.Assign(nodes.Name(target), nodes.Name(source), None):
                    since.setdefault(target, (node.line, node.column))
                    since.setdefault(source, (node.line, node.column))
        return since

    @cached_property
    def counts_outputs(self) -> bool:
        return self.asks_for("nargout", "nargoutchk", "isargout") or "varargout" in self.outputs

    @cached_property
    def reassigned_parameters(self) -> set[str]:
        """An optional one among these is taken to get its default before it is read."""
        return self.assigned_in(self.statements) & set(self.parameters)

    @cached_property
    def ignored(self) -> str:
        """The keyword for the places of the outputs that a caller drops with `~`, if the body asks."""
        return unused_name("ignored", self.mentioned | self.locals) if self.asks_for("isargout") else ""

    @cached_property
    def escaping(self) -> set[nodes.Lambda]:
        return flow.escaping(self.statements, self.outputs if self.parameters else None)

    @cached_property
    def rebound(self) -> flow.Later:
        return flow.Later(self.statements, flow.binds)

    def asks_for(self, *builtins: str) -> bool:
        variables = self.locals - ({"nargin", "nargout"} - set(self.parameters))  # these start with a value
        return any(name in self.mentioned and name not in variables for name in builtins)


class Scope:
    def __init__(self, surroundings: Surroundings, body: Body, lessons: Lessons) -> None:
        self.surroundings, self.body, self.lessons = surroundings, body, lessons
        self.imports = surroundings.imports
        self.own_name = ""
        self.state = State()
        self.reachable = True
        self.statement: nodes.Statement = nodes.Blank()
        self.tables: dict[str, str] = {}  # the name of each table of expressions for `eval`
        self.shared: dict[str, str] = {}  # the text of each global and persistent variable
        self.from_zero: set[str] = set()  # loop counters that are held less one
        self.guarded: frozenset[str] = frozenset()  # assigned within `try`, so never held as 1-D rows
        self.assumed_sizes: set[Size] = set()
        self.depth = 0  # of blocks
        self.loops: list[Jumps] = []
        self.loop_heads: dict[nodes.Statement, dict[str, Type]] = {}
        self.broadcasts: dict[frozenset[Size], Size] = {}
        self.ends: list[Callable[[], Code]] = []
        self.is_certain = True  # the expression at hand runs whenever its statement does
        # Facts that hold once the statement is done. Within it, the part that checks them may yet be dropped.
        self.checked: list[Size] = []
        self.in_lambda = False
        self.to_the_bit = False  # sums, products and powers must round exactly as Octave's do
        self.by_columns = (
            False  # its matrices go to such functions, so they must lie in memory as Octave's do
        )
        self.needs_octaves_errors = False  # a `catch` will look at the error, so NumPy must not raise its own
        self.keeps_arguments = False
        self.exits: list[list[Type]] = []

    def leave(self) -> Edge:
        """End the path at hand."""
        self.reachable = False
        return Edge(self.state.copy(), [])

    def refusal(self, cause: str, node: nodes.Node | None = None) -> SourceError:
        return self.surroundings.refusal(cause, node if node and node.line else self.statement)

    def spelling(self, name: str) -> str:
        return self.shared.get(name) or self.local_spelling(name)

    def local_spelling(self, name: str) -> str:
        if name in self.lessons.also_functions:
            return self.unused(f"{name}_")
        return python_name(name, self.body.mentioned)

    def unused(self, name: str) -> str:
        """A name for the port's own use."""
        return unused_name(unused_name(name, self.body.mentioned), self.body.locals)

    def has(self, name: str) -> bool:
        """Whether the name means a variable here, though it may be one that has no value yet."""
        if name in self.state.variables or name in self.shared:
            return True
        return name in self.body.locals and not self.surroundings.is_function(name)

    def may_be_call(self, name: str) -> bool:
        """Whether it is a function's name, and a variable that may have no value yet."""
        is_unset = self.state.variables.get(name, UNKNOWN).unset
        return (
            is_unset and self.surroundings.is_function(name) and name not in self.body.reassigned_parameters
        )

    def may_be_omitted(self, name: str) -> bool:
        """Whether it is a parameter that may hold None, which a callee would take for an omitted argument."""
        is_unset = name in self.body.parameters and self.state.variables.get(name, UNKNOWN).unset
        return is_unset and name not in self.body.reassigned_parameters and not self.may_be_call(name)

    def read(self, name: str, checked: bool | None = None) -> Code:
        """A variable that may hold None is `checked`. A parameter seldom needs it: helpers refuse None."""
        if checked is None:
            checked = name in self.lessons.start_as_none
        type = UNKNOWN if name in self.shared else self.state.variables.get(name, UNSET)
        text = self.spelling(name)
        if type.unset and checked:
            text = helper("defined", text, repr(name)).text
        code = Code(text, replace(type, unset=False) if type.unset else type)
        if name in self.from_zero:
            return shifted(code.typed(shifted(code, -1).type), 1)
        return code if type.scalar else replace(code, views=frozenset([name]), fresh=False)

    def bind(self, name: str, type: Type) -> None:
        if name not in self.shared:
            self.state.variables[name] = type.named()

    def changed_later(self, code: Code, but: str = "") -> bool:
        """Whether a later statement writes into memory that the value may share."""
        return any(self.body.changed.after(self.statement, name) for name in code.views if name != but)

    def at_least(self, a: Size | int | None, b: Size | int | None) -> bool:
        return at_least(a, b, self.state.facts)

    def learn(self, fact: Size) -> None:
        """The code raises unless `fact` is not negative, so the code after it may rely on that."""
        if self.is_certain and not self.at_least(fact, 0):
            self.state.facts = (*self.state.facts, fact)[-MOST_FACTS:]

    def settle(self, *codes: Code) -> None:
        """Which way these vectors lie matters here, so the sizes that would turn them must be ruled out."""
        self.lessons.above_one.update(each.type.turns for each in codes if each.type.turns)

    def needs_class(self, code: Code) -> None:
        """Here a logical differs from a double."""
        self.lessons.class_matters.update(code.type.given)

    def shows(self, code: Code) -> None:
        self.needs_class(code)
        if code.type.kind is Kind.HANDLE:
            self.surroundings.name_handles()

    @contextmanager
    def uncertain(self) -> Iterator[None]:
        before, self.is_certain = self.is_certain, False
        yield
        self.is_certain = before
