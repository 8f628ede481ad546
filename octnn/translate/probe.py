"""What a probing port calls to record evidence. `port.evidence` runs such a port, and reads what it found."""

from collections import Counter

from octnn import runtime as rt
from octnn.errors import OctnnError
from octnn.runtime.values import Dense, Double, Value, shape_of
from octnn.translate.evidence import Evidence
from octnn.translate.types.observed import type_of_value

FULLY_SEEN = (
    200  # after so many values, a site looks into an array only if its shape is new, and at some others
)

found = Evidence()
_visits: Counter[str] = Counter()
_shapes: dict[str, set[object]] = {}
_operands: dict[str, list[tuple[int, ...]]] = {}


def _is_due(site: str, key: object) -> bool:
    _visits[site] += 1
    count, known = _visits[site], _shapes.setdefault(site, set())
    is_new = key not in known
    known.add(key)
    return is_new or count <= FULLY_SEEN or count % (1 << (count.bit_length() - 5)) == 0


def _key(x: Value) -> object:
    if type(x) is Dense:
        return x.shape, x.dtype.char
    return (
        (x % 1 == 0, x >= 0, x >= 1)
        if type(x) in (Double, float, int)
        else tuple(x)
        if type(x) is dict
        else type(x)
    )


def value(site: str, x: Value) -> Value:
    if _is_due(site, _key(x)):
        found.add_type(site, type_of_value(x))
    return x


def values(site: str, listed: list[Value]) -> list[Value]:
    """A comma list. One that is not of one value has no type."""
    value(site, listed[0] if len(listed) == 1 else None)
    return listed


def call(site: str, *arguments: Value) -> None:
    given = arguments[
        : max((place for place, each in enumerate(arguments, 1) if each is not None), default=0)
    ]
    whole = tuple(
        each
        for each in given
        if type(each) in (Double, int) and each % 1 == 0 and len(_shapes.get(site, ())) < 5000
    )
    if _is_due(site, (*map(_key, given), whole)):
        found.add_call(site, given)


def operand(site: str, place: int, count: int, x: Value) -> Value:
    shapes = _operands.setdefault(site, [])
    shapes[place:] = [shape_of(x)[:2] if x is not None else (0, 0)]
    if len(shapes) == count:
        found.add_shapes(site, tuple(shapes))
    return x


def write(site: str, x: Value, *path: Value) -> None:
    """Two shapes that are equal if the place is there already, so that nothing grows."""
    try:
        is_there = rt.peek(x, *path) is not None or (
            isinstance(path[-1], str) and rt.peek(x, *path[:-1]) is not None
        )
    except OctnnError:
        is_there = False
    found.add_shapes(site, ((1, 1), (1, 1 + (not is_there))))
