"""Anonymous functions. Python looks a variable up at the call; Octave takes its value at the definition."""

from collections.abc import Callable
from dataclasses import replace

from octnn.port import flow
from octnn.port.code import Code, Precedence, helper
from octnn.port.kinds import HANDLE, UNKNOWN, Kind
from octnn.port.scope import Scope
from octnn.port.unparse import unparse
from octnn.syntax import nodes

# An expression's text, and whether that reads `nargout`.
Result = Callable[[Scope, nodes.Expression], tuple[str, bool]]


def closure(scope: Scope, node: nodes.Lambda, result: Result) -> Code:
    own = [each.name for each in node.parameters]
    mentioned = set(flow.names(node.body))
    if counts := (mentioned - set(own)) & {"nargin", "nargout"}:
        raise scope.refusal(f"octnn cannot port '{min(counts)}' in an anonymous function", node)
    captured = [name for name in dict.fromkeys(flow.names(node.body)) if name not in own and scope.has(name)]
    copied = [name for name in captured if node in scope.body.escaping and _is_mutable(scope, name)]
    keywords = [
        _frozen(scope, name, name in copied)
        for name in captured
        if name in copied or _may_change(scope, name)
    ]
    outer = scope.state, scope.shared, scope.from_zero, scope.ends, scope.in_lambda
    kept = {name: scope.state.variables.get(name, UNKNOWN) for name in captured}
    scope.state = replace(scope.state, variables=kept | dict.fromkeys(own, UNKNOWN))
    scope.shared, scope.from_zero, scope.ends, scope.in_lambda = {}, scope.from_zero - set(own), [], True
    with scope.uncertain():
        body, is_told = result(scope, node.body)
    parameters = [
        scope.unused(f"_{place}") if name == "~" else scope.spelling(name) for place, name in enumerate(own)
    ]
    scope.state, scope.shared, scope.from_zero, scope.ends, scope.in_lambda = outer
    for place in reversed(range(len(own))):  # a call may leave out what the body does not use
        if own[place] in mentioned or own[place] == "varargin":
            break
        parameters[place] += "=None"
    keywords += ["nargout=1"] * is_told
    if own[-1:] == ["varargin"]:
        parameters[-1] = "*varargin"
        body = f"(lambda varargin: {body})(rt.cell_of([*varargin]))"
    elif keywords:
        parameters.append("*")
    scope.keeps_arguments = True
    listed = ", ".join(parameters + keywords)
    code = Code(f"lambda {listed}: {body}", HANDLE, Precedence.LAMBDA, definition=(listed, body))
    if scope.surroundings.names_handles:
        return helper("handle", code, repr(unparse(node)), type=HANDLE)
    return code


def _may_change(scope: Scope, name: str) -> bool:
    statement = scope.statement
    if scope.in_lambda:
        return False
    if name in scope.shared or not isinstance(
        statement, nodes.Assign | nodes.MultiAssign | nodes.ExpressionStatement
    ):
        return True
    counters = (each for jumps in scope.loops for each in flow.binds(jumps.loop))
    return scope.body.rebound.after(statement, name) or name in {*flow.binds(statement), *counters}


def _is_mutable(scope: Scope, name: str) -> bool:
    type = scope.state.variables.get(name, UNKNOWN)
    return not (type.scalar or type.kind in (Kind.TEXT, Kind.HANDLE))


def _frozen(scope: Scope, name: str, escapes: bool) -> str:
    held = scope.spelling(name)
    if name in scope.shared:
        return f"{scope.local_spelling(name)}={held}"
    changes = scope.body.changed.after(scope.statement, name) or name in flow.changes(scope.statement)
    return f"{held}=copy.deepcopy({held})" if changes or escapes else f"{held}={held}"
