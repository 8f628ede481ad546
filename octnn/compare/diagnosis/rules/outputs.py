"""Outputs that come in another order."""

import ast
import itertools
from collections.abc import Iterator

from octnn.compare.diagnosis.edits import Code, Edit, Proposal, rule
from octnn.course import name_key
from octnn.syntax import signature

_MOST_PERMUTED = 4


@rule(ast.Return, "output-order", "")
def octaves_order(code: Code, statement: ast.Return) -> Iterator[Proposal]:
    """Each `return` of the function changes alike."""
    head, count = signature(code.octave_text), len(getattr(statement.value, "elts", ()))
    if count < 2:
        return
    scope = code.scope(statement)
    returned = [
        each.value.elts
        for each in ast.walk(scope)
        if isinstance(each, ast.Return) and isinstance(each.value, ast.Tuple | ast.List)
        if len(each.value.elts) == count and code.scope(each) is scope
    ]
    own = [code.source(each) for each in getattr(statement.value, "elts", ())]
    wanted = list(head.outputs) if head and len(head.outputs) == count else []
    why = "The outputs come in another order" + (f": Octave's is {', '.join(wanted)}." if wanted else ".")
    for order in _orders(own, wanted):
        swaps = [
            code.swap(parts[new], code.source(parts[old]))
            for parts in returned
            for new, old in enumerate(order)
        ]
        yield Edit("output-order", why, statement.lineno, tuple(swaps))


def _orders(own: list[str], wanted: list[str]) -> list[tuple[int, ...]]:
    """The order that the names suggest; then, of a few outputs, all; of many, each exchange of two."""
    keys, usual = list(map(name_key, own)), tuple(range(len(own)))
    named = tuple(keys.index(name_key(name)) for name in wanted if name_key(name) in keys)
    if len(own) <= _MOST_PERMUTED:
        others = list(itertools.permutations(usual))
    else:
        pairs = itertools.combinations(usual, 2)
        others = [tuple({a: b, b: a}.get(place, place) for place in usual) for a, b in pairs]
    return [each for each in dict.fromkeys([named, *others]) if len(set(each)) == len(own) and each != usual]
