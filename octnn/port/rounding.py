"""Which code must round exactly as Octave does.

NumPy adds in another order, which shows in the last bit. That is harmless, unless later steps magnify it.
"""

from collections.abc import Container

from octnn.course import FUNCTIONS
from octnn.syntax import nodes

OPTIMISERS = {"fminunc", "fmincg"}
# The catalogue gives a looser tolerance to outputs that come from an optimiser which stops short of its goal.
OPTIMISING = {function.name for function in FUNCTIONS for each in function.outputs if each.tolerance}
_LABELLING = {function.name for function in FUNCTIONS if function.outputs[0].kind == "labels"}
_BRANCHING = {"svmTrain"}  # the last bit decides which random numbers it draws next


def is_magnified(name: str, folder: Container[str]) -> bool:
    """Whatever stands beside an optimising function may feed its optimiser, unless it only gives labels."""
    feeds = name not in OPTIMISING | _LABELLING and any(each in folder for each in OPTIMISING)
    return feeds or name in _BRANCHING


class Repeatability:
    """Code that seeds the stream which the port shares asks for Octave's very results.

    Plain NumPy gives those to the last digits, unless an optimiser's line search lies on the way.
    """

    def __init__(self) -> None:
        self._seeds = self._optimises = False

    def note(self, file: nodes.File) -> None:
        for node in nodes.walk(file):
            match node:
                case nodes.Index(nodes.Name("rand"), [nodes.String("state" | "twister"), _]):
                    self._seeds = True
                case nodes.Index(nodes.Name("rng"), [seed, *_]):
                    self._seeds |= getattr(seed, "value", "") != "shuffle"
                case nodes.Name(name):
                    self._optimises |= name in OPTIMISERS or name in _BRANCHING

    @property
    def is_at_stake(self) -> bool:
        return self._seeds and self._optimises
