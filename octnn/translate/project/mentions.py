"""The functions that a file may call, told from its text alone. Some may prove to be variables."""

import re
from collections.abc import Iterator

from octnn.syntax import nodes

_DOTTED_NAME = re.compile(r"[A-Za-z]\w*(?:\.[A-Za-z]\w*)*", re.ASCII)
_EVALUATORS = {"eval", "evalc", "evalin", "feval", "builtin", "str2func", "inline", "cellfun", "arrayfun"}


def called_names(file: nodes.File) -> dict[str, int]:
    """Each name that is no variable, with its first line. `a.b.c` stands as `a`, `a.b` and `a.b.c`."""
    functions = [each for each in nodes.walk(file) if isinstance(each, nodes.Function)]
    commands = [each for each in file.body if not isinstance(each, nodes.Function)]
    own = {each.name for each in functions[not file.is_script :]}
    found: dict[str, int] = {}
    scopes: list[nodes.Block] = [[each] for each in functions]
    for scope in [commands, *scopes]:
        inside = list(nodes.walk(*scope))
        variables = {name for node in inside for name in bound_by(node)} | own
        for node in inside:
            for name in _names_in(node):
                if isinstance(node, nodes.Handle) or name.partition(".")[0] not in variables:
                    found.setdefault(name, node.line)
    return found


def quoted_names(file: nodes.File) -> set[str]:
    """Text that may name a function, as in `fminunc('cost', x)`."""
    texts = (each.value for each in nodes.walk(file) if isinstance(each, nodes.String))
    return set(filter(_DOTTED_NAME.fullmatch, texts))


def bound_by(node: nodes.Node) -> Iterator[str]:
    """The variables that this very node sets or declares."""
    targets: list[nodes.Expression] = []
    match node:
        case nodes.AssignExpression(nodes.Matrix([row])):
            targets = row
        case nodes.Assign(target) | nodes.AssignExpression(target) | nodes.For(target):
            targets = [target]
        case nodes.MultiAssign():
            targets = node.targets
        case nodes.Function() | nodes.Declaration():
            parameters = node.parameters if isinstance(node, nodes.Function) else node.variables
            yield from (each.name for each in parameters)
    for target in targets:
        while hasattr(target, "base"):
            target = target.base
        if isinstance(target, nodes.Name):
            yield target.name


def _names_in(node: nodes.Node) -> list[str]:
    match node:
        case nodes.Name(name) | nodes.Handle(name):
            return [name]
        case nodes.Field():
            parts = []
            while isinstance(node, nodes.Field):
                parts.append(node.name)
                node = node.base
            return [".".join([node.name, *reversed(parts)])] if isinstance(node, nodes.Name) else []
        case nodes.Index(nodes.Name(name), [first, *_]) if name in _EVALUATORS:
            texts = (each.value for each in nodes.walk(first) if isinstance(each, nodes.String))
            return [name for text in texts for name in _DOTTED_NAME.findall(text)]
    return []
