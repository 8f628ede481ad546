"""Sums that add one by one, for the files that must round as Octave does. See `octnn.port.rounding`."""

from octnn.port.code import Code
from octnn.port.kinds import Kind
from octnn.port.rules.reductions import Reduction
from octnn.port.rules.table import RULES, Call

_SUMS = ("sum", "sumsq", "mean", "std", "var", "dot")


def in_order(call: Call) -> Code | None:
    if not (call.scope.surroundings.rounds_as_octave and call.args and call.types[0].kind is Kind.REAL):
        return None
    plain = next(filter(None, (other(call) for other in RULES[call.name] if other is not in_order)), None)
    if plain is None or not plain.type.plain or call.types[0].scalar or call.nargout > 1:
        return plain
    return Reduction.by_runtime(call, plain.type)


for _name in _SUMS:
    RULES[_name].insert(0, in_order)
