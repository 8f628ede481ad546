"""What a program does during one call, as the interpreter's hooks see it inside the sandbox."""

import builtins
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import numpy as np

from octnn.compare.model import Case, Draws, Outcome
from octnn.compare.python.calling import Calling, from_python
from octnn.compare.python.jobs import call, run_case
from octnn.compare.python.program import Program

_DECOMPOSITIONS = {"svd", "eig", "eigh"}
_OPTIMISERS = {"minimize", "fmincg", "fminunc", "fmin", "fmin_bfgs", "fmin_cg", "fmin_l_bfgs_b", "fmin_ncg"}
_OPTIMISERS |= {"fmin_powell", "fmin_tnc", "least_squares", "leastsq", "minimize_scalar"}
_SOLVERS = _OPTIMISERS | {
    "fminbound",
    "root",
    "root_scalar",
    "fsolve",
    "newton",
    "bisect",
    "brentq",
    "linprog",
}
_SOLVERS |= {"quad", "solve_ivp", "odeint"}


def count_steps(program: Program, case: Case, nout: int, calling: Calling) -> int:
    """How many lines and calls one call runs, in any frame."""
    steps = 0

    def step(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal steps
        steps += 1
        return step

    arguments, plain_map = calling.arguments(case.arguments), map
    # The hooks miss a C function that calls another, as in `map(W.dot, X.T)`.
    vars(builtins)["map"] = lambda function, *items: (function(*each) for each in zip(*items, strict=False))
    sys.settrace(step)
    sys.setprofile(step)
    try:
        call(program, arguments, nout)
    except Exception:
        pass  # `run_case` reports it.
    finally:
        sys.setprofile(None)
        sys.settrace(None)
        vars(builtins)["map"] = plain_map
    return steps


def solver_called(program: Program, case: Case, nout: int, calling: Calling, draws: Draws) -> str | None:
    """The first of SciPy's optimisers, root finders and integrators that one call runs."""
    names = []

    def watch(frame: FrameType, event: str, result: Any) -> None:
        if frame.f_code.co_name in _SOLVERS and frame.f_globals["__name__"].startswith(("scipy.", "octnn.")):
            names.append(frame.f_code.co_name)

    _watched(watch, program, case, nout, calling, draws)
    return names[0] if names else None


def _watched(watch: Callable[[FrameType, str, Any], None], *job: Any) -> Outcome:
    sys.setprofile(watch)
    try:
        return run_case(*job)
    finally:
        sys.setprofile(None)


def free_choices(program: Program, case: Case, nout: int, calling: Calling, draws: Draws) -> list[np.ndarray]:
    """Matrices whose columns may be one call's singular vectors, eigenvectors and end points.

    Its outputs come first, as the code may have turned a vector after it got it.
    """
    found: list[Any] = []
    open_optimisers = 0  # One may call another, whose end is only a stop on the way.

    def watch(frame: FrameType, event: str, result: Any) -> None:
        nonlocal open_optimisers
        if event == "return" and frame.f_code.co_name in _DECOMPOSITIONS and isinstance(result, tuple):
            found.extend(map(from_python, result))
        elif event in ("call", "return") and frame.f_code.co_name in _OPTIMISERS:
            open_optimisers += 1 if event == "call" else -1
            if not open_optimisers:
                found.append(
                    from_python(result[0] if isinstance(result, tuple) else getattr(result, "x", result))
                )

    outputs = _watched(watch, program, case, nout, calling, draws).outputs
    values: Sequence[Any] = list(outputs[0].values()) if program.is_script and outputs else outputs
    matrices = [
        np.atleast_2d(each)
        for each in [*values, *found]
        if isinstance(each, np.ndarray | np.generic) and each.dtype == float
    ]
    matrices = [
        each for each in matrices if each.ndim == 2 and each.size <= 2**21 and np.isfinite(each).all()
    ]
    return [view for each in matrices for view in (each, each.T, each.reshape(-1, 1, order="F"))]
