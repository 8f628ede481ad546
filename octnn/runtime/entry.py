"""The check that a port makes on entry, of the shapes that its translation assumed."""

import functools
import itertools
import math
import re
from collections.abc import Callable, Container, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple

import numpy as np

from octnn.runtime.calling import feval
from octnn.runtime.errors import Unsupported
from octnn.runtime.registry import Function, quietly
from octnn.runtime.values import DOUBLE, REAL, Dense, Double, Shape, Value, is_empty

_NOTATION = re.compile(
    r"(?:(float|int|any|function)|\((.+?),(?: (.+?))?\))( row| or row)?( bool| not bool)?(?: in 1\.\.(.+))?"
)
_READY = {"": Dense, "any": Dense, "float": Double, "int": int}  # the type that each form takes as it is
_TYPE_CODES = {"bool": "?", "not bool": "d" + np.dtype(int).char, "": "?d" + np.dtype(int).char}
_REMEDY = "If the call is meant, port again with `--from SCRIPT.m` or `--args`"
_is_quiet = ContextVar("is_quiet", default=False)


class ShapeError(Unsupported, ValueError):
    """A value that the port was not made for. Octave may well take it, so a ported `catch` lets it pass."""

    def __init__(self, cause: str) -> None:
        super(Unsupported, self).__init__(cause)


class Assumption(NamedTuple):
    """Written as `float`, `int`, `any`, `function`, `(m,)`, `(n,) row`, `(m, n) bool` or `(m,) in 1..K`."""

    form: str  # float, int, any, function; or "" for an array with `sizes`
    sizes: tuple[str, ...] = ()  # each a sum of products, with brackets
    lying: str = ""  # of a vector: a column, "row", or a column "or row"
    only: str = ""  # "bool" or "not bool"; where it is neither, logicals are taken as doubles
    highest: str = ""  # its elements are whole, from 1 to this

    @staticmethod
    def parse(text: str) -> "Assumption":
        match = _NOTATION.fullmatch(text)
        if match is None:
            raise ValueError(f"{text!r} is not a shape")
        form, rows, columns, lying, only, highest = (each.strip() for each in match.groups(""))
        return Assumption(form, tuple(filter(None, (rows, columns))), lying, only, highest)

    def __str__(self) -> str:
        shape = self.form or f"({', '.join(self.sizes)}{',' * (len(self.sizes) == 1)})"
        return " ".join(
            filter(None, (shape, self.lying, self.only, self.highest and f"in 1..{self.highest}"))
        )


def evaluate(size: str, values: Mapping[str, Any]) -> Any:
    if size in values:
        return values[size]
    while inner := re.search(r"\(([^()]*)\)", size):
        name = f"_{len(values)}_"
        values, size = {**values, name: evaluate(inner[1], values)}, size.replace(inner[0], name)
    terms = ([each.strip() for each in term.split("*")] for term in size.split("+"))
    return sum(math.prod(int(each) if each.isdigit() else values[each] for each in term) for term in terms)


def least_sizes(assumptions: Mapping[str, Assumption], limits: Mapping[str, int]) -> dict[str, int]:
    """An `int` is at least 0 and a size at least 1, unless a limit says otherwise."""
    counts = {name: 0 for name, each in assumptions.items() if each.form == "int"}
    sizes = {
        name: 1 for each in assumptions.values() for name in re.findall(r"[^\W\d]\w*", " ".join(each.sizes))
    }
    return counts | sizes | dict(limits)


class Check:
    """An `optional` value may be None or empty, and is then None."""

    def __init__(
        self, place: str, limits: tuple[str, ...], notations: Mapping[str, str], optional: Container[str] = ()
    ) -> None:
        self.place, self.limits, self.optional = place, limits, optional
        self.assumptions = {name: Assumption.parse(text) for name, text in notations.items()}
        self.least = least_sizes(
            self.assumptions, {name: int(n) for name, n in (each.split(" >= ") for each in limits)}
        )
        self.plan = functools.lru_cache(maxsize=256)(self._plan)
        self._steps: list[tuple[int, str, Assumption, Any]] = [
            (place, name, each, None if each.only == "bool" else _READY.get(each.form))
            for place, (name, each) in enumerate(self.assumptions.items())
        ]

    def __call__(self, values: list[Value]) -> list[Value]:
        seen: list[Shape | int] = []
        for place, name, assumption, ready in self._steps:
            x = values[place]
            if type(x) is not ready or (ready is Dense and (x.dtype is not DOUBLE or not x.ndim)):
                x = values[place] = self._converted(name, assumption, x)
            seen.append(x.shape if assumption.sizes else x if assumption.form == "int" else ())
        for place, shape, highest in self.plan(tuple(seen)):
            x = values[place] = values[place].reshape(shape)
            if _is_narrow(shape):
                values[place] = x = np.asfortranarray(x)
            if highest is not None:
                if x.size and not (x.min() >= 1 and x.max() <= highest and (x == np.floor(x)).all()):
                    raise self._error(
                        list(self.assumptions)[place], f"has an element that is not one of 1..{highest}"
                    )
                values[place] = x.astype(int)
        return values

    def _converted(self, name: str, assumption: Assumption, x: Value) -> Value:
        if assumption.form == "function":
            return self._giving_a_number(name, x)
        if name in self.optional and (x is None or is_empty(x)):
            return None
        if type(x) not in REAL or assumption.only == "bool" or not assumption.form:
            x = np.asarray(x)
            if x.dtype.char not in _TYPE_CODES[assumption.only]:
                raise self._error(name, f"is of type {x.dtype}")
            if assumption.only != "bool" and x.dtype != DOUBLE:
                x = x.astype(float)
            if assumption.form in ("", "any"):
                return x if x.ndim or not assumption.form else x[()]
            if x.size != 1:
                raise self._error(name, f"has shape {x.shape}")
            x = x.flat[0]
        if assumption.form != "int":
            return x if assumption.only == "bool" else Double(x)
        if not float(x).is_integer():
            raise self._error(name, f"is {x}")
        return int(x)

    def _giving_a_number(self, name: str, function: Value) -> Function:
        if not callable(function):
            raise self._error(name, "is not a function")
        number = Check(self.place, (), {f"{name}(...)": "float"})

        def checked(*arguments: Value, nargout: int = 1) -> Value:
            result = feval(function, *arguments, nargout=nargout)
            return number([result])[0] if nargout == 1 and type(result) is not Double else result

        return functools.update_wrapper(checked, function)

    def _plan(self, seen: tuple[Any, ...]) -> list[tuple[int, Shape, int | None]]:
        """For each array that needs it, its new shape and its highest element."""
        listed = list(self.assumptions.items())
        counts = {
            name: each
            for (name, assumption), each in zip(listed, seen, strict=True)
            if assumption.form == "int"
        }
        arrays = [(place, assumption) for place, (_, assumption) in enumerate(listed) if assumption.sizes]
        for shapes in itertools.product(
            *(_readings(assumption, seen[place]) for place, assumption in arrays)
        ):
            pairs = [
                pair
                for (_, each), shape in zip(arrays, shapes, strict=True)
                for pair in zip(each.sizes, shape, strict=True)
            ]
            sizes = {size: length for size, length in pairs if size.isidentifier()} | counts
            if all(evaluate(size, sizes) == length for size, length in pairs) and all(
                sizes[name] >= least for name, least in self.least.items()
            ):
                return [
                    (place, shape, evaluate(each.highest, sizes) if each.highest else None)
                    for (place, each), shape in zip(arrays, shapes, strict=True)
                    if each.highest or shape != seen[place] or _is_narrow(shape)
                ]
        wanted = ", ".join([*(f"{name} {assumption}" for name, assumption in listed), *self.limits])
        given = ", ".join(
            f"{name} {each}" for (name, _), each in zip(listed, seen, strict=True) if each != ()
        )
        raise ShapeError(f"{self.place} was ported for {wanted}, but got {given}. {_REMEDY}")

    def _error(self, name: str, complaint: str) -> ShapeError:
        return ShapeError(
            f"{self.place} was ported for {name} {self.assumptions[name]}, but {name} {complaint}"
        )


def _is_narrow(shape: Shape) -> bool:
    """Whether a matrix should lie by columns: NumPy takes several times as long over many short rows."""
    return len(shape) == 2 and shape[0] >= 200 and 1 < shape[1] < 8


def _readings(assumption: Assumption, shape: Shape) -> Iterator[Shape]:
    """The shapes that an array may stand for: NumPy users drop the sizes of 1."""
    count = math.prod(shape)
    if len(assumption.sizes) == 2:
        yield from [shape] if len(shape) == 2 else [(count, 1), (1, count)] if len(shape) < 2 else []
        return
    admitted = {"": [(count, 1)], "row": [(1, count)], "or row": [(count, 1), (1, count), (0, 0)]}[
        assumption.lying
    ]
    if len(shape) < 2 or shape in admitted:
        yield (count,)


def shapes(*limits: str, **notations: str) -> Callable[[Function], Function]:
    """Check a function's arguments, and give them to it as doubles, with vectors as 1-D arrays.

    A name in a size is that of an `int` parameter, or is free. Each of `limits` reads like "n >= 2".
    """

    def decorate(function: Function) -> Function:
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        required = len(names) - len(function.__defaults__ or ())
        check = Check(function.__name__, limits, notations, names[required:])
        places = [names.index(name) for name in notations]
        needed, leads = max(places) + 1, places == list(range(len(places)))

        @quietly
        def outermost(*arguments: Value, **keywords: Value) -> Value:
            """Only this call need turn NumPy's warnings off, which takes as long as a small function."""
            token = _is_quiet.set(True)
            try:
                return function(*arguments, **keywords)
            finally:
                _is_quiet.reset(token)

        @functools.wraps(function)
        def checked(*arguments: Value, **keywords: Value) -> Value:
            values = list(arguments)
            if len(values) < needed:
                if any(name not in keywords for name in names[len(values) : required]):
                    raise TypeError(f"{function.__name__} takes {', '.join(names)}")
                values += [keywords.pop(name, None) for name in names[len(values) : needed]]
            run = function if _is_quiet.get() else outermost
            if leads:
                return run(*check(values), **keywords)
            for place, value in zip(places, check([values[place] for place in places]), strict=True):
                values[place] = value
            return run(*values, **keywords)

        checked.__kwdefaults__ = function.__kwdefaults__  # type: ignore[attr-defined]
        return checked

    return decorate


def not_negative(base: Double) -> Double:
    """What a `function` gave, as the base of a power that the port takes to be real."""
    if base < 0:
        raise ShapeError(f"this power was ported for real results, but its base is {base}")
    return base


def expect(loaded: Value, order: Literal["C", "F"] = "C", /, **notations: str | None) -> Value:
    """The named variables of a data file, or its one table, checked as `shapes` checks arguments.

    NumPy makes its arrays in C order, and is slow to combine two orders. Octave's rounding needs "F".
    """
    variables: dict[str, Value] = (
        dict(loaded) if isinstance(loaded, dict) else dict.fromkeys(notations, loaded)
    )
    if missing := notations.keys() - variables.keys():
        raise ShapeError(f"the data file no longer holds {', '.join(sorted(missing))}: port the code again")
    known = {name: text for name, text in notations.items() if text}
    variables.update(
        zip(known, Check("this code", (), known)([variables[name] for name in known]), strict=True)
    )
    for name in known:
        if (shape := np.shape(variables[name])) and not _is_narrow(shape):
            variables[name] = np.asarray(variables[name], order=order)
    values = tuple(variables[name] for name in notations)
    return values if len(values) > 1 else values[0]
