"""`optimset`, and the options that the optimisers read."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from math import inf, isnan
from typing import Any

import numpy as np

from octnn.errors import InputError

Options = Mapping[str, Any]

DEFAULTS: Options = {
    "Display": "off",
    "FunValCheck": "off",
    "GradObj": "off",
    "MaxFunEvals": inf,
    "MaxIter": 400,
    "ObjectiveLimit": -inf,
    "OutputFcn": None,
    "TolFun": 1e-7,
    "TolX": 1e-7,
}
# Octave and MATLAB code sets these to choose a route to the minimum. They have no effect here.
_ROUTE_HINTS = ("Algorithm", "AutoScaling", "FinDiffType", "LargeScale", "TypicalX")
_NAMES = {name.lower(): name for name in (*DEFAULTS, *_ROUTE_HINTS)}


def optimset(*pairs: Any, **keywords: Any) -> dict[str, Any]:
    """Options for `fminunc`, `fmincg` and `train`: `optimset("MaxIter", 100)` or `optimset(MaxIter=100)`.

    Earlier options may come first, to be copied and changed. Names may be in any letter case; an unknown
    name is an error. An empty value means the default.
    """
    given: list[tuple[Any, Any]] = []
    while pairs and isinstance(pairs[0], Mapping):
        given += pairs[0].items()
        pairs = pairs[1:]
    if len(pairs) % 2:
        raise InputError('options come as names and values in pairs, as in optimset("MaxIter", 100)')
    options: dict[str, Any] = {}
    for spelling, value in [*given, *zip(pairs[::2], pairs[1::2], strict=True), *keywords.items()]:
        name = _known(spelling)
        if value is None or np.size(value) == 0:
            options.pop(name, None)
        else:
            options[name] = _READERS[name](name, value) if name in _READERS else value
    return options


def with_defaults(options: Options | None, **defaults: Any) -> dict[str, Any]:
    """Every option's value: the caller's, or else this optimiser's default, or else the usual one."""
    return {**DEFAULTS, **defaults, **optimset({} if options is None else options)}


def _known(spelling: Any) -> str:
    key = str(spelling).lower()
    if key in _NAMES:
        return _NAMES[key]
    guesses = get_close_matches(key, _NAMES, n=1)
    advice = f"did you mean {_NAMES[guesses[0]]}?" if guesses else f"the options are {', '.join(DEFAULTS)}"
    raise InputError(f"unknown option {spelling!r}: {advice}")


def _number(name: str, value: Any) -> float:
    try:
        number = float(np.asarray(value).item())  # text too: the lecture's slide has 'MaxIter', '100'
    except (TypeError, ValueError):
        number = np.nan
    if isnan(number):
        raise InputError(f"{name} must be a number, not {value!r}")
    return number


def _not_negative(name: str, value: Any) -> float:
    if (number := _number(name, value)) < 0:
        raise InputError(f"{name} must be 0 or more, not {value!r}")
    return number


def _count(name: str, value: Any) -> float:
    number = _not_negative(name, value)
    return int(number) if number.is_integer() else number


def _one_of(*words: str) -> Callable[[str, Any], str]:
    def read(name: str, value: Any) -> str:
        word = ("on" if value else "off") if isinstance(value, bool | np.bool_) else str(value).lower()
        if word not in words:
            raise InputError(f"{name} must be one of {', '.join(words)}, not {value!r}")
        return word

    return read


def _function(name: str, value: Any) -> Any:
    if not callable(value):
        raise InputError(f"{name} must be a function of (x, optimValues, state), not {value!r}")
    return value


_READERS: dict[str, Callable[[str, Any], Any]] = {
    "Display": _one_of("off", "none", "iter", "final", "notify"),
    "FunValCheck": _one_of("on", "off"),
    "GradObj": _one_of("on", "off"),
    "MaxFunEvals": _count,
    "MaxIter": _count,
    "ObjectiveLimit": _number,
    "OutputFcn": _function,
    "TolFun": _not_negative,
    "TolX": _not_negative,
}
