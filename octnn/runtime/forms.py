"""Arguments as the translator sees them, and checks for the forms of a call that the runtime lacks.

A check raises `Unsupported`. The runtime runs it on the real arguments. The translator runs the same check on
what it knows of them, and so refuses the call at its line.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from octnn.runtime.errors import Unsupported
from octnn.runtime.values import Value, is_empty, is_text, shape_of, text

Check: TypeAlias = Callable[[str, tuple[Value, ...], int], None]  # given the name, the arguments and nargout


class Unknown(NamedTuple):
    """An argument as the translator sees it. A constant text is given as it is."""

    code: Any
    kind: str = "any"  # number, text, axes, any
    rank: int | None = None  # of its Python value, where that is proven
    constant: Value = None
    name: str = ""  # of the builtin that it calls, as in `colormap(gray)`


class NeedsValue(Exception):
    pass


def known(argument: Value) -> Value:
    if not isinstance(argument, Unknown):
        return argument
    if argument.constant is None:
        raise NeedsValue
    return argument.constant


def is_word(argument: Value) -> bool:
    if isinstance(argument, Unknown) and argument.kind == "any":
        raise NeedsValue
    return argument.kind == "text" if isinstance(argument, Unknown) else is_text(argument)


def word(argument: Value) -> str:
    return text(known(argument)).lower()


def has_rank(argument: Value, *ranks: int) -> bool:
    return isinstance(argument, Unknown) and argument.rank in ranks


def is_surely_scalar(argument: Value) -> bool:
    return argument.rank == 0 if isinstance(argument, Unknown) else shape_of(argument) == (1, 1)


def is_surely_empty(argument: Value) -> bool:
    constant = argument.constant if isinstance(argument, Unknown) else argument
    return constant is not None and is_empty(constant)


def known_words(arguments: tuple[Value, ...]) -> list[str]:
    """The texts among the arguments, but for those that only the running program has."""
    return [each for each in arguments if isinstance(each, str)]


def lacks(what: str, shows: Callable[..., Any]) -> Check:
    """The check for a form that `shows`, which gets the arguments, tells."""

    def check(name: str, arguments: tuple[Value, ...], _nargout: int) -> None:
        if shows(*arguments):
            raise Unsupported(f"{name} {what}")

    return check


def only_options(*options: str, after: int = 0, prefix: str = "") -> Check:
    """Past the first `after` arguments, each text that starts with `prefix` must be one of `options`."""

    def check(name: str, arguments: tuple[Value, ...], _nargout: int) -> None:
        for each in known_words(arguments[after:]):
            if each.startswith(prefix) and each not in options and each.lower() not in options:
                raise Unsupported(f"{name} with the option '{each}'")

    return check
