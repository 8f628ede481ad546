"""Which code must round exactly as Octave does.

NumPy adds in another order, which shows in the last bit. That is harmless, unless later steps magnify it.
"""

from collections.abc import Container

from octnn.course import FUNCTIONS

OPTIMISERS = {"fminunc", "fmincg"}
# The catalogue gives a looser tolerance to outputs that come from an optimiser which stops short of its goal.
OPTIMISING = {function.name for function in FUNCTIONS for each in function.outputs if each.tolerance}
_LABELLING = {function.name for function in FUNCTIONS if function.outputs[0].kind == "labels"}
BRANCHING = {"svmTrain"}  # the last bit decides which random numbers it draws next


def is_magnified(name: str, folder: Container[str]) -> bool:
    """Whatever stands beside an optimising function may feed its optimiser, unless it only gives labels."""
    feeds = name not in OPTIMISING | _LABELLING and any(each in folder for each in OPTIMISING)
    return feeds or name in BRANCHING
