"""Random numbers. After a seed they are Octave's own."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from octnn.runtime.classes import CLASSES, class_named, convert
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.forms import only_options
from octnn.runtime.registry import builtin
from octnn.runtime.twister import Twister
from octnn.runtime.values import (
    DOUBLE,
    REAL,
    Array,
    Double,
    Shape,
    Value,
    cell_array,
    number,
    numeric,
    sizes,
    value,
    vector,
    whole,
    wholes,
)

Source: TypeAlias = Callable[[str, Shape], Any]

_STREAMS = ("rand", "randn")
_sources: list[Source] = []
_settings = {"is_legacy": False}  # A 'seed' switches all streams to the older generator, and a 'state' back.


@cache
def _twister(_name: str) -> Twister:
    return Twister()


@cache
def _congruential(_name: str) -> Any:
    from octnn.runtime.congruential import Congruential

    return Congruential()


@contextmanager
def drawing_from(source: Source) -> Iterator[None]:
    """Take all draws from `source("rand" or "randn", shape)` and `source("randperm", (n, m))`."""
    _sources.append(source)
    try:
        yield
    finally:
        _sources.pop()


def draw_with(name: str, shape: Shape, generate: Callable[[], Array]) -> Array:
    """For another distribution than these two, whose draws a source may give too."""
    return _draw(name, shape) if _sources else generate()


def _draw(name: str, shape: Shape) -> Array:
    if _sources:
        return np.array(_sources[-1](name, shape), float).reshape(shape, order="F")
    generator = _congruential(name) if _settings["is_legacy"] else _twister(name)
    numbers = (generator.uniform if name == "rand" else generator.normal)(math.prod(shape))
    return numbers.reshape(shape[::-1]).T


def _draw_singles(name: str, shape: Shape) -> Array:
    if _sources or _settings["is_legacy"]:
        return _draw(name, shape).astype(np.float32)
    draw = _twister(name).single_uniform if name == "rand" else _twister(name).single_normal
    return draw(math.prod(shape)).reshape(shape, order="F")


def _seed(name: str, kind: str, seed: Value) -> None:
    if isinstance(seed, str) and seed != "reset":
        raise Error(f"{name}: unrecognized string argument")
    _settings["is_legacy"] = kind == "seed"
    if kind == "seed":
        _congruential(name).seed(np.random.random() if isinstance(seed, str) else number(seed))
    elif isinstance(seed, str):
        _twister(name).seed(None)
    else:
        _twister(name).seed(vector(convert(numeric(seed), CLASSES["uint32"])))


def _random(name: str, arguments: tuple[Value, ...]) -> Value:
    if not arguments:
        if _sources or _settings["is_legacy"]:
            return _draw(name, (1, 1))[0, 0]
        return Double(_twister(name).uniform() if name == "rand" else _twister(name).one_normal())
    if isinstance(kind := arguments[0], str) and kind in ("state", "twister", "seed"):
        if len(arguments) > 1:
            return _seed(name, kind, arguments[1])
        return value((_congruential if kind == "seed" else _twister)(name).state())
    if isinstance(arguments[-1], str):
        if arguments[-1] not in ("double", "single"):
            raise Error(f"{name}: unrecognized string argument")
        return value((_draw if arguments[-1] == "double" else _draw_singles)(name, sizes(arguments[:-1])))
    return value(_draw(name, sizes(arguments)))


@builtin(returns="real-default sized", effects=True, fresh=True, bare=True)
def rand(*arguments: Value) -> Value:
    return _random("rand", arguments)


@builtin(returns="real-default sized", effects=True, fresh=True, bare=True)
def randn(*arguments: Value) -> Value:
    return _random("randn", arguments)


def _saved() -> dict[str, Value]:
    states = [_twister(name).state() for name in _STREAMS]
    return {"Type": "twister", "Seed": "Not applicable", "State": cell_array(states)}


@builtin(returns="struct scalar", effects=True, check=only_options("twister", after=1))
def rng(seed: Value = None, _generator: Value = "twister", *, nargout: int = 0) -> Value:
    before = _saved() if nargout or seed is None else ()
    if isinstance(seed, dict):
        if seed.get("Type") != "twister":
            raise Unsupported("rng with a generator other than 'twister'")
        seeds = list(vector(seed["State"]))
    else:
        seeds = [{"default": 0, "shuffle": "reset"}.get(seed, seed) if isinstance(seed, str) else seed] * 2
    for name, each in zip(_STREAMS, seeds, strict=True):
        if each is not None:
            _seed(name, "state", each)
    return before


@builtin(returns="whole row", effects=True, fresh=True)
def randperm(n: Value, m: Value = None) -> Array:
    total = whole(n)
    count = total if m is None else whole(m)
    if not 0 <= count <= total:
        raise Error("randperm: M and N must be non-negative, and M must be no larger than N")
    if _sources:
        return np.array(_sources[-1]("randperm", (total, count)), float).reshape(1, count)
    moved: dict[int, int] = {}
    order = []
    for step, draw in enumerate(_draw("rand", (count,)).tolist()):
        partner = step + int(draw * (total - step))
        order.append(moved.get(partner, partner) + 1)
        moved[partner] = moved.get(step, step)
    return np.array([order], float)


@builtin(returns="real-default array", effects=True, fresh=True, bare=True)
def randi(bounds: Value, *arguments: Value) -> Value:
    dtype = DOUBLE
    if arguments and isinstance(arguments[-1], str):
        dtype, arguments = class_named(arguments[-1]), arguments[:-1]
    limits = [whole(bounds)] if type(bounds) in REAL else wholes(bounds)
    low, high = limits[:2] if len(limits) > 1 else (1, limits[0])
    if low > high:
        raise Error("randi: require IMIN <= IMAX")
    shape = sizes(arguments) if arguments else (1, 1)
    numbers = (_choices(math.prod(shape), high - low + 1) + low).reshape(shape, order="F")
    return value(numbers if dtype is DOUBLE else convert(numbers, dtype))


def _choices(count: int, choices: int) -> Array:
    """Each choice owns an equal share of the 2^53 values of a draw. Spare draws make up for the rest."""
    share = 2**53 // choices
    expected = count / (share * choices / 2**53)
    batch = math.ceil(expected + 10 * math.sqrt(expected - count))
    while True:
        draws = np.floor(_draw("rand", (batch, 1)).ravel() * 2**53)
        kept = draws[draws < share * choices]
        if kept.size >= count:
            return np.floor(kept[:count] / share)
