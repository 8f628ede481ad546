"""A function's parameter list, and the lines that make its arguments what its body expects."""

import re
from dataclasses import replace

from octnn.port import assignments, expressions, flow
from octnn.port.kinds import Kind, Type, size_type
from octnn.port.lines import Lines, Suite
from octnn.port.scope import Body, Scope
from octnn.port.unparse import unparse
from octnn.syntax import nodes


def required_count(body: Body, function: nodes.Function) -> int:
    """How many arguments a call must give. The parameters after those default to None."""
    if body.asks_for("nargin", "narginchk"):
        return 0
    tested = set()
    if body.asks_for("exist"):
        tested = {each.value for each in nodes.walk(*body.statements) if isinstance(each, nodes.String)}
    optional = [each.default or each.name in (*tested, "varargin") for each in function.parameters]
    return next((place for place, each in enumerate(optional) if each), len(optional))


def is_default_when_empty(body: Body, name: str) -> bool:
    """Whether the parameter first occurs in `if ~exist('p', 'var') || isempty(p), p = ...; end`."""
    first = next((each for each in body.statements if name in _words(each)), None)
    match first:
        case nodes.If([nodes.Branch(test, block)], None) if not body.asks_for("nargin", "narginchk", "eval"):
            steps = [each for each in block if not isinstance(each, nodes.Comment | nodes.Blank)]
            text = unparse(test).replace('"', "'").replace(" ", "")
            is_idiom = re.fullmatch(rf"\(?!exist\('{name}'(,'var')?\)\|\|isempty\({name}\)\)?", text)
            match steps:
                case [nodes.Assign(nodes.Name(target), value, None)] if target == name:
                    return bool(is_idiom) and body.asks_for("isempty") and name not in _words(value)
    return False


def _words(root: nodes.Node) -> set[str]:
    return {*flow.names(root), *(each.value for each in nodes.walk(root) if isinstance(each, nodes.String))}


def opening(
    scope: Scope, function: nodes.Function, types: list[Type], required: int
) -> tuple[list[str], Lines]:
    fixed = [each for each in function.parameters if each.name != "varargin"]
    has_rest = len(fixed) < len(function.parameters)
    spellings = [
        scope.unused(f"_{place}") if each.name == "~" else scope.spelling(each.name)
        for place, each in enumerate(fixed)
    ]
    lines: Lines = []
    if scope.body.asks_for("nargin", "narginchk"):
        counts = [f"sum(each is not None for each in [{', '.join(spellings)}])"] * bool(fixed)
        lines.append(f"nargin = {' + '.join(counts + ['len(varargin)'] * has_rest) or 0}")
        scope.bind("nargin", size_type(None))
    if scope.body.asks_for("nargout", "nargoutchk"):
        scope.bind("nargout", size_type(None))
    if has_rest:
        lines.append("varargin = rt.cell_of([*varargin])")
        scope.bind("varargin", Type(Kind.CELL))
    for place, (parameter, held) in enumerate(zip(fixed, spellings, strict=True)):
        is_unset = place >= required and not parameter.default
        scope.bind(parameter.name, replace(types[place], unset=is_unset))
        if parameter.default:
            default = expressions.value(scope, parameter.default)
            lines += [f"if {held} is None:", Suite([f"{held} = {default.accepted}"])]
        if scope.body.changed.at_entry(parameter.name):
            code = assignments.owned(scope, parameter.name, scope.read(parameter.name), will_change=True)
            lines += [f"{held} = {code.text}"] * (code.text != held)
            scope.bind(parameter.name, replace(code.type, unset=is_unset))
    listed = [each if place < required else f"{each}=None" for place, each in enumerate(spellings)]
    return listed + ["*varargin"] * has_rest, lines
