"""Calls of the folder's own functions, of builtins and of handles."""

from dataclasses import replace

from octnn.port.code import Code, Precedence, apply, as_matrix, helper, sharing, simplest
from octnn.port.data import located
from octnn.port.kinds import HANDLE, REAL, UNKNOWN, Form, Kind, Type
from octnn.port.rules import Call, builtin_call, is_builtin
from octnn.port.scope import Callee, DataFile, Scope
from octnn.port.sizes import Size, Symbol
from octnn.runtime import BUILTINS
from octnn.syntax import nodes

# These take a function, which may be given by its name.
TAKE_A_FUNCTION = ("feval", "str2func", "cellfun", "arrayfun", "structfun", "bsxfun", "fminunc", "nthargout")


def named_call(scope: Scope, node: nodes.Node, name: str, arguments: list[Code], nargout: int) -> Code:
    if not scope.surroundings.defines(name):
        return builtin_call(Call(scope, node, name, arguments, nargout))
    callee = _callee(scope, node, name, arguments)
    for each in arguments:
        if (
            each.type.literal
            and (path := located(scope.surroundings.folder, each.type.literal))
            and path.name == each.type.literal
        ):
            scope.surroundings.data_files.append(DataFile(each.type.literal, node.line, node.column))
    if callee.calls_by_name:
        arguments = [_callable_by_name(scope, node, each) for each in arguments]
    if callee.keeps_arguments:
        scope.keeps_arguments = True
        arguments = [_own_copy(each) if scope.changed_later(each) else each for each in arguments]
    wanted = [*callee.parameters, *[UNKNOWN] * len(arguments)]
    texts = [_passed(scope, code, type) for code, type in zip(arguments, wanted, strict=False)]
    count = len(callee.outputs)
    if callee.takes_nargout:
        texts.append(f"nargout={nargout}")
        count = max(nargout, 1) if callee.gives_varargout else min(max(nargout, 1), count)
    if callee.ignored and (places := _ignored_places(scope, node)):
        texts.append(f"{callee.ignored}={places}")
    outputs = (*_outputs(callee, arguments), *[UNKNOWN] * count)[:count]
    code = sharing(apply(callee.spelling, *texts, type=outputs[0] if count == 1 else UNKNOWN), *arguments)
    if count != 1:
        return replace(code, outputs=outputs)
    if callee.takes_nargout and nargout == 0:
        return replace(code, optional=True)
    return simplest(code)


def _callee(scope: Scope, node: nodes.Node, name: str, arguments: list[Code] | None) -> Callee:
    if name in scope.body.locals:
        scope.lessons.also_functions.add(name)
    callee = scope.surroundings.callee(name, scope, node, arguments)
    if callee.ignored and (arguments is None or scope.in_lambda):
        raise scope.refusal(f"'{name}' uses isargout, so octnn can port only direct calls of it", node)
    return callee


def _ignored_places(scope: Scope, call: nodes.Node) -> tuple[int, ...]:
    statement = scope.statement
    targets = (
        statement.targets if isinstance(statement, nodes.MultiAssign) and statement.value is call else []
    )
    return tuple(place for place, each in enumerate(targets, 1) if isinstance(each, nodes.Ignored))


def _callable_by_name(scope: Scope, node: nodes.Node, code: Code) -> Code:
    name = code.type.literal
    if code.type.kind is not Kind.TEXT or not name or not scope.surroundings.defines(name):
        return code
    return helper("named", code, named_handle(scope, node, name), type=code.type)


def _own_copy(code: Code) -> Code:
    return apply("copy.deepcopy", code, type=code.type)


def _passed(scope: Scope, code: Code, parameter: Type) -> str:
    form = code.type.form
    if parameter.form is Form.LIKE or (form is parameter.form and not code.spread):
        return code.text
    scope.settle(code)
    return as_matrix(code).text if parameter.form is Form.MATRIX and code.type.vector else code.accepted


def _outputs(callee: Callee, arguments: list[Code]) -> list[Type]:
    """The callee's output types, in the caller's own symbols."""
    values: dict[Symbol, Size] = {}
    like, given = UNKNOWN, frozenset[str]()
    for parameter, argument in zip(callee.parameters, arguments, strict=False):
        if argument.spread:
            break
        theirs = argument.type
        given |= theirs.given
        if parameter.form is Form.LIKE:
            like = theirs
        pairs = (
            (parameter.value, theirs.value),
            (parameter.rows, theirs.rows),
            (parameter.columns, theirs.columns),
        )
        for formal, actual in pairs:
            if formal and formal.symbol and actual:
                values.setdefault(formal.symbol, actual)
    types = [each.with_sizes(lambda size: size.substituted(values)) for each in callee.outputs]
    types = [replace(each, given=given if each.given else frozenset(), unset=False) for each in types]
    return [like.holding(each.kind, each.span) if each.form is Form.LIKE else each for each in types]


def handle_call(scope: Scope, handle: Code, arguments: list[Code], nargout: int) -> Code:
    for each in arguments:
        scope.needs_class(each)
    if handle.type.gives_number and nargout == 1:
        code = apply(handle.atom, *(each.accepted for each in arguments), type=REAL)
        return replace(code, made_by=("function", handle))
    code = sharing(helper("feval", handle, *arguments, *[f"nargout={nargout}"] * (nargout != 1)), *arguments)
    return replace(code, outputs=(UNKNOWN,) * nargout if nargout > 1 else None, optional=nargout == 0)


def named_handle(scope: Scope, node: nodes.Node, name: str) -> Code:
    """`@name`."""
    if not scope.surroundings.defines(name):
        if name not in BUILTINS:
            how = "only where it is called" if is_builtin(name) else "nowhere: it is not defined"
            raise scope.refusal(f"octnn can port '{name}' {how}", node)
        return Code(f"rt.{BUILTINS[name].attribute}", replace(HANDLE, literal=name))
    callee = _callee(scope, node, name, None)
    code = Code(callee.spelling, replace(HANDLE, literal=name))
    if not any(each.form is Form.ROW for each in callee.outputs):
        return code
    told = ", nargout=nargout" if callee.takes_nargout else ""
    call = for_any_caller(Code(f"{callee.spelling}(*arguments{told})", outputs=callee.outputs))
    wrapper = Code(f"lambda *arguments, nargout=1: {call}", code.type, Precedence.LAMBDA)
    return helper("handle", wrapper, repr(name), type=code.type)


def for_any_caller(code: Code) -> str:
    """The text of a handle's result. Its caller cannot know that a 1-D array stands for a row."""
    rows = [str(place) for place, each in enumerate(code.outputs or ()) if each.form is Form.ROW]
    return helper("with_rows", code.text, *rows).text if rows else code.accepted


def first_output(scope: Scope, node: nodes.Node, code: Code) -> Code:
    if code.outputs == ():
        raise scope.refusal("this call gives no value, but one is needed", node)
    if code.outputs:
        return simplest(code.view(f"{code.atom}[0]", code.outputs[0]))
    if code.spread:
        return sharing(Code(f"{code.atom}[0]"), code)
    return code
