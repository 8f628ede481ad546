"""From statements to lines of Python."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from octnn.port import assignments, calls, expressions, flow, joins, layout, loops
from octnn.port.code import Code, NotElementwise, helper, infix, listed
from octnn.port.kinds import TRUTH, UNKNOWN, UNSET, Form, Kind, Type
from octnn.port.lines import Lines, Suite, comment, commented
from octnn.port.scope import Edge, Scope
from octnn.syntax import nodes

MOST_NESTED_LOOPS = 20


def block(scope: Scope, body: nodes.Block) -> Lines:
    scope.depth += 1
    lines = [line for node in body for line in statement(scope, node)]
    scope.depth -= 1
    return lines


def statement(scope: Scope, node: nodes.Statement) -> Lines:
    if isinstance(node, nodes.Comment | nodes.Blank):
        return remark(node)
    if not scope.reachable:
        return []
    scope.statement = node
    if isinstance(node, flow.Loop) and len(scope.loops) >= MOST_NESTED_LOOPS:
        raise scope.refusal(
            f"loops nest more than {MOST_NESTED_LOOPS} deep here, which Python does not allow"
        )
    match node:
        case nodes.If(branches, otherwise):
            return _branches(
                scope, node, branches, otherwise, lambda test: expressions.condition(scope, test)
            )
        case nodes.Switch():
            return _switch(scope, node)
        case nodes.For():
            return [*layout.by_columns(scope, node), *loops.for_loop(scope, node, block)]
        case nodes.While():
            return [*layout.by_columns(scope, node), *loops.while_loop(scope, node, block)]
        case nodes.Try() | nodes.UnwindProtect():
            return _guarded(scope, node)
    scope.checked.clear()
    lines = _simple(scope, node)
    for fact in scope.checked:
        scope.learn(fact)
    return commented(node, lines)


def remark(node: nodes.Comment | nodes.Blank) -> Lines:
    return [comment(node) if isinstance(node, nodes.Comment) else ""]


def _simple(scope: Scope, node: nodes.Statement) -> Lines:
    match node:
        case nodes.Assign():
            return assignments.assign(scope, node)
        case nodes.MultiAssign():
            return assignments.multiple(scope, node)
        case nodes.ExpressionStatement():
            return _expression(scope, node)
        case nodes.Declaration():
            return [line for each in node.variables for line in _declared(scope, node.kind, each)]
        case nodes.Break() | nodes.Continue() if scope.loops:
            edge, jumps = scope.leave(), scope.loops[-1]
            (jumps.breaks if isinstance(node, nodes.Break) else jumps.continues).append(edge)
            return [edge.lines, "break" if isinstance(node, nodes.Break) else "continue"]
        case nodes.Return():
            return [returned(scope) if scope.body.function else "raise SystemExit"]
    raise scope.refusal("octnn cannot port this statement here", node)


def returned(scope: Scope) -> str:
    """The `return` of the function's outputs as they are now."""
    codes = []
    for name in scope.body.outputs:
        type = UNKNOWN if name in scope.shared else scope.state.variables.get(name, UNSET)
        if type.unset:
            scope.lessons.unset_outputs.add(name)
            scope.lessons.start_as_none.update({name} - {*scope.body.parameters})
        if type.form is Form.LIKE and not type.numeric:
            raise NotElementwise
        code = scope.read(name, checked=False)
        scope.needs_class(code)
        if type.form is Form.ROW and name in scope.lessons.rows_as_matrices:
            text = code.accepted + f" if {code.text} is not None else None" * type.unset
            code = Code(text, type.shaped(Form.MATRIX, type.rows, type.columns))
        codes.append(code)
    scope.exits.append([each.type for each in codes])
    scope.reachable = False
    if not takes_nargout(scope):
        return f"return {listed(*codes)}".rstrip()
    texts = [each.text for each in codes]
    if ignored := scope.body.ignored:
        texts = [f"rt.EMPTY if {place} in {ignored} else {text}" for place, text in enumerate(texts, 1)]
    if scope.body.outputs[-1:] == ["varargout"]:
        texts[-1] = f"varargout={codes[-1].text}"
    return f"return {helper('outputs', 'nargout', *texts).text}"


def takes_nargout(scope: Scope) -> bool:
    return scope.body.counts_outputs or bool(scope.lessons.unset_outputs)


def _expression(scope: Scope, node: nodes.ExpressionStatement) -> Lines:
    tree = node.value
    if isinstance(tree, nodes.Name) and scope.has(tree.name):
        if node.prints:
            return [assignments.show(scope, tree.name, scope.read(tree.name))]
        may_raise = tree.name not in scope.shared and scope.state.variables.get(tree.name, UNSET).unset
        return [scope.read(tree.name).text] if may_raise and not scope.may_be_call(tree.name) else []
    if isinstance(tree, nodes.Number) and not (node.prints or "ans" in scope.body.mentioned):
        return []  # the `1;` that marks a file as a script
    if isinstance(tree, nodes.Field | nodes.DynamicField):
        [code] = expressions.items(scope, [tree])
    else:
        code = expressions.outputs(scope, tree, 0)
    keeps = "ans" in scope.body.mentioned
    if code.outputs == () or not (node.prints or keeps):
        return [code.text] if code.text else []
    if code.spread or code.optional:
        return [helper("show_answers", code).text if node.prints else code.text]
    code = calls.first_output(scope, tree, code)
    if not keeps:
        return [assignments.show(scope, "ans", code)]
    lines = assignments.store(scope, nodes.Name("ans"), code)
    return [*lines, assignments.show(scope, "ans", scope.read("ans"))] if node.prints else lines


def _declared(scope: Scope, kind: str, variable: nodes.Parameter) -> Lines:
    name, function = variable.name, scope.body.function
    if (scope.depth > 1 and kind == "global") or name in scope.state.variables:
        raise scope.refusal(
            "octnn can port this only before the variable has a value, and `global` only outside blocks"
        )
    table = "rt.GLOBALS" if kind == "global" or function is None else f"vars({scope.own_name})"
    first = expressions.value(scope, variable.default) if variable.default else Code("rt.EMPTY")
    first = assignments.owned(scope, name, first, will_change=False)
    scope.shared[name] = f"{table}[{name!r}]"
    scope.keeps_arguments = True
    if variable.default is None:
        return [f"{table}.setdefault({name!r}, rt.EMPTY)"]
    return [f"if {name!r} not in {table}:", Suite([f"{scope.shared[name]} = {first.accepted}"])]


def _branches(
    scope: Scope,
    node: nodes.If | nodes.Switch,
    branches: list[nodes.Branch],
    otherwise: nodes.Block | None,
    test: Callable[[nodes.Expression], Code],
) -> Lines:
    lines: Lines = []
    edges: list[Edge] = []

    def suite(body: nodes.Block) -> Lines:
        inner = block(scope, body)
        if scope.reachable:
            edges.append(scope.leave())
            inner.append(edges[-1].lines)
        return inner

    for branch in branches:
        scope.statement = node
        header = f"{'elif' if lines else 'if'} {test(branch.test).text}:"
        untaken = scope.state.copy()
        lines += [*commented(branch, [header]), Suite(suite(branch.body))]
        scope.state, scope.reachable = untaken, True
    rest = suite(otherwise or [])
    joins.meet(scope, edges, joins.read_after(scope, node))
    if not lines:
        return rest
    return [*lines, "else:", Suite(rest)] if any(rest) else lines


def _switch(scope: Scope, node: nodes.Switch) -> Lines:
    subject = expressions.value(scope, node.subject)
    lines: Lines = []
    if not subject.text.isidentifier():
        lines.append(f"{scope.unused('subject')} = {subject.text}")
        subject = Code(scope.unused("subject"), subject.type)

    def test(label: nodes.Expression) -> Code:
        is_list = isinstance(label, nodes.Cell) and label.rows
        codes = expressions.items(scope, [each for row in label.rows for each in row]) if is_list else []  # type: ignore[attr-defined]
        codes = codes or [expressions.value(scope, label)]
        types = [each.type for each in (subject, *codes)]
        if all(each.scalar for each in types) or all(each.kind is Kind.TEXT for each in types):
            return reduce(
                lambda a, b: infix(a, "or", b, TRUTH), [infix(subject, "==", each, TRUTH) for each in codes]
            )
        return helper("matches", subject, expressions.value(scope, label))

    return [*commented(node, lines), *_branches(scope, node, node.cases, node.otherwise, test)]


def _guarded(scope: Scope, node: nodes.Try | nodes.UnwindProtect) -> Lines:
    """An error may come at any point, so what the body assigns is held in forms that need no converting."""
    names = scope.body.assigned(node)
    entry, outer = Edge(scope.state, []), scope.guarded
    for name in names:
        old = scope.state.variables.get(name)
        if old and old.form in (Form.ROW, Form.LIKE) and scope.body.read.before(node, name):
            joins.convert(scope, entry, name, Form.ANY)
            scope.bind(name, replace(old.from_runtime(), unset=old.unset, bits=old.bits))
    broken = scope.state.copy()
    for name in scope.body.assigned_in(node.body):
        broken.variables[name] = Type(unset=broken.variables.get(name, UNSET).unset)
    scope.guarded |= frozenset(names)
    was_needed = scope.needs_octaves_errors
    scope.needs_octaves_errors |= _looks_at_error(scope, node)
    body = block(scope, node.body)
    scope.needs_octaves_errors = was_needed
    edges = [scope.leave()] if scope.reachable else []
    scope.state, scope.reachable = broken, True
    if isinstance(node, nodes.UnwindProtect):
        if scope.body.assigned_in(node.cleanup) and _jumps_out(node.body):
            _refuse_changed_outputs(scope, node)
        lines: Lines = ["try:", Suite(body), "finally:", Suite(block(scope, node.cleanup))]
        scope.reachable &= bool(edges)
        for name in set(names) - scope.body.assigned_in(node.cleanup) if edges else ():
            scope.bind(name, edges[0].state.variables.get(name, UNSET))
    else:
        raised = scope.unused("raised")
        first = helper("caught", raised).text
        if node.error_name:
            scope.bind(node.error_name, Type(Kind.STRUCT))
            first = f"{scope.spelling(node.error_name)} = {first}"
        handler = block(scope, node.handler)
        edges += [scope.leave()] if scope.reachable else []
        joins.meet(scope, edges, joins.read_after(scope, node))
        lines = ["try:", Suite(body), f"except Exception as {raised}:", Suite([first, *handler])]
    scope.guarded = outer
    return [entry.lines, *commented(node, lines)]


def _looks_at_error(scope: Scope, node: nodes.Try | nodes.UnwindProtect) -> bool:
    if isinstance(node, nodes.UnwindProtect):
        return False
    name = node.error_name or ""
    return (
        scope.body.asks_for("lasterr")
        or name in flow.names(*node.handler)
        or scope.body.read.after(node, name)
    )


def _jumps_out(body: nodes.Block) -> bool:
    return any(isinstance(each, nodes.Return | nodes.Break | nodes.Continue) for each in nodes.walk(*body))


def _refuse_changed_outputs(scope: Scope, node: nodes.UnwindProtect) -> None:
    """Python takes what `return` gives before `finally` runs; Octave, after."""
    if any(
        scope.body.read.after(node, name) or name in scope.body.outputs
        for name in scope.body.assigned_in(node.cleanup)
    ):
        raise scope.refusal(
            "octnn cannot port a jump out of unwind_protect whose cleanup sets a variable that is used later",
            node,
        )
