"""Each of Octave's drawing functions is a plan: from its arguments to a list of matplotlib calls.

The translator runs a plan on `Unknown` arguments and writes the calls down. Where a plan needs a value that
only the running program has, the port calls `plotting.NAME`, which runs the same plan and makes the calls.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from octnn.runtime.forms import Unknown, has_rank, is_word
from octnn.runtime.values import Value, number


class Call(NamedTuple):
    owner: str  # "plt", "axes" (the current ones) or "plotting"
    name: str
    arguments: tuple[Any, ...]  # these, and the keywords' values, may be calls too
    keywords: dict[str, Any]
    spread: bool = False  # as an argument, it stands for several


class _Owner:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, function: str) -> Callable[..., Call]:
        return lambda *arguments, **keywords: Call(self._name, function, arguments, keywords)


plt, axes, helper = _Owner("plt"), _Owner("axes"), _Owner("plotting")

Plan = Callable[..., list[Call]]
PLANS: dict[str, Plan] = {}


def plan(*names: str) -> Callable[[Plan], Plan]:
    """Register a plan under its own name, or under `names`: then it gets the name as its first argument."""

    def register(function: Plan) -> Plan:
        if not names:
            PLANS[function.__name__.rstrip("_")] = function
        for name in names:
            PLANS[name] = function.__get__(name)
        return function

    return register


def spread(call: Call) -> Call:
    return call._replace(spread=True)


def split_data(arguments: tuple[Value, ...], least: int = 1) -> tuple[tuple[Value, ...], tuple[Value, ...]]:
    """The arguments before the first text, and the rest. The first `least` are taken for data if unproven."""
    for count, argument in enumerate(arguments):
        unproven = isinstance(argument, Unknown) and argument.kind == "any"
        if not (unproven and count < least) and is_word(argument):
            return arguments[:count], arguments[count:]
    return arguments, ()


def flat(argument: Value) -> Value:
    return argument if has_rank(argument, 0, 1) else helper.flat(argument)


def scalar(argument: Value) -> Value:
    if isinstance(argument, Unknown):
        return argument if argument.rank == 0 else helper.number(argument)
    return number(argument)
