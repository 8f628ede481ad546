"""Assignments, with Octave's value semantics.

A variable that is later written into always has memory of its own, so only those assignments copy.
"""

from dataclasses import replace

from octnn.port import expressions, flow, indexing, operators
from octnn.port.code import Code, apply, as_float, as_matrix, helper, listed, simplest, text_literal
from octnn.port.data import unpacked
from octnn.port.desugar import Loaded
from octnn.port.kinds import UNKNOWN, UNSET, Form, Kind, Type
from octnn.port.lines import Lines
from octnn.port.scope import Scope
from octnn.syntax import nodes


def assign(scope: Scope, node: nodes.Assign) -> Lines:
    if _deletes(node):
        lines = _write(scope, node.target, None)
    elif node.operator:
        lines = store(scope, node.target, _updated(scope, node, node.operator), in_place=True)
    elif isinstance(node.value, nodes.Name) and _may_be_undefined(scope, node.value.name):
        lines = store(scope, node.target, scope.read(node.value.name, checked=True))
    else:
        lines = store(scope, node.target, expressions.assigned_value(scope, node.value))
    return [*lines, *_shown(scope, [node.target] * node.prints)]


def _may_be_undefined(scope: Scope, name: str) -> bool:
    return scope.state.variables.get(name, UNKNOWN).unset and not scope.may_be_call(name)


def _updated(scope: Scope, node: nodes.Assign, operator: str) -> Code:
    """The value for `x += y`. Octave broadcasts x only if x shares its memory, and else raises."""
    old, change = expressions.value(scope, node.target), expressions.value(scope, node.value)
    new = operators.binary(scope, operator, old, change)
    keeps_shape = old.type.scalar or change.type.scalar or (new.type.plain and new.type.form is old.type.form)
    since = scope.body.aliased.get(node.target.name) if isinstance(node.target, nodes.Name) else (0, 0)
    is_alone = since is None or (not scope.loops and since > (node.line, node.column))
    if keeps_shape or not is_alone or operator not in ("+", "-", ".*", "./"):
        return new
    return helper("updated", old, f"rt.{operators.FUNCTIONS[operator]}", change, type=new.type.from_runtime())


def multiple(scope: Scope, node: nodes.MultiAssign) -> Lines:
    count = len(node.targets)
    if count == 1 and (lines := _to_comma_list(scope, node.targets[0], node.value)):
        return [*lines, *_shown(scope, node.targets * node.prints)]
    if isinstance(node.value, Loaded):
        call = expressions.items(scope, node.value.call.arguments)
        code = unpacked(scope, node.value.file, call, list(flow.names(*node.targets)))
    elif count == 1:
        code = expressions.value(scope, node.value)
    else:
        code = expressions.outputs(scope, node.value, count)
    if count > 1 and code.spread:
        code = Code(f"{code.atom}[:{count}]", fresh=False, outputs=(UNKNOWN,) * count)
    types = code.outputs or (code.type,)
    if len(types) < count:
        raise scope.refusal(f"this gives fewer than the {count} values that are assigned", node.value)
    if count > 1 and code.views & set(flow.changes(node)):  # a write must not reach the other outputs
        code = replace(code, text=f"copy.deepcopy({code.text})")
    ignored = scope.unused("_")
    holders: list[str] = []
    after: Lines = []
    for place, (target, type) in enumerate(zip(node.targets, types, strict=False)):
        if isinstance(target, nodes.Ignored):
            holders.append(ignored)
            continue
        is_direct = isinstance(target, nodes.Name) and target.name not in scope.guarded
        holder = scope.spelling(next(flow.names(target))) if is_direct else scope.unused(f"output{place + 1}")
        lines = store(scope, target, simplest(code.view(holder, type)))
        if not after and len(lines) == 1 and isinstance(lines[0], str) and lines[0].endswith(f"] = {holder}"):
            holder, lines = lines[0].removesuffix(f" = {holder}"), []  # Python can assign there itself
        holders.append(holder)
        after += lines
    holders += [ignored] * (len(types) - count)
    return [f"{', '.join(holders)} = {code.text}", *after, *_shown(scope, node.targets * node.prints)]


def _to_comma_list(scope: Scope, target: nodes.Expression, call: nodes.Expression) -> Lines:
    """`[c{1:n}] = f(x)` and `[s.a] = f(x)` want as many outputs as they have places."""
    match target:
        case nodes.CellIndex(nodes.Name(name)) | nodes.Field(nodes.Name(name)) if scope.has(name):
            base = _target_variable(scope, name)
            [step] = _path(scope, base, target)
            if isinstance(call, nodes.CellIndex):
                result = f"tuple({expressions.outputs(scope, call, 2).text})"
            else:
                result = expressions.all_outputs(scope, call)[0]
            new = helper("assign_each", base, f"lambda *, nargout=1: {result}", step)
            return store(scope, target.base, replace(new, views=frozenset(flow.names(call))))
    return []


def _target_variable(scope: Scope, name: str) -> Code:
    """A variable of which a part is assigned. It is None where it has no value yet."""
    if name not in scope.shared and name not in scope.state.variables:
        return Code("None", UNSET)
    if name not in scope.shared and scope.state.variables[name].unset and name not in scope.body.parameters:
        scope.lessons.start_as_none.add(name)
    return scope.read(name, checked=False)


def store(scope: Scope, target: nodes.Expression, code: Code, in_place: bool = False) -> Lines:
    if isinstance(target, nodes.Ignored):
        return [code.text]
    if not isinstance(target, nodes.Name):
        return _write(scope, target, code, in_place)
    code = owned(scope, target.name, code, scope.body.changed.after(scope.statement, target.name))
    scope.bind(target.name, code.type)
    held = scope.spelling(target.name)
    if code.definition and held.isidentifier():
        return [f"def {held}({code.definition[0]}):\n    return {code.definition[1]}"]
    return [] if held == code.text else [_line(held, code, in_place and code.type.scalar)]


def owned(scope: Scope, name: str, code: Code, will_change: bool) -> Code:
    """The value as a variable may hold it."""
    if code.type.form is Form.ROW and (name in scope.guarded or name in scope.shared):
        code = as_matrix(code)
    type = code.type
    if type.scalar or type.kind in (Kind.TEXT, Kind.HANDLE):
        return code
    if _outlives_its_source(scope, name, code):
        return _copy(code, deep=True)
    will_change &= name not in scope.shared
    if will_change and type.plain and type.kind is not Kind.BOOL and type.bits:
        return as_float(code)
    if scope.changed_later(code, but=name) or (will_change and not code.fresh):
        return _copy(code, deep=scope.changed_later(code, but=name))
    return code


def _outlives_its_source(scope: Scope, name: str, code: Code) -> bool:
    """A global must not share an argument's memory, which the caller may write into."""
    return name in scope.shared and bool(scope.body.parameters and code.views - {name})


def _copy(code: Code, deep: bool) -> Code:
    if code.type.plain:
        return Code(f"{code.atom}.copy()", code.type)
    if deep and not code.type.numeric and not code.text.isidentifier():
        return apply("copy.deepcopy", code, type=code.type)
    return helper("copy", code, type=code.type)


def _line(target: str, code: Code, in_place: bool) -> str:
    operator, _, rest = code.text.removeprefix(f"{target} ").partition(" ")
    if in_place and code.text.startswith(f"{target} ") and operator in ("+", "-", "*", "/"):
        return f"{target} {operator}= {rest}"
    return f"{target} = {code.text}"


def _deletes(node: nodes.Assign) -> bool:
    match node:
        case nodes.Assign(nodes.Index(), nodes.Matrix([]) | nodes.String(""), None):
            return True
    return False


def _shown(scope: Scope, targets: list[nodes.Expression]) -> Lines:
    return [show(scope, name, scope.read(name)) for name in flow.names(*map(flow.root, targets))]


def show(scope: Scope, name: str, code: Code) -> str:
    scope.shows(code)
    return helper("show", repr(name), code, *["diagonal=True"] * code.type.diagonal).text


def _write(scope: Scope, target: nodes.Expression, value: Code | None, in_place: bool = False) -> Lines:
    """Assign to a part of a variable, or with no value, delete it."""
    variable = flow.root(target)
    if not isinstance(variable, nodes.Name):
        raise scope.refusal("only a variable, or a part of one, can be assigned to", target)
    name, held = variable.name, scope.spelling(variable.name)
    old = UNKNOWN if name in scope.shared else scope.state.variables.get(name)
    base = _target_variable(scope, name)
    is_own = old is not None and not old.unset
    sized = base if old and not old.unset else helper("peek", base)
    is_kept_whole = not (isinstance(target, nodes.Index) and old and old.numeric)  # as in a cell or a struct
    if (
        value
        and is_kept_whole
        and (scope.changed_later(value) or name in value.views or _outlives_its_source(scope, name, value))
    ):
        value = _copy(value, deep=True)
    if name in scope.shared:
        table = held.rpartition("[")[0]
        path = repr(f".{name}"), *_path(scope, base, target)
        return [helper("put_path", table, value or "rt.DELETE", *path).text]
    match target:
        case nodes.Index(nodes.Name(), arguments):
            codes = expressions.subscripts(scope, sized, arguments)
            if value and value.type.kind is not Kind.BOOL and value.type.constant not in (0, 1):
                scope.needs_class(base)  # a logical array would make 1 of it
            if value and is_own and (place := indexing.write(scope, base, codes, value)):
                stays = base.type.diagonal and codes[0].type.scalar and codes[1:] == codes[:1]
                changed = replace(base.type, span=base.type.span.hull(value.type.span), diagonal=stays)
                scope.bind(name, changed)
                return [_line(place, value, in_place)]
            where = indexing.runtime_subscripts(scope, codes)
            if value is None:
                new = helper("delete", base, *where, type=base.type.from_runtime())
            else:
                type = indexing.after_put(old or value.type, value.type)
                new = helper("put", base, value, *where, type=type)
        case nodes.CellIndex(nodes.Name(), arguments) if value:
            where = indexing.runtime_subscripts(scope, expressions.subscripts(scope, sized, arguments))
            new = helper("put_content", base, value, *where, type=Type(Kind.CELL))
        case nodes.Field(nodes.Name(), field) if value:
            if is_own and base.type.kind is Kind.STRUCT:
                return [f"{held}[{field!r}] = {value.accepted}"]
            new = helper("assign_field", base, value, repr(field), type=Type(Kind.STRUCT))
            if old is None:
                new = Code(f"{{{field!r}: {value.accepted}}}", new.type)
        case _:
            new = helper("put_path", base, value or "rt.DELETE", *_path(scope, base, target))
    scope.bind(name, new.type)
    return [f"{held} = {new.text}"]


def _path(scope: Scope, base: Code, target: nodes.Expression) -> list[str]:
    if not isinstance(target, flow.ACCESSES):
        return []
    before = _path(scope, base, target.base)
    if isinstance(target, nodes.Field):
        return [*before, text_literal(f".{target.name}").text]
    if isinstance(target, nodes.DynamicField):
        return [*before, f'"." + {expressions.value(scope, target.name).atom}']
    codes = expressions.subscripts(scope, helper("peek", base, *before), target.arguments)
    where = listed(*indexing.runtime_subscripts(scope, codes))
    return [
        *before,
        f"[{where}]" if isinstance(target, nodes.CellIndex) else f"({where}{',' * (len(codes) == 1)})",
    ]
