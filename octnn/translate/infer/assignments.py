"""Assignments, with Octave's value semantics."""

from octnn.runtime import BUILTINS
from octnn.syntax import nodes
from octnn.translate.analysis import variables
from octnn.translate.builtins import indexing, operators, products, workspace, writes
from octnn.translate.builtins.declared import canonical
from octnn.translate.builtins.rules import Call
from octnn.translate.builtins.strings import shown
from octnn.translate.builtins.writes import DELETE, Step, assignment
from octnn.translate.infer import calls, expressions
from octnn.translate.infer.checking import as_counted, as_used
from octnn.translate.infer.units import Context
from octnn.translate.lower.expanding import Loaded
from octnn.translate.refusal import Refusal
from octnn.translate.represent.conversions import accepted, helper, simplest
from octnn.translate.represent.ownership import copied, owned
from octnn.translate.terms import COLON, Term, call, keyword, make, sharing, statement, text, whole
from octnn.translate.types.lattice import is_readable
from octnn.translate.types.values import (
    COLUMN,
    INT,
    MATRIX,
    REAL,
    ROW,
    UNKNOWN,
    Array,
    Items,
    Struct,
    Type,
    as_array,
)


def assign(context: Context, node: nodes.Assign) -> list[Term]:
    match node:
        case nodes.Assign(nodes.Index(), nodes.Matrix([]) | nodes.String(""), None):
            new = DELETE
        case nodes.Assign(operator=str(operator)):
            new = _updated(context, node, operator)
        case _:  # only an assignment may take the first of a comma list
            new = calls.first_output(node.value, expressions.items(context, [node.value])[0])
    steps = store(context, node.target, new)
    if node.operator and new.array.scalar:
        steps[-1:] = map(_augmented, steps[-1:])
    return [*steps, *_shown(context, [node.target] * node.prints)]


def _augmented(step: Term) -> Term:
    if step.template == "$0 = $1":
        target, new = step.operands
        if new.template in ("$0 + $1", "$0 - $1", "$0 * $1", "$0 / $1") and new.operands[0].matches(target):
            return statement(f"$0 {new.template[3]}= $1", target, new.operands[1])
    return step


def _updated(context: Context, node: nodes.Assign, operator: str) -> Term:
    """The value for `x += y`. Octave broadcasts x only if x shares its memory, and else raises."""
    old, change = expressions.value(context, node.target), expressions.value(context, node.value)
    context.node = node.value
    new = products.binary(context, operator, old, change)
    keeps_shape = (
        old.array.scalar or change.array.scalar or (new.array.plain and new.array.layout is old.array.layout)
    )
    since = context.routine.aliased.get(node.target.name) if isinstance(node.target, nodes.Name) else (0, 0)
    is_alone = since is None or (not context.loops and since > (node.line, node.column))
    if not keeps_shape and is_alone and operator in ("+", "-", ".*", "./"):
        type = new.array.loosened() if new.array.element else UNKNOWN
        new = helper("updated", old, Term(f"rt.{operators.FUNCTIONS[operator]}"), change, type=type)
    return expressions.narrowed(context, node, new)


def _shown(context: Context, targets: list[nodes.Expression]) -> list[Term]:
    names = variables.names(*map(variables.root, targets))
    return [shown(context, name, expressions.read(context, name)) for name in names]


def multiple(context: Context, node: nodes.MultiAssign) -> list[Term]:
    count = len(node.targets)
    if count == 1 and _may_be_several(context, node.targets[0]):
        steps = _to_comma_list(context, node.targets[0], node.value)
        return [*steps, *_shown(context, node.targets * node.prints)]
    if listed := next(filter(_is_written_as_several, node.targets), None):
        raise Refusal("octnn can port a list of places only as the one target in its brackets", listed)
    term = _outputs(context, node, count)
    if term.outputs is None and count == 1:
        return [*store(context, node.targets[0], term), *_shown(context, node.targets * node.prints)]
    types = term.outputs or ()
    if len(types) < count:
        raise Refusal(f"this gives fewer than the {count} values that are assigned", node.value)
    if {name for name, _ in term.views} & {name for name, _ in variables.changes(node)}:
        term = call("rt.copy", call("list", term)).but(
            origin=term.origin
        )  # a write must not reach the other outputs
    holders: list[Term] = []
    after: list[Term] = []
    for place, (target, type) in enumerate(zip(node.targets, types, strict=False)):
        holder, steps = _received(context, node, target, place, term, type, is_first=not after)
        holders.append(holder)
        after += steps
    holders += [context.own("_")] * (len(types) - count)
    unpacking = statement(
        ", ".join(f"${place}" for place in range(1, len(holders) + 1)) + " = $0", term, *holders
    )
    return [unpacking, *after, *_shown(context, node.targets * node.prints)]


def _outputs(context: Context, node: nodes.MultiAssign, count: int) -> Term:
    if isinstance(node.value, Loaded):
        request = Call(
            context, node.value.call, "load", expressions.items(context, node.value.call.arguments), 1
        )
        return workspace.loaded(request, node.value.file, list(variables.names(*node.targets)))
    if count == 1:
        return expressions.value(context, node.value)
    term = expressions.outputs(context, node.value, count)
    if term.spread:
        return sharing(
            make(f"$0[:{count}]", term).but(outputs=tuple(term.type.named() for _ in range(count))), term
        )
    return term


def _received(
    context: Context,
    node: nodes.MultiAssign,
    target: nodes.Expression,
    place: int,
    call: Term,
    type: Type,
    is_first: bool,
) -> tuple[Term, list[Term]]:
    """Where Python puts one output, and what must follow."""
    if isinstance(target, nodes.Ignored):
        return context.own("_"), []
    name = target.name if isinstance(target, nodes.Name) else ""
    is_direct = name and name not in context.pinned and name not in context.shared
    holder = context.name(name) if is_direct else context.own(f"output{place + 1}")
    output = Term(holder.template, type=type, views=call.views, fresh=call.fresh)
    output = canonical(output, type) if call.made_by("canonical") else simplest(output)
    steps = store(context, target, expressions.narrowed(context, node.value, output, place or ""))
    if (
        is_first
        and len(steps) == 1
        and steps[0].template == "$0 = $1"
        and steps[0].operands[1].matches(holder)
    ):
        return steps[0].operands[0], []  # Python can assign there itself
    return holder, steps


def _is_written_as_several(target: nodes.Expression) -> bool:
    picking = target.base if isinstance(target, nodes.Field) else target
    if not isinstance(picking, nodes.CellIndex if picking is target else nodes.Index | nodes.CellIndex):
        return False
    return any(
        isinstance(variables.bare(each), nodes.Colon | nodes.Range | nodes.Matrix)
        for each in picking.arguments
    )


def _may_be_several(context: Context, target: nodes.Expression) -> bool:
    """Whether a target may stand for other than one place, as `c{1:n}` and `s(1:2).a` do."""
    if not isinstance(target, nodes.CellIndex | nodes.Field):
        return False
    picking = target if isinstance(target, nodes.CellIndex) else target.base
    if isinstance(picking, nodes.Index | nodes.CellIndex):
        held = (context.state.variables.get(name) for name in variables.names(*picking.arguments))
        return _is_written_as_several(target) or any(each and not as_array(each.type).scalar for each in held)
    variable = context.state.variables.get(getattr(picking, "name", ""))
    return isinstance(picking, nodes.Name) and variable is not None and not isinstance(variable.type, Struct)


def _to_comma_list(context: Context, target: nodes.Expression, source: nodes.Expression) -> list[Term]:
    """`[c{1:n}] = f(x)` and `[s.a] = f(x)` want as many outputs as they have places."""
    root = variables.root(target)
    if not isinstance(root, nodes.Name):
        raise Refusal("only a variable, or a part of one, can be assigned to", target)
    base, exists = _target_variable(context, root.name)
    base = accepted(base) if exists else base
    path = writes.path_of(context, _steps(context, base.typed(UNKNOWN), target))
    with context.uncertain():
        result = any_outputs(context, source)[0]
    new = call("rt.assign_each", base, make("lambda *, nargout=1: $0", result), *path)
    return store(context, root, sharing(new, result).but(fresh=False))


def any_outputs(context: Context, node: nodes.Expression) -> tuple[Term, bool]:
    """For a caller that is not known: the term, and whether it reads `nargout` for how many are wanted."""
    node, home = variables.bare(node), context.routine.home
    told = keyword("nargout", Term("nargout"))
    name = (
        getattr(getattr(node, "base", node), "name", "") if isinstance(node, nodes.Index | nodes.Name) else ""
    )
    is_function = (
        bool(name)
        and isinstance(getattr(node, "base", node), nodes.Name)
        and not expressions.has(context, name)
    )
    if (
        is_function
        and (routine := home.function(name))
        and (len(routine.outputs) != 1 or routine.counts_outputs)
    ):
        context.program.take_handle(context.program.unit(routine))
    if isinstance(node, nodes.CellIndex):
        found = expressions.outputs(context, node, 2)
        return (call("tuple", accepted(found).operands[0]) if found.spread else accepted(found)), False
    if is_function and not home.defines(name) and (term := _builtin_outputs(context, node, name, told)):
        return term, True
    if (
        isinstance(node, nodes.Index)
        and not is_function
        and expressions.value(context, node.base).array.element == ""
    ):
        base = expressions.value(context, node.base)
        if not isinstance(base.type, Items):
            arguments = indexing.runtime_subscripts(
                context, expressions.subscripts(context, base, node.arguments)
            )
            calls.escape(context, base)
            return call("rt.index_or_call", accepted(base), *arguments, told).but(pure=False), True
    term = expressions.outputs(context, node, 1)
    inner = (
        term.operands[0]
        if term.template in ("$0.ravel()", "$0[0]", "$0.flat[0]") and is_function and home.defines(name)
        else term
    )
    if inner.operands and inner.operands[-1].template == "nargout=$0" and is_function and home.defines(name):
        return inner.but(operands=(*inner.operands[:-1], told), type=UNKNOWN), True
    return (term if term.outputs is not None else accepted(expressions.narrowed(context, node, term))), False


def _builtin_outputs(context: Context, node: nodes.Expression, name: str, told: Term) -> Term | None:
    builtin = BUILTINS.get(name)
    if builtin is None or not builtin.takes_nargout:
        return None
    arguments = [
        text(":") if each is COLON else each
        for each in expressions.items(context, getattr(node, "arguments", []))
    ]
    if (
        name in calls.TAKE_A_FUNCTION
        and arguments
        and arguments[0].literal
        and context.routine.home.defines(arguments[0].literal)
    ):
        arguments[0] = calls.named_handle(context, node, arguments[0].literal)
    request = Call(context, node, name, arguments, 1)
    request.check_form()
    request.by_runtime()  # for its refusals
    context.needs_class(*arguments)
    for each in arguments:
        calls.escape(context, each)
    return call(f"rt.{builtin.attribute}", *map(accepted, arguments), told).but(pure=False)


def _target_variable(context: Context, name: str) -> tuple[Term, bool]:
    """A variable of which a part is assigned, and whether it is sure to have a value."""
    variable = context.state.variables.get(name)
    if name in context.shared or (variable and not variable.unset):
        return context.held(name), True
    if variable is None or variable.absent:
        return Term("None"), False
    if name not in context.routine.parameters:
        context.feedback.start_as_none.add(name)
    held = context.name(name, variable.type)
    given = held if is_readable(held.type) else make("None if $0 is None else $1", held, accepted(held))
    given = given.typed(UNKNOWN)
    type = held.array
    if not (type.flat and type.element in (INT, REAL)) or type.diagonal or name in context.pinned:
        return given, False
    or_empty = type.shaped(MATRIX, None, None) if type.layout is not ROW else type.shaped(ROW, None)
    return given.but(origin=("unset", or_empty.but(blank=True))), False


def store(context: Context, target: nodes.Expression, new: Term) -> list[Term]:
    if isinstance(target, nodes.Ignored):
        return [new]
    place = variables.place_of(target)
    if place is None:
        raise Refusal("only a variable, or a part of one, can be assigned to", target)
    name = place[0]
    if name in context.shared:
        return _store_shared(context, name, target, new)
    if not isinstance(target, nodes.Name):
        return _store_part(context, name, target, new if new is DELETE else _part_value(context, target, new))
    new = owned(context, as_counted(context, target, as_used(context, target, new)), place)
    if name in context.pinned:
        new = accepted(new)
    context.bind(name, new.type, borrowed=not new.fresh)
    context.pin(name)
    held = context.name(name, new.type)
    if (
        (size := new.array.value)
        and (symbol := context.assumptions.normal(size).symbol)
        and name not in context.routine.parameters
    ):
        context.findings.size_names.setdefault(symbol, held.template)
    return [] if new.matches(held) else [assignment(held, new)]


def _part_value(context: Context, target: nodes.Expression, new: Term) -> Term:
    is_element = isinstance(target, nodes.Index) and new.array.element
    return new if is_element else owned(context, new, variables.place_of(target) or ("", ()))


def store_shared(context: Context, entry: Term, new: Term) -> Term:
    """Other functions write into a global in place, so it shares nothing."""
    _publish(context, new)
    value = accepted(new)
    is_own = value.fresh and (value.array.element or new.array.diagonal)
    return assignment(entry, value if is_own else copied(value))


def _publish(context: Context, new: Term) -> None:
    context.is_pure = False
    calls.escape(context, new)
    context.needs_class(new)


def _store_shared(context: Context, name: str, target: nodes.Expression, new: Term) -> list[Term]:
    if isinstance(target, nodes.Name):
        return [store_shared(context, context.held(name), new)]
    _publish(context, new)
    path = writes.path_of(context, _steps(context, context.held(name), target))
    return [
        statement(
            "rt.put_deep($*)",
            context.shared[name],
            new if new is DELETE else copied(accepted(new)),
            text(f".{name}"),
            *path,
        )
    ]


def _steps(context: Context, base: Term, target: nodes.Expression) -> list[Step]:
    """The way from a variable to its part. `end` counts what is there so far."""
    if not isinstance(target, variables.ACCESSES):
        return []
    before = _steps(context, base, target.base)
    if isinstance(target, nodes.Field | nodes.DynamicField):
        name = (
            text(target.name) if isinstance(target, nodes.Field) else expressions.value(context, target.name)
        )
        return [*before, Step(".", [name])]
    sized = (
        _so_far(context, base, before)
        if any(isinstance(each, nodes.End) for each in nodes.walk(*target.arguments))
        else base
    )
    kind = "{" if isinstance(target, nodes.CellIndex) else "("
    return [*before, Step(kind, expressions.subscripts(context, sized, target.arguments))]


def _so_far(context: Context, base: Term, steps: list[Step]) -> Term:
    part: Term | None = base
    with context.uncertain():
        for step in steps:
            part = part and _existing_part(context, part, step)
    if part is None or (part.type == UNKNOWN and not steps):
        return call("rt.peek", accepted(base), *writes.path_of(context, steps))
    return part


def _existing_part(context: Context, whole: Term, step: Step) -> Term | None:
    type, (kind, arguments) = whole.type, step
    if kind == ".":
        key = arguments[0].literal or ""
        is_there = isinstance(type, Struct) and type.field(key) and key not in type.optional
        return indexing.field(whole, arguments[0], False) if is_there else None
    if not (isinstance(type, Items) and len(arguments) == 1 and arguments[0].array.whole):
        return None
    if not (context.at_least(type.length, arguments[0].array.most) or writes.never_grew(context)):
        return None
    return (
        indexing.contents(context, whole, arguments, False)
        if kind == "{"
        else indexing.read(context, whole, arguments)
    )


def _store_part(context: Context, name: str, target: nodes.Expression, new: Term) -> list[Term]:
    base, exists = _target_variable(context, name)
    context.node = target
    steps = _steps(context, base, target)
    is_new = base.template == "None"
    is_element = len(steps) == 1 and steps[0].kind == "(" and not isinstance(new.type, Struct)
    if context.statement in context.made_early and is_element and new.array.element not in (INT, REAL):
        context.feedback.no_doubles.add(context.statement)
    if context.statement in context.appends:
        base, steps = _at_end(base, steps)
    context.node = target
    if name in context.pinned or context.needs_octaves_errors or not (exists or is_new):
        found = writes.by_runtime(context, context.name(name), base, steps, new)
        found = (
            writes.Write(
                [assignment(context.name(name), accepted(found.statements[0].operands[1]))],
                accepted(found.statements[0].operands[1]).type,
            )
            if name in context.pinned
            else found
        )
    else:
        found = _written(context, context.name(name, base.type), steps, new, exists)
    calls.escape_if_lost(context, new, found.type)
    borrowed = not as_array(found.type).element
    context.bind(name, found.type, borrowed)
    context.pin(name)
    if (
        context.options.probing
        and exists
        and found.statements[-1].operands
        and any(each.template.startswith("rt.put") for each in found.statements[-1].walk())
    ):
        return _watched_growth(context, base, steps, found)
    return found.statements


def _written(context: Context, place: Term, steps: list[Step], new: Term, exists: bool) -> writes.Write:
    """Where the variable must first take another form, what reads it in the old one comes before that."""
    found = writes.write(context, place, steps, new, exists)
    if len(found.statements) == 1:
        return found
    if any(_reads(each, place) for step in steps for each in step.arguments):
        return writes.by_runtime(context, place, place, steps, new)
    if not _reads(new, place):
        return found
    held = context.own("item", new.type)
    found = writes.write(context, place, steps, held, exists)
    return found._replace(statements=[assignment(held, new), *found.statements])


def _reads(term: Term, variable: Term) -> bool:
    """Other than its size."""
    if term.template == "len($*)" or term.template.startswith(("$0.size", "$0.shape")):
        return not term.operands[0].is_name and _reads(term.operands[0], variable)
    return term.matches(variable) or any(_reads(each, variable) for each in term.operands)


def _watched_growth(context: Context, base: Term, steps: list[Step], found: writes.Write) -> list[Term]:
    """In a probing port, it records whether any array on the way grew."""
    if not all(each.pure for step in steps for each in step.arguments):
        return found.statements
    site, path = text(context.routine.site(context.node)), writes.path_of(context, steps)
    return [statement("probe.write($*)", site, accepted(base), *path), *found.statements]


def _at_end(base: Term, steps: list[Step]) -> tuple[Term, list[Step]]:
    """The first subscript that is a number is proven to be one past the end."""
    (kind, arguments), type = steps[0], base.type
    axis = next((place for place, each in enumerate(arguments) if each is not COLON and each.integer != 1), 0)
    value = arguments[axis].array.value
    if value is None:
        return base, steps
    if base.array.is_brackets:
        return base, [
            Step(kind, [whole(1) if place == axis else each for place, each in enumerate(arguments)]),
            *steps[1:],
        ]
    if isinstance(type, Items):
        return base.but(type=type.but(length=value - 1)), steps
    if not isinstance(type, Array) or not type.flat or type.scalar:
        return base, steps
    along = int(type.layout is ROW) if len(arguments) == 1 else axis
    if (len(arguments) == 1 and not type.vector) or (type.vector and type.layout is not (COLUMN, ROW)[along]):
        return base, steps
    dims = tuple(value - 1 if place == along else each for place, each in enumerate(type.dims))
    return base.but(type=type.but(dims=dims)), steps
