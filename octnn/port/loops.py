"""`for` and `while`: the body is translated until the types at its head stop changing."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from octnn.port import expressions, flow, joins
from octnn.port.code import Code, apply, helper, listed, shifted, whole
from octnn.port.concatenation import EMPTY
from octnn.port.intervals import EVERYTHING, Interval
from octnn.port.kinds import COUNTER_BITS, UNKNOWN, Form, Kind, Type, widened
from octnn.port.lines import Lines, Suite, commented, rendered
from octnn.port.ranges import range_arguments
from octnn.port.scope import Edge, Jumps, Scope
from octnn.port.sizes import ONE, ZERO, next_serial
from octnn.port.subscripts import for_runtime
from octnn.syntax import nodes

Translate = Callable[[Scope, nodes.Block], Lines]
# Deeper loops start from the types that they last ended with, or the passes would multiply with the depth.
FRESH_START_DEPTH = 3


@dataclass
class Turns:
    """What a `for` runs over."""

    text: str
    variables: dict[str, Type] = field(default_factory=dict)
    at_least_once: bool = False


def while_loop(scope: Scope, node: nodes.While, block: Translate) -> Lines:
    def enter() -> tuple[str, bool]:
        test = expressions.condition(scope, node.test)
        endless = test.text in ("1", "True")
        return f"while {'True' if endless else test.text}:", not endless

    return [*_loop(scope, node, block, enter, at_least_once=False)]


def for_loop(scope: Scope, node: nodes.For, block: Translate) -> Lines:
    values = expressions.value(scope, node.values)
    match node.target:
        case nodes.Name(name) if name not in scope.shared:
            turns = _turns(scope, node, name, values)
        case nodes.Matrix([[nodes.Name(content), nodes.Name(key)]]):
            turns = Turns(helper("each_field", values).text, {content: UNKNOWN, key: Type(Kind.TEXT)}, True)
        case _:
            raise scope.refusal(
                "octnn can port a `for` only with a local variable as its counter", node.target
            )
    before: Lines = []
    for name, type in turns.variables.items():
        if turns.at_least_once:
            scope.bind(name, type)
        elif scope.body.read.after(node, name):  # a loop with no turns leaves its counter empty
            rows = ONE if values.steps or values.type.form is Form.ROW else ZERO
            before.append(f"{scope.spelling(name)} = np.zeros(({rows.constant}, 0))")
            scope.bind(name, replace(EMPTY.type, rows=rows))

    def enter() -> tuple[str, bool]:
        for name, type in turns.variables.items():
            scope.bind(name, type)
        return f"for {listed(*map(scope.spelling, turns.variables))} in {turns.text}:", True

    entry, lines = _loop(scope, node, block, enter, turns.at_least_once)
    scope.from_zero -= turns.variables.keys()
    before += entry
    changed = {line.partition(" ")[0] for line in rendered(before)}
    if changed.isdisjoint(map(scope.spelling, flow.names(node.values))):
        return [*before, *lines]
    # The values must be taken before those lines change what they are made of.
    held = scope.unused("turns")
    lines = [
        line.replace(f" in {turns.text}:", f" in {held}:") if isinstance(line, str) else line
        for line in lines
    ]
    return [f"{held} = {turns.text}", *before, *lines]


def _turns(scope: Scope, node: nodes.For, name: str, values: Code) -> Turns:
    type = values.type
    if values.steps and (counted := _counted(scope, node, name, *values.steps)):
        return counted
    changes = any(scope.body.changed.at_head(node, each) for each in values.views)
    source = f"{values.atom}.copy()" if changes else values.text
    is_filled = scope.at_least(type.count, 1)
    if type.form is Form.ROW:
        scope.settle(values)
        return Turns(source, {name: type.shaped(Form.SCALAR)}, is_filled)
    if type.form is Form.MATRIX and is_filled and name not in scope.body.assigned_in(node.body):
        return Turns(
            f"{values.atom}.T" + ".copy()" * changes, {name: type.along(Form.COLUMN, type.rows)}, True
        )
    scope.settle(values)
    return Turns(helper("each", for_runtime(values)).text, {name: type.from_runtime()})


def _counted(scope: Scope, node: nodes.For, name: str, start: Code, step: Code, stop: Code) -> Turns | None:
    stride = step.type.constant
    if not (
        start.type.whole
        and step.type.whole
        and stride
        and stop.type.scalar
        and stop.type.kind is not Kind.BOOL
    ):
        return None
    if not stop.type.whole:
        last = Type(Kind.INT, span=EVERYTHING, bits=COUNTER_BITS, native=True).shaped(Form.SCALAR)
        stop = helper("last_turn", start, stop, *[step] * (stride != 1), type=last)
    low, high = (start.type, stop.type) if stride > 0 else (stop.type, start.type)
    span = Interval(low.span.low, high.span.high, True)
    counter = Type(
        Kind.INT, Form.SCALAR, ONE, ONE, span, low.least, high.most, max(low.bits, high.bits), True
    )
    if _counts_from_zero(scope, node, name):
        scope.from_zero.add(name)
        start, stop = shifted(start, -1), shifted(stop, -1)
    text = apply("range", *range_arguments(start, whole(int(stride)), stop)).text
    return Turns(text, {name: counter}, scope.at_least(high.least, low.most))


def _counts_from_zero(scope: Scope, node: nodes.For, name: str) -> bool:
    """Whether the counter mostly indexes plain arrays, and nothing else can see it."""
    if (
        scope.body.function is None
        or scope.body.read.after(node, name)
        or name in scope.body.assigned_in(node.body)
    ):
        return False
    uses = subscripts = 0
    for each in nodes.walk(*node.body):
        match each:
            case nodes.Name(used):
                uses += used == name
            case nodes.Index(nodes.Name(array), arguments) if scope.state.variables.get(array, UNKNOWN).plain:
                subscripts += sum(isinstance(one, nodes.Name) and one.name == name for one in arguments)
    return 3 * subscripts >= 2 * uses


def _loop(
    scope: Scope,
    node: nodes.For | nodes.While,
    block: Translate,
    enter: Callable[[], tuple[str, bool]],
    at_least_once: bool,
) -> tuple[Lines, Lines]:
    """What must come before the loop, and the loop."""
    serial, entry = next_serial(), Edge(scope.state, [])
    carried = [name for name in scope.body.assigned(node) if scope.body.read.at_head(node, name)]
    head = {name: entry.state.variables[name] for name in carried if name in entry.state.variables}
    if len(scope.loops) >= FRESH_START_DEPTH:
        head = _widened(head, scope.loop_heads.get(node, {}))
    while True:
        scope.state, scope.reachable, scope.statement = entry.state.copy(), True, node
        for name, type in head.items():
            scope.bind(name, type)
        at_head = scope.state.copy()
        header, may_end = enter()
        ended = Edge(scope.state.copy() if isinstance(node, nodes.While) else at_head, [])
        scope.loops.append(Jumps(node, [], []))
        body = block(scope, node.body)
        _, breaks, backs = scope.loops.pop()
        if scope.reachable:
            backs.append(scope.leave())
            body.append(backs[-1].lines)
        again = {name: found.before(serial) for name in carried if (found := joins.joined_type(backs, name))}
        if (wider := _widened(head, again)) == head:
            break
        head = wider
    scope.loop_heads[node] = head
    for name, type in head.items():
        for edge in entry, *backs:
            joins.convert(scope, edge, name, type.form)
        if at_least_once and type.unset and name in again and not again[name].unset:
            ended.state.variables[name] = replace(type, unset=False)
    joins.meet(scope, [ended] * may_end + breaks, joins.read_after(scope, node))
    otherwise: Lines = ["else:", Suite(ended.lines)] if ended.lines else []
    return entry.lines, [*commented(node, [header]), Suite(body), *otherwise]


def _widened(head: dict[str, Type], again: dict[str, Type]) -> dict[str, Type]:
    grown = {
        name: widened(head[name], new) if name in head else replace(new, unset=True)
        for name, new in again.items()
    }
    return head | grown
