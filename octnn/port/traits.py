"""What holds of a port as a whole, and so is known only once all its files have been read."""

from collections.abc import Iterator

from octnn.port.rounding import BRANCHING, OPTIMISERS
from octnn.runtime.classes import CLASSES
from octnn.syntax import nodes

SEEDS = "it seeds the stream that the port shares with Octave"
MAGNIFIES = "it calls something that magnifies rounding errors"
OTHER_CLASSES = "it makes singles or integers, which an argument of unknown type may then be"
_CONVERSIONS = {*CLASSES, "cast", "imread"} - {"double", "logical", "char"}


def traits(file: nodes.File) -> Iterator[str]:
    at_once_doubles = set()
    for node in nodes.walk(file):
        match node:
            case nodes.Index(nodes.Name("rand"), [nodes.String("state" | "twister"), _]):
                yield SEEDS
            case nodes.Index(nodes.Name("rng"), [seed, *_]) if getattr(seed, "value", "") != "shuffle":
                yield SEEDS
            case nodes.Index(nodes.Name("double" | "im2double"), [inner]):
                at_once_doubles.add(inner)
            case nodes.Index(nodes.Name(name)) if name in _CONVERSIONS and node not in at_once_doubles:
                yield OTHER_CLASSES
            case nodes.Name(name) if name in OPTIMISERS or name in BRANCHING:
                yield MAGNIFIES
