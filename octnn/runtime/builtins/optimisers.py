"""`optimset`, `optimget` and `fminunc`."""

import numpy as np

from octnn.runtime.calling import str2func
from octnn.runtime.errors import Error, Unsupported, nonconformant, warn
from octnn.runtime.minimising.objective import Objective
from octnn.runtime.minimising.search import Search, Settings, Stop
from octnn.runtime.registry import builtin
from octnn.runtime.values import (
    EMPTY,
    Array,
    Value,
    copy,
    doubles,
    is_empty,
    kind_of,
    numeric,
    value,
    vector,
)

_NAMES = (
    *("AutoScaling", "ComplexEqn", "Display", "FinDiffType", "FunValCheck", "GradObj", "Jacobian"),
    *("MaxFunEvals", "MaxIter", "OutputFcn", "TolFun", "TolX", "TypicalX", "Updating"),
)
_STATED_DEFAULTS = {
    "AutoScaling": "off",
    "FunValCheck": "off",
    "FinDiffType": "forward",
    "GradObj": "off",
    "MaxFunEvals": EMPTY,
    "MaxIter": value(400),
    "OutputFcn": EMPTY,
    "TolFun": value(1e-6),
    "TolX": value(1e-6),
    "TypicalX": EMPTY,
}
_TOLERANCE = 1e-7  # what Octave uses when none is given, whatever it states


def _invalid_call(name: str) -> Error:
    return Error(f"Invalid call to {name}", "Octave:invalid-fun-call")


def _full_name(caller: str, spelling: str) -> str:
    """Any start of a name will do, in any letter case. Another name is kept, with a warning."""
    names = [name for name in _NAMES if name.lower().startswith(spelling.lower())]
    if len(names) == 1:
        return names[0]
    if names:
        warn(f"{caller}: ambiguous option: {spelling} ({', '.join(names)})")
    else:
        warn(f"{caller}: unrecognized option: {spelling}")
    return spelling


@builtin(returns="struct scalar", bare=True)
def optimset(*arguments: Value, nargout: int = 1) -> dict[str, Value] | None:
    match arguments:
        case () if nargout == 0:
            print("\nAll possible optimization options:\n", *(f"  {name}" for name in _NAMES), "", sep="\n")
            return None
        case ():
            return dict.fromkeys(_NAMES, EMPTY)
        case [str(solver)]:
            if solver != "fminunc":
                raise Unsupported(f"optimset('{solver}')")
            return dict(_STATED_DEFAULTS)
        case [dict(old), dict(new)]:
            return _updated(old, new, takes_empty=False)
    old, pairs = (arguments[0], arguments[1:]) if isinstance(arguments[0], dict) else ({}, arguments)
    if len(pairs) % 2 or not all(isinstance(name, str) and name for name in pairs[::2]):
        raise _invalid_call("optimset")
    return _updated(old, dict(zip(pairs[::2], pairs[1::2], strict=True)), takes_empty=True)


def _updated(old: dict[str, Value], new: dict[str, Value], takes_empty: bool) -> dict[str, Value]:
    options = dict(old)
    for spelling, setting in new.items():
        name = _full_name("optimset", spelling)
        if takes_empty or not is_empty(setting):
            options[name] = copy(value(setting))
    return options


@builtin(returns="any")
def optimget(options: Value, name: Value, default: Value = EMPTY) -> Value:
    if not isinstance(options, dict) or not isinstance(name, str):
        raise _invalid_call("optimget")
    found = options.get(_full_name("optimget", name), EMPTY)
    return default if is_empty(found) else found


def _is_set_to(options: dict[str, Value], name: str, word: str) -> bool:
    if kind_of(setting := optimget(options, name)) == "O":
        raise Unsupported(f"a cell as fminunc's {name}")
    return isinstance(setting, str) and setting.lower() == word


def _limit(options: dict[str, Value], name: str, default: float) -> float:
    """Octave holds its count against every element, so the text '100' stops it at 48, the code of '0'."""
    return float(numeric(optimget(options, name, default)).min())


def _tolerance(options: dict[str, Value], name: str) -> float:
    tolerance = numeric(optimget(options, name, _TOLERANCE))
    if tolerance.size != 1 or tolerance.dtype.kind != "f":
        raise Unsupported(f"a {name} that is not one real number")
    return float(tolerance.item())


def _real_doubles(x: Value, name: str) -> Array:
    if (a := doubles(value(x), "fminunc")).dtype.kind == "c":
        raise Unsupported(f"fminunc with a complex {name}")
    return a


def _scale(typical: Array, size: int) -> Array:
    if typical.shape[1:] != (1,):
        raise Unsupported("a TypicalX that is not a column")
    if len(typical) not in (1, size):
        raise nonconformant("product", typical.shape, (size, 1))
    return np.ones(size) / typical[:, 0]


def _search(function: Value, start: Array, options: dict[str, Value]) -> Search:
    typical = _real_doubles(optimget(options, "TypicalX", np.ones(start.size)), "TypicalX")
    watcher = optimget(options, "OutputFcn")
    if not (callable(watcher) or is_empty(watcher)):
        raise Error("fminunc: OutputFcn must be a function handle")
    objective = Objective(
        function if callable(function) else str2func(function),
        start.shape,
        typical,
        gives_gradient=_is_set_to(options, "GradObj", "on"),
        is_central=_is_set_to(options, "FinDiffType", "central"),
        is_checked=_is_set_to(options, "FunValCheck", "on"),
    )
    settings = Settings(
        most_iterations=_limit(options, "MaxIter", 400),
        most_calls=_limit(options, "MaxFunEvals", 100 * start.size),
        step_tolerance=_tolerance(options, "TolX"),
        cost_tolerance=_tolerance(options, "TolFun"),
        scale=None if _is_set_to(options, "AutoScaling", "on") else _scale(typical, start.size),
        watcher=watcher if callable(watcher) else None,
    )
    return Search(objective, vector(start), settings)


@builtin(returns="any", effects=True, outputs=6)
def fminunc(function: Value, start: Value = None, options: Value = None, *, nargout: int = 1) -> Value:
    if start is None and isinstance(function, str) and function == "defaults":
        return optimset("fminunc")
    if start is None or kind_of(start) not in "fciu" or not isinstance(options, dict | None):
        raise _invalid_call("fminunc")
    search = _search(function, _real_doubles(start, "X0"), options or {})
    if search.is_asked_to_stop("init"):
        return search.x, search.cost, int(Stop.ASKED)  # a column, and no more outputs, as in Octave
    stop = search.run()
    gradient = EMPTY if search.gradient is None else search.gradient
    if nargout > 4 and stop in (Stop.ASKED, Stop.SMALL_STEP, Stop.SMALL_FALL):
        gradient = search.objective.shaped(search.measure_slope())
    counts = {"iterations": search.iterations, "successful": search.successes, "funcCount": search.calls}
    output = {name: value(count) for name, count in counts.items()}
    results = search.objective.shaped(search.x), search.cost, int(stop), output, gradient
    return (*results, search.hessian.full()) if nargout > 5 and search.gradient is not None else results
