"""Small exact steps that ports take between lines of plain NumPy."""

import functools
import importlib
import itertools
import math
from collections.abc import Callable, Container, Sequence
from types import ModuleType

import numpy as np

from octnn.runtime.builtins.display import show
from octnn.runtime.builtins.predicates import class_
from octnn.runtime.calling import feval, outputs_of
from octnn.runtime.containers import Step, peek, put_path
from octnn.runtime.control import span, truth
from octnn.runtime.diagonal import diagonal
from octnn.runtime.errors import Error, Unsupported, nonconformant
from octnn.runtime.indexing import field, index
from octnn.runtime.operators import and_, or_
from octnn.runtime.subscripts import folded, is_colon, resolve
from octnn.runtime.values import (
    DOUBLE,
    EMPTY,
    Array,
    Value,
    copy,
    field_names,
    kind_of,
    matrix,
    shape_of,
    value,
    vector,
)

GLOBALS: dict[str, Value] = {}
LARGEST_REORDERED = 20_000  # past this, to reorder a matrix takes far longer than to multiply by it

# Once it has seen a block this large freed, glibc keeps smaller ones for reuse. Until then it hands each
# temporary matrix back to the system, and to get it again takes longer than the arithmetic on it.
np.empty(30 * 2**20, np.uint8)


def position(subscript: Value) -> int:
    """One subscript, counted from 0. Unlike `i - 1`, it raises for 0, a negative or a fraction."""
    if not (subscript >= 1 and subscript % 1 == 0):
        resolve(subscript, 0)
    return int(subscript) - 1


def positions(subscripts: Array) -> Array:
    if not ((subscripts >= 1) & (subscripts % 1 == 0)).all():
        resolve(subscripts, 0)
    return subscripts.astype(int) - 1


def last_turn(start: int, stop: float, step: int = 1) -> int:
    """The last of `start:step:stop` for any real `stop`; if there is none, one step before `start`."""
    if math.isnan(stop):
        raise Unsupported("a loop up to NaN")
    turns = span(start, stop, step)
    return start + step * ((len(turns) if isinstance(turns, range) else np.size(turns)) - 1)


def product(a: Array, b: Array, transposed: str = "") -> Value:
    """`a @ b`, rounded as in Octave. BLAS adds in an order that depends on how the arrays lie in memory.

    Octave hands it column-major arrays, but for the side that is `transposed` in the product itself.
    """
    if a.size <= LARGEST_REORDERED:
        a = np.asarray(a, float, "C" if transposed == "left" else "F")
    if b.size <= LARGEST_REORDERED:
        b = np.asarray(b, float, "C" if transposed == "right" else "F")
    return a @ b if a.ndim == 1 or b.ndim == 1 else (b.T @ a.T).T


def c_exp(x: Value) -> Value:
    """The C library's exp, which is Octave's. On some processors NumPy's own differs in the last bit."""
    return _special().inv_boxcox(x, 0.0)


def c_log(x: Value) -> Value:
    return _special().xlogy(1.0, x)


@functools.cache
def _special() -> ModuleType:
    return importlib.import_module("scipy.special")


def jit(function: Callable[..., Value]) -> Callable[..., Value]:
    """Numba compiles it at its first call, with bounds checks, and keeps the result in `__pycache__`."""
    from octnn.runtime.compiler import compiled

    return compiled(function)


def updated(x: Value, operation: Callable[[Value, Value], Value], y: Value) -> Value:
    """What `x` is after `x += y` and its like. Octave does these in place, so `x` cannot be broadcast."""
    result = operation(x, y)
    are_doubles = type(x) is type(y) is np.ndarray and matrix(x).dtype == matrix(y).dtype == DOUBLE
    if are_doubles and x.size != 1 and shape_of(result) != shape_of(x):
        raise nonconformant(operation.__name__, shape_of(x), shape_of(y))
    return result


def defined(x: Value, name: str) -> Value:
    if x is None:
        raise Error(f"'{name}' undefined", "Octave:undefined-function")
    return x


def outputs(nargout: int, *values: Value, varargout: Value = None, ignored: Container[int] = ()) -> Value:
    """What a function gives when `nargout` outputs are wanted. Only those need to have been set.

    `ignored` has the places, from 1, for which the caller wrote `~`.
    """
    given = [*values, *([] if varargout is None else vector(varargout))][: max(nargout, 1)]
    given += [None] * (nargout - len(given))
    if nargout and any(each is None and place not in ignored for place, each in enumerate(given, 1)):
        raise Error(
            "function called with too many outputs, or an output is undefined", "Octave:undefined-function"
        )
    return tuple(given) if nargout > 1 else next(iter(given), None)


def assign_each(x: Value, call: Callable[..., Value], *path: Step) -> Value:
    """What `x` is after `[x{i}] = call()`, `[x.a] = call()` or `[x(i).a] = call()`.

    `path` is as for `assign_path`, and its end names the places.
    """
    places = _places(x, path)
    results = outputs_of(call, (), len(places))
    if not places and results and isinstance(path[-1], list):  # [varargout{1:0}] still takes a first output
        places = [(*path[:-1], [1])]
    x = copy(x)
    for place, result in zip(places, results, strict=False):
        x = put_path(x, copy(value(result)), *place)
    return x


def _places(x: Value, path: tuple[Step, ...]) -> list[tuple[Step, ...]]:
    match path:
        case [*before, list(subscripts)]:
            return [(*before, list(each)) for each in _elements(peek(x, *before), subscripts)]
        case [*before, tuple(subscripts), str(name)]:
            return [(*before, each, name) for each in _elements(peek(x, *before), subscripts)]
        case [*before, str(name)] if (struct := peek(x, *before)) is not None and kind_of(struct) == "V":
            return [(*before, (number + 1,), name) for number in range(matrix(struct).size)]
    return [path]


def _elements(x: Value, subscripts: Sequence[Value]) -> list[tuple[Value, ...]]:
    """The subscripts of each element that these pick, down the columns."""
    extents = folded(shape_of(EMPTY if x is None else x), len(subscripts))
    axes = [
        np.arange(1, extent + 1) if is_colon(each) else _numbered(each)
        for each, extent in zip(subscripts, extents, strict=True)
    ]
    return [each[::-1] for each in itertools.product(*axes[::-1])]


def _numbered(subscript: Value) -> Array:
    picked = np.array(subscript) if isinstance(subscript, range) else vector(subscript)
    return np.flatnonzero(picked) + 1 if picked.dtype == bool else picked


def index_or_call(x: Value, *arguments: Value, nargout: int) -> Value:
    if not callable(x):
        return index(x, *arguments)
    expanded = [np.array(each)[None] if isinstance(each, range) else each for each in arguments]
    return feval(x, *map(value, expanded), nargout=nargout)


def either(left: Value, right: Callable[[], Value]) -> Value:
    """`left | right` in a condition, where a true scalar settles it."""
    if shape_of(left) == (1, 1):
        return truth(left) or truth(right())
    return or_(left, right())


def both(left: Value, right: Callable[[], Value]) -> Value:
    if shape_of(left) == (1, 1):
        return truth(left) and truth(right())
    return and_(left, right())


def each_field(struct: Value) -> list[tuple[Value, str]]:
    """For `for [value, key] = struct`."""
    return [(copy(field(struct, name)), name) for name in field_names(matrix(struct))]


def show_answers(*values: Value) -> None:
    for each in values:
        if each is not None:
            show("ans", each)


def unforeseen(text: Value) -> None:
    raise Unsupported(f"eval of {text!r}, which the translation did not foresee,")


def unported(place: str) -> Value:
    """It stands for a part of a test that could not be translated."""
    raise Unsupported(place)


def as_diagonal(a: Array) -> Value:
    """A matrix that the port holds in full, as the diagonal matrix that it is in Octave."""
    return diagonal(a.diagonal().copy(), a.shape)


def whos(**variables: Value) -> Value:
    """The names, sizes and classes of those that have a value. Octave's has more fields."""
    given = sorted((name, x) for name, x in variables.items() if x is not None)
    listing = np.empty((len(given), 1), [(name, object) for name in ("name", "size", "class")])
    for place, (name, x) in enumerate(given):
        listing[place, 0] = name, np.array([shape_of(x)], float), class_(x)
    return value(listing)
