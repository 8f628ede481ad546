"""Random numbers. After a seed, `rand`, `randi` and `randperm` give Octave's own stream."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from octnn.runtime.classes import CLASSES, class_named, convert
from octnn.runtime.errors import Error
from octnn.runtime.forms import known_words, lacks
from octnn.runtime.registry import builtin
from octnn.runtime.values import (
    DOUBLE,
    Array,
    Double,
    Shape,
    Value,
    numeric,
    sizes,
    value,
    vector,
    whole,
    wholes,
)

Source: TypeAlias = Callable[[str, Shape], Any]

_sources: list[Source] = []


@cache
def _generator(name: str) -> "np.random.RandomState":
    return np.random.RandomState()


@contextmanager
def drawing_from(source: Source) -> Iterator[None]:
    """Take all draws from `source("rand" or "randn", shape)` and `source("randperm", (n, m))`."""
    _sources.append(source)
    try:
        yield
    finally:
        _sources.pop()


def _draw(name: str, shape: Shape) -> Array:
    if _sources:
        return np.array(_sources[-1](name, shape), float).reshape(shape, order="F")
    generator = _generator(name)
    return (generator.random_sample if name == "rand" else generator.standard_normal)(shape[::-1]).T


def _seed(name: str, seed: Value) -> None:
    if isinstance(seed, str):
        if seed != "reset":
            raise Error(f"{name}: unrecognized string argument")
        _generator(name).seed()
        return
    words = vector(convert(numeric(seed), CLASSES["uint32"]))
    if words.size == 625:
        _generator(name).set_state(("MT19937", words[:624], 625 - int(words[624]), 0, 0.0))
    else:
        _generator(name).seed(words.tolist())


def _state(name: str) -> Array:
    state: Any = _generator(name).get_state()
    return np.append(state[1].astype(float), 625 - state[2])[:, None]


_NO_SEED = lacks("asked for its seed", lambda *given: len(given) == 1 and known_words(given) == ["seed"])
_TWISTER_ONLY = lacks(
    "with a generator other than 'twister', or with saved settings",
    lambda seed, *generator: isinstance(seed, dict) or set(known_words(generator)) - {"twister"},
)


def _random(name: str, arguments: tuple[Value, ...]) -> Value:
    if not arguments:
        return (
            _draw(name, (1, 1))[0, 0]
            if _sources or name != "rand"
            else Double(_generator(name).random_sample())
        )
    if isinstance(arguments[0], str) and arguments[0] in ("state", "twister", "seed"):
        if len(arguments) > 1:
            return _seed(name, arguments[1])
        _NO_SEED(name, arguments, 1)
        return _state(name)
    if isinstance(arguments[-1], str):
        if arguments[-1] not in ("double", "single"):
            raise Error(f"{name}: unrecognized string argument")
        return value(convert(_draw(name, sizes(arguments[:-1])), class_named(arguments[-1])))
    return value(_draw(name, sizes(arguments)))


@builtin(returns="real-default sized", effects=True, fresh=True, bare=True, check=_NO_SEED)
def rand(*arguments: Value) -> Value:
    return _random("rand", arguments)


@builtin(returns="real-default sized", effects=True, fresh=True, bare=True, check=_NO_SEED)
def randn(*arguments: Value) -> Value:
    return _random("randn", arguments)


@builtin(returns="", effects=True, outputs=0, check=_TWISTER_ONLY)
def rng(seed: Value, _generator: Value = "twister") -> None:
    for name in ("rand", "randn"):
        _seed(name, {"default": 0, "shuffle": "reset"}.get(seed, seed) if isinstance(seed, str) else seed)


@builtin(returns="whole row", effects=True, fresh=True)
def randperm(n: Value, m: Value = None) -> Array:
    total = whole(n)
    count = total if m is None else whole(m)
    if not 0 <= count <= total:
        raise Error("randperm: M and N must be non-negative, and M must be no larger than N")
    if _sources:
        return np.array(_sources[-1]("randperm", (total, count)), float).reshape(1, count)
    steps = np.arange(count)
    partners = steps + (_draw("rand", (count,)) * (total - steps)).astype(int)
    moved: dict[int, int] = {}
    order = []
    for step, partner in enumerate(partners.tolist()):
        order.append(moved.get(partner, partner) + 1)
        moved[partner] = moved.get(step, step)
    return np.array([order], float)


@builtin(returns="real-default array", effects=True, fresh=True)
def randi(bounds: Value, *arguments: Value) -> Array:
    dtype = DOUBLE
    if arguments and isinstance(arguments[-1], str):
        dtype, arguments = class_named(arguments[-1]), arguments[:-1]
    limits = wholes(bounds)
    low, high = limits[:2] if len(limits) > 1 else (1, limits[0])
    if low > high:
        raise Error("randi: require IMIN <= IMAX")
    shape = sizes(arguments)
    count, choices = math.prod(shape), high - low + 1
    # Each choice owns an equal share of the 2^53 values of a draw. Spare draws make up for those left over.
    share = 2**53 // choices
    expected = count / (share * choices / 2**53)
    batch = math.ceil(expected + 10 * math.sqrt(expected - count))
    while True:
        draws = np.floor(vector(_draw("rand", (batch, 1))) * 2**53)
        kept = draws[draws < share * choices]
        if kept.size >= count:
            return convert((low + np.floor(kept[:count] / share)).reshape(shape, order="F"), dtype)
