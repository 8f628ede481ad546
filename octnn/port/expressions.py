"""From an expression's tree to Python."""

from dataclasses import replace
from math import isinf

from octnn.port import calls, closures, concatenation, conditions, flow, indexing, operators, ranges
from octnn.port.code import (
    COLON,
    Code,
    Precedence,
    apply,
    as_matrix,
    helper,
    sharing,
    text_literal,
    whole,
)
from octnn.port.evaluated import Evaluated
from octnn.port.held import EndOf
from octnn.port.kinds import UNKNOWN, Form, Kind, Type, joined, real_constant
from octnn.port.rules import Call
from octnn.port.scope import Scope
from octnn.runtime import BUILTINS
from octnn.syntax import SourceError, nodes, parse_expression


def value(scope: Scope, node: nodes.Expression) -> Code:
    """The one value of an expression."""
    return _for_errors(scope, _value(scope, node))


def _for_errors(scope: Scope, code: Code) -> Code:
    """Where a `catch` reads the error, only the runtime may work on an array."""
    if scope.needs_octaves_errors and code.type.plain and not code.type.scalar and not code.steps:
        held = as_matrix(code) if code.type.form is Form.ROW else code
        return held.typed(replace(code.type.from_runtime(), bits=code.type.bits))
    return code


def _value(scope: Scope, node: nodes.Expression) -> Code:
    match node:
        case nodes.Number():
            return _number(node)
        case nodes.String(text):
            return text_literal(text)
        case nodes.End() if scope.ends:
            return scope.ends[-1]()
        case EndOf(base, position, count):
            return replace(indexing.end_of(value(scope, base), position, count), is_end=False)
        case nodes.Colon():
            return COLON
        case nodes.Paren(inner):
            return value(scope, inner)
        case nodes.Unary(operator, operand):
            return operators.unary(operator, value(scope, operand))
        case nodes.Transpose(operand, conjugate):
            return replace(operators.transposed(value(scope, operand), conjugate), is_transpose=True)
        case nodes.Binary("&&" | "||"):
            return conditions.short_circuit(scope, node, value, as_value=True)
        case nodes.Binary(operator, left, right):
            return operators.binary(scope, operator, value(scope, left), value(scope, right))
        case nodes.Range(start, step, stop):
            first, stride = value(scope, start), value(scope, step) if step else whole(1)
            return ranges.colon(scope, first, stride, value(scope, stop))
        case nodes.Matrix(rows):
            return concatenation.matrix(scope, [items(scope, row) for row in rows])
        case nodes.Cell(rows):
            cells = [items(scope, row) for row in rows]
            texts = [f"[{', '.join(each.accepted for each in row)}]" for row in cells]
            code = helper("cell_of", *texts, type=Type(Kind.CELL))
            return replace(sharing(code, *(each for row in cells for each in row)), fresh=True)
        case nodes.Handle(name):
            return calls.named_handle(scope, node, name)
        case nodes.Lambda():
            return closures.closure(scope, node, all_outputs)
        case nodes.AssignExpression() | nodes.Increment():
            return _inner_assignment(scope, node)
        case (
            nodes.Name()
            | nodes.Index()
            | nodes.CellIndex()
            | nodes.Field()
            | nodes.DynamicField()
            | Evaluated()
        ):
            return calls.first_output(scope, node, outputs(scope, node, 1))
    raise scope.refusal("this cannot stand here", node)


def outputs(scope: Scope, node: nodes.Expression, nargout: int) -> Code:
    """An expression that may be a call, of which `nargout` values are wanted."""
    match node:
        case nodes.Paren(inner):
            return outputs(scope, inner, nargout)
        case nodes.Name(name) | nodes.Index(nodes.Name(name)) if nargout == 1 and scope.may_be_call(name):
            return _variable_or_call(scope, node, name)
        case nodes.Name(name):
            return scope.read(name) if scope.has(name) else calls.named_call(scope, node, name, [], nargout)
        case nodes.Index(nodes.Name(name), arguments) if not scope.has(name):
            return _call(scope, node, name, arguments, nargout)
        case nodes.Index() | nodes.CellIndex():
            return _indexed(scope, node, nargout, several=nargout != 1)
        case nodes.Field() | nodes.DynamicField():
            return _field(scope, node, several=nargout > 1)
        case Evaluated():
            return _evaluated(scope, node, nargout)
    return value(scope, node)


def _variable_or_call(scope: Scope, node: nodes.Name | nodes.Index, name: str) -> Code:
    """Until a variable such as `pi` or `max` has a value, its name means the function."""
    arguments = node.arguments if isinstance(node, nodes.Index) else []
    with scope.uncertain():
        held = _indexed(scope, node, 1, False) if isinstance(node, nodes.Index) else scope.read(name)
        if (
            not scope.surroundings.defines(name)
            and name in BUILTINS
            and len(arguments) < BUILTINS[name].min_args
        ):
            return held
        try:
            call = calls.first_output(scope, node, _call(scope, node, name, arguments, 1))
        except SourceError:  # it cannot be a call, so with no value the port raises
            return held
    if name not in scope.body.parameters:
        scope.lessons.start_as_none.add(name)
    text = f"{call.accepted} if {scope.spelling(name)} is None else {held.accepted}"
    return sharing(Code(text, joined(held.type, call.type).from_runtime(), Precedence.LAMBDA), held, call)


def assigned_value(scope: Scope, node: nodes.Expression) -> Code:
    """Only an assignment may take the first of a comma list."""
    [code] = items(scope, [node])
    return calls.first_output(scope, node, code)


def items(scope: Scope, expressions: list[nodes.Expression]) -> list[Code]:
    """Arguments or elements, among which `c{:}` and `s.a` stand for any number of values."""
    codes = []
    for node in expressions:
        if isinstance(node, nodes.CellIndex):
            codes.append(_indexed(scope, node, 1, several=True))
        elif isinstance(node, nodes.Field | nodes.DynamicField):
            codes.append(_field(scope, node, several=True))
        elif isinstance(node, nodes.Name) and scope.may_be_omitted(node.name):
            codes.append(scope.read(node.name, checked=True))
        else:
            codes.append(value(scope, node))
    return codes


def subscripts(scope: Scope, base: Code, arguments: list[nodes.Expression]) -> list[Code]:
    codes = []
    for position, node in enumerate(arguments):
        scope.ends.append(lambda position=position: indexing.end_of(base, position, len(arguments)))  # type: ignore[misc]
        codes += items(scope, [node])
        scope.ends.pop()
    return codes


def condition(scope: Scope, node: nodes.Expression) -> Code:
    return conditions.condition(scope, node, value)


def _number(node: nodes.Number) -> Code:
    number = node.value
    if node.integer_class:
        return Code(f"np.{node.integer_class}({hex(int(number.real))})")
    if isinstance(number, complex):
        return Code(f"{number.imag!r}j") if number.imag else whole(0)
    if isinf(number):
        return Code("np.inf", real_constant(number))
    if "." not in node.text and number % 1 == 0 and number < (1e15 if node.text.isdigit() else 1e7):
        return whole(int(number))
    spelt = node.text.lower().replace("d", "e").replace("_", "")
    return Code(spelt if "e" in spelt else repr(float(number)), real_constant(number))


def _call(scope: Scope, node: nodes.Node, name: str, arguments: list[nodes.Expression], nargout: int) -> Code:
    codes = [text_literal(":") if each is COLON else each for each in items(scope, arguments)]
    first = codes[0].type.literal if codes else None
    if name == "str2func" and first and first.startswith("@") and codes[0].type.kind is Kind.TEXT:
        return _handle_from_text(scope, node, first)
    if first and name in calls.TAKE_A_FUNCTION and not scope.surroundings.defines(name):
        if name == "feval" and not codes[0].views:
            return calls.named_call(scope, node, first, codes[1:], nargout)
        if codes[0].type.kind is Kind.TEXT and scope.surroundings.defines(first):
            codes[0] = calls.named_handle(scope, node, first)
            if name == "str2func":
                return codes[0]
    return calls.named_call(scope, node, name, codes, nargout)


def _handle_from_text(scope: Scope, node: nodes.Node, text: str) -> Code:
    try:
        return value(scope, parse_expression(text))
    except SourceError as error:
        raise scope.refusal(f"in the text for str2func: {error.cause}", node) from None


def _indexed(scope: Scope, node: nodes.Index | nodes.CellIndex, nargout: int, several: bool) -> Code:
    is_variable = isinstance(node.base, nodes.Name) and scope.has(node.base.name)
    base = _for_errors(
        scope, scope.read(next(flow.names(node.base))) if is_variable else _value(scope, node.base)
    )
    if base.type.kind is Kind.HANDLE and isinstance(node, nodes.Index):
        return calls.handle_call(scope, base, items(scope, node.arguments), nargout)
    if is_variable:
        return _picked(scope, node, base, subscripts(scope, base, node.arguments), nargout, several)
    # `end` must not compute the base a second time.
    held = Code(scope.unused(f"indexed{len(scope.ends) or ''}"), base.type)
    codes = subscripts(scope, held, node.arguments)
    code = _picked(scope, node, base, codes, nargout, several)
    if code.text.count(held.text) > base.text.count(held.text):
        named = base.view(f"({held.text} := {base.text})", base.type)
        return _picked(scope, node, named, codes, nargout, several)
    return code


def _picked(
    scope: Scope, node: nodes.Node, base: Code, codes: list[Code], nargout: int, several: bool
) -> Code:
    if isinstance(node, nodes.CellIndex):
        spread = several and not all(each.type.scalar and each.type.kind is not Kind.BOOL for each in codes)
        code = helper("contents" if spread else "content", base, *indexing.runtime_subscripts(scope, codes))
        return replace(code, fresh=False, spread=spread)
    if nargout > 1:
        return calls.handle_call(scope, base, codes, nargout)
    if nargout == 0 and base.type.kind is Kind.UNKNOWN:
        return replace(
            helper("index_or_call", base, *indexing.runtime_subscripts(scope, codes), "nargout=0"),
            optional=True,
        )
    return indexing.read(scope, base, codes)


def _field(scope: Scope, node: nodes.Field | nodes.DynamicField, several: bool) -> Code:
    base = value(scope, node.base)
    name = text_literal(node.name) if isinstance(node, nodes.Field) else value(scope, node.name)
    if base.type.kind is Kind.STRUCT and name.type.kind is Kind.TEXT:
        return Code(f"{base.atom}[{name.text}]", fresh=False)
    return replace(helper("fields" if several else "field", base, name), fresh=False, spread=several)


def all_outputs(scope: Scope, node: nodes.Expression) -> tuple[str, bool]:
    """For a caller that is not known: the text, and whether it reads `nargout` for how many are wanted."""
    while isinstance(node, nodes.Paren):
        node = node.inner
    if not isinstance(node, nodes.Index | nodes.Name):
        return value(scope, node).accepted, False
    if isinstance(node, nodes.Index) and not (
        isinstance(node.base, nodes.Name) and not scope.has(node.base.name)
    ):
        code = outputs(scope, node, 1)
        for called, told in ("rt.index(", "rt.index_or_call("), ("rt.feval(", "rt.feval("):
            if code.text.startswith(called) and not code.type.numeric:
                return f"{told}{code.text[len(called) : -1]}, nargout=nargout)", True
        return code.accepted, False
    name = next(flow.names(node))
    if (
        not scope.has(name)
        and not scope.surroundings.defines(name)
        and name in BUILTINS
        and BUILTINS[name].takes_nargout
    ):
        arguments = items(scope, node.arguments) if isinstance(node, nodes.Index) else []
        if name not in calls.TAKE_A_FUNCTION or not (arguments and arguments[0].type.kind is Kind.TEXT):
            call = Call(scope, node, name, arguments, 1)
            call.check_form()
            call.by_runtime()  # for its refusals
            return helper(BUILTINS[name].attribute, *arguments, "nargout=nargout").text, True
    code = outputs(scope, node, 1)
    if code.text.endswith("nargout=1)") and code.type.form is not Form.ROW:
        return code.text.removesuffix("1)") + "nargout)", True
    return calls.for_any_caller(code) or "None", False


def _inner_assignment(scope: Scope, node: nodes.AssignExpression | nodes.Increment) -> Code:
    target = node.target
    before = scope.state.variables.get(next(flow.names(target), ""))
    would_convert = not scope.is_certain and before is not None and before.form in (Form.ROW, Form.LIKE)
    if not isinstance(target, nodes.Name) or target.name in scope.shared or scope.in_lambda or would_convert:
        raise scope.refusal(
            "octnn cannot port an assignment in this place: make it a statement of its own", node
        )
    change = value(scope, node.value) if isinstance(node, nodes.AssignExpression) else whole(1)
    old = value(scope, target) if node.operator else change
    new = operators.binary(scope, node.operator, old, change) if node.operator else change
    if not new.type.scalar:
        new = apply("rt.copy", helper("value", new), type=new.type.from_runtime())
    after = (
        new.type
        if scope.is_certain
        else joined(before, new.type)
        if before
        else replace(new.type, unset=True)
    )
    scope.bind(target.name, after)
    code = Code(
        f"({scope.spelling(target.name)} := {new.text})",
        new.type,
        views=frozenset([target.name]),
        fresh=False,
    )
    if isinstance(node, nodes.Increment) and not node.prefix:
        return Code(f"({old.text}, {code.text})[0]", old.type)
    return code


def _evaluated(scope: Scope, node: Evaluated, nargout: int) -> Code:
    """`eval` of one of a few known texts. Each is translated now; the port picks among them."""
    with scope.uncertain():
        choices = [
            f"{text!r}: lambda: {_exactly(scope, tree, nargout)}"
            for text, tree in zip(node.texts, node.trees, strict=True)
        ]
    table = f"{{{', '.join(choices)}}}"
    name = scope.tables.setdefault(table, scope.unused(f"expressions{len(scope.tables) or ''}"))
    code = Code(
        f"{name}[{value(scope, node.text).text}]()", views=frozenset(flow.names(*node.trees)), fresh=False
    )
    return replace(code, outputs=(UNKNOWN,) * nargout if nargout > 1 else None)


def _exactly(scope: Scope, node: nodes.Expression, nargout: int) -> str:
    if nargout <= 1:
        return value(scope, node).accepted
    code = outputs(scope, node, nargout)
    text = calls.for_any_caller(code)
    return text if len(code.outputs or ()) == nargout else f"{text}[:{nargout}]"
