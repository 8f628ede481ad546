"""Moving the answers of Python's solvers by their tolerance, in the sandbox, to see what follows."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from octnn.compare.model import Case, Cues, Outcome
from octnn.compare.python.calling import Calling
from octnn.compare.python.jobs import run_case
from octnn.compare.python.profiling import OPTIMISERS
from octnn.compare.python.program import Program

TOLERANCE = 1e-6
_SOLVERS = OPTIMISERS | {"fminbound", "root", "root_scalar", "fsolve", "newton", "bisect", "brentq", "brenth"}
_SOLVERS |= {"ridder", "linprog", "curve_fit", "quad", "dblquad", "solve_ivp", "odeint"}
_LIBRARIES = "scipy.optimize", "scipy.integrate", "octnn.lecture"
_SOLUTIONS = "x", "root", "y", "fun"


def nudged_runs(
    program: Program, case: Case, nout: int, calling: Calling, cues: Cues, turns: range
) -> tuple[str | None, list[Outcome]]:
    """The first solver that the call runs, and an outcome a turn. Odd and even turns go opposite ways."""
    called: list[str] = []
    outcomes = []
    for turn in turns if any(map(sys.modules.get, _LIBRARIES)) else ():
        with _replacing_solvers(program, lambda solver, turn=turn: _nudging(solver, turn, called)):  # type: ignore[misc]
            outcomes.append(run_case(program, case, nout, calling, cues))
        if not called:
            break
    return (called[0], outcomes) if called else (None, [])


@contextlib.contextmanager
def _replacing_solvers(program: Program, wrap: Callable[[Any], Any]) -> Iterator[None]:
    """Where users' code finds them. The libraries' calls of each other are left alone."""
    public = (sys.modules.get(name) for name in (*_LIBRARIES, "octnn"))
    found = [
        (home, name, value)
        for home in [*program.namespaces(), *(vars(each) for each in public if isinstance(each, ModuleType))]
        for name, value in home.items()
        if isinstance(value, FunctionType)
        and value.__name__ in _SOLVERS
        and value.__module__.startswith(_LIBRARIES)
    ]
    for home, name, solver in found:
        home[name] = wrap(solver)
    try:
        yield
    finally:
        for home, name, solver in found:
            home[name] = solver


def _nudging(solver: Any, turn: int, called: list[str]) -> Callable[..., Any]:
    def solve(*arguments: Any, **options: Any) -> Any:
        called.append(solver.__name__)
        result = solver(*arguments, **options)
        if isinstance(result, tuple):
            moved = (_nudged(result[0], turn), *result[1:])
            return type(result)(*moved) if hasattr(result, "_fields") else moved
        for name in _SOLUTIONS:
            if hasattr(result, name):
                setattr(result, name, _nudged(getattr(result, name), turn))
        return _nudged(result, turn)

    return solve


def _nudged(x: Any, turn: int) -> Any:
    """As `__octnn_hook_solver__` does in Octave."""
    if not (isinstance(x, float | np.ndarray) and np.asarray(x).dtype.kind == "f" and np.size(x)):
        return x
    sizes = np.abs(x)
    direction = np.sign(np.sin(1e6 * sizes + np.arange(sizes.size).reshape(sizes.shape))) if turn > 2 else 1
    return x + (-1) ** turn * direction * (TOLERANCE * (sizes + min(sizes.max(), 1) / 10) + 1e-10)
