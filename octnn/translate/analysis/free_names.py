"""What the names that a snippet does not define probably are: builtins, users' functions or variables."""

import re
from collections.abc import Iterator, Sequence

from octnn.runtime import BUILTINS
from octnn.runtime.plotting import PLANS
from octnn.runtime.shapes import UNKNOWN, Shape
from octnn.syntax import nodes
from octnn.translate.analysis import habits, variables
from octnn.translate.analysis.usage import Usage
from octnn.translate.lower.routines import Routine
from octnn.translate.project.resolution import octave_names

SCALAR, VECTOR, MATRIX = Shape("scalar"), Shape("array", sizes=("_",)), Shape("array", sizes=("_", "_"))
ROW = VECTOR._replace(orientation="row")
_SUBSCRIPT = re.compile(
    r"(?i).*(idx|inds?|index|indices|mask|perm|order)\d?|pos|neg|sel|rows?|cols?|keep|[pqrc]"
)
_LAYER = re.compile(r"(a|z|h|d|delta)_?\d")
_NAMED_AS_ARRAY = re.compile(r"[A-Z][a-z]*_?\d?|[a-z]\d?")
_ARRAY_VOTES = {"array", "array?", "matrix", "matrix?", "vector", "sized", "indexed"}
Body = Sequence[nodes.Statement]


def counters(body: Body) -> set[str]:
    loops = (each for each in nodes.walk(*body) if isinstance(each, nodes.For))
    return {name for each in loops for name in variables.names(each.target)}


def read_first(routine: Routine) -> list[str]:
    """The names that may be read before they are set, in the order of the text."""
    names = dict.fromkeys(name for each in routine.body for name in _unbound(each))
    return [name for name in names if routine.read.at_entry(name)]


def _unbound(node: nodes.Node) -> Iterator[str]:
    """Its names, but for the parameters of anonymous functions."""
    if isinstance(node, nodes.Lambda):
        own = {each.name for each in node.parameters}
        yield from (name for name in _unbound(node.body) if name not in own)
    elif isinstance(node, nodes.Name):
        yield node.name
    else:
        for each in nodes.children(node):
            yield from _unbound(each)


def _indexings(name: str, body: Body) -> list[nodes.Index]:
    found = (each for each in nodes.walk(*body) if isinstance(each, nodes.Index))
    return [each for each in found if isinstance(each.base, nodes.Name) and each.base.name == name]


def _is_sliced(indexing: nodes.Index) -> bool:
    def has_own_end(node: nodes.Node) -> bool:
        is_nested = isinstance(node, nodes.Index | nodes.CellIndex)
        return isinstance(node, nodes.End) or (not is_nested and any(map(has_own_end, nodes.children(node))))

    return any(isinstance(each, nodes.Colon) or has_own_end(each) for each in indexing.arguments)


def is_variable(name: str, body: Body) -> bool:
    """A builtin's name is a variable's too, where it is not used as the builtin is: `alpha * x`, `line`."""
    indexings = _indexings(name, body)
    if name in variables.assigned(*body) or any(map(_is_sliced, indexings)):
        return True
    if name not in octave_names() and name not in BUILTINS:
        return True
    is_command = any(getattr(getattr(each, "value", None), "name", "") == name for each in _commands(body))
    if indexings or is_command:
        return False
    if name in ("i", "j", "I", "J"):
        return name.isupper() or not {"exp", "pi"} & set(variables.names(*body)) or _is_subscript(name, body)
    if name in BUILTINS and name not in PLANS:
        return BUILTINS[name].min_args > 0
    return name not in ("gca", "gcf", "figure")


def _commands(body: Body) -> Iterator[nodes.Node]:
    return (each for each in nodes.walk(*body) if isinstance(each, nodes.ExpressionStatement))


def _is_subscript(name: str, body: Body) -> bool:
    found = (each for each in nodes.walk(*body) if isinstance(each, nodes.Index))
    return any(getattr(argument, "name", "") == name for each in found for argument in each.arguments)


def user_calls(body: Body, names: list[str]) -> dict[str, tuple[int, int]]:
    """Those that are probably the user's functions, each with the most arguments and outputs of its calls."""
    counts = {
        each.value: len(each.targets) for each in nodes.walk(*body) if isinstance(each, nodes.MultiAssign)
    }
    handles = {each.name for each in nodes.walk(*body) if isinstance(each, nodes.Handle)}
    found = {
        name: (1, 1) for name in sorted(handles - octave_names() - BUILTINS.keys()) if name.isidentifier()
    }
    for name in set(names) - octave_names() - BUILTINS.keys() - variables.assigned(*body):
        calls = _indexings(name, body)
        is_only_called = len(calls) == list(variables.names(*body)).count(name) and not any(
            map(_is_sliced, calls)
        )
        if is_only_called and any(
            counts.get(each, 1) > 1 or _is_call(name, each.arguments) for each in calls
        ):
            found[name] = (
                max(len(each.arguments) for each in calls),
                max(counts.get(each, 1) for each in calls),
            )
    return dict(sorted(found.items()))


def _is_call(name: str, arguments: list[nodes.Expression]) -> bool:
    if (
        habits.FUNCTION.fullmatch(name)
        or not arguments
        or any(isinstance(each, nodes.String) for each in arguments)
    ):
        return True
    return not _NAMED_AS_ARRAY.fullmatch(name) and not all(map(_may_be_subscript, arguments))


def _may_be_subscript(node: nodes.Expression) -> bool:
    match node:
        case nodes.Range() | nodes.Unary("!") | nodes.Index(nodes.Name("find" | "randperm" | "isnan")):
            return True
        case nodes.Binary("==" | "!=" | "<" | "<=" | ">" | ">=" | "&" | "|"):
            return True
    names = variables.names(node)
    return habits.is_whole(node) and all(
        habits.COUNT.fullmatch(each) or _SUBSCRIPT.fullmatch(each) for each in names
    )


def readings(usage: Usage, names: list[str]) -> dict[str, list[Shape]]:
    """The shapes that each may have, the likeliest first. A name is left out where its use says enough."""
    found = {name: _readings(usage, name) for name in names}
    return {name: shapes for name, shapes in found.items() if shapes}


def _readings(usage: Usage, name: str) -> list[Shape]:
    guess, votes = usage.shape((name, ())), usage.votes.get((name, ()), set())
    is_sure = votes & {"text", "list", "struct", "function", "count", "scalar", "matrix", "vector", "index"}
    if is_sure or guess.form not in ("scalar", "array", "any", "unknown") or len(guess.sizes) > 2:
        return []
    if "other" in votes and _is_given_text(usage.routine, name):
        return [Shape("str", "str")]
    is_layer = bool(_LAYER.fullmatch(name)) and _has_examples_in_rows(usage.routine)
    by_name = MATRIX if name[0].isupper() or is_layer else VECTOR
    first = MATRIX if is_layer else _likeliest(usage, name, by_name)
    return list(dict.fromkeys([first, by_name, VECTOR, MATRIX, *[SCALAR] * votes.isdisjoint(_ARRAY_VOTES)]))


def _likeliest(usage: Usage, name: str, by_name: Shape) -> Shape:
    guess, votes = usage.shape((name, ())), usage.votes.get((name, ()), set())
    is_array = bool(votes & _ARRAY_VOTES)
    is_scalar = not is_array and _is_named_as_scalar(name, usage.routine)
    rules = [
        (not votes and not is_scalar, UNKNOWN),
        (by_name is VECTOR and not is_scalar and _follows_a_matrix(usage.routine, name), ROW),
        (name == "h" and (is_array or "dotted" in votes), VECTOR),
        (guess.form == "array" and (guess.orientation == "row" or len(guess.sizes) == 2), guess),
        (guess.form == "scalar" or is_scalar, SCALAR),
    ]
    return next((shape for holds, shape in rules if holds), by_name)


def _has_examples_in_rows(routine: Routine) -> bool:
    """As in `a1 * Theta1'`."""
    return any(
        _LAYER.fullmatch(getattr(each.left, "name", "")) and habits.looks_like_array(each.right)
        for each in routine.nodes
        if isinstance(each, nodes.Binary) and each.operator == "*"
    )


def _follows_a_matrix(routine: Routine, name: str) -> bool:
    """As both do in `(X - mu) ./ sigma`."""
    return any(
        getattr(each.right, "name", "") == name and _starts_with_a_matrix(each)
        for each in routine.nodes
        if isinstance(each, nodes.Binary)
    )


def _starts_with_a_matrix(node: nodes.Expression) -> bool:
    if isinstance(node, nodes.Binary) and node.operator in ("+", "-", ".*", "./"):
        return _starts_with_a_matrix(variables.bare(node.left))
    return isinstance(node, nodes.Name) and habits.looks_like_array(node)


def _is_named_as_scalar(name: str, routine: Routine) -> bool:
    """Or it is summed up in a loop."""
    is_total = name in variables.assigned(*routine.body) and bool(counters(routine.body))
    return is_total or bool(habits.SCALAR.fullmatch(name) or habits.COUNT.fullmatch(name))


def _is_given_text(routine: Routine, name: str) -> bool:
    calls = (each for each in routine.nodes if isinstance(each, nodes.Index) and each.arguments)
    return any(
        getattr(each.arguments[0], "name", "") == name
        and re.fullmatch(r"str\w+|regexp\w*|lower|upper", getattr(each.base, "name", ""))
        for each in calls
    )
