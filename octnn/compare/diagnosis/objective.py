"""A look inside the function that an optimiser is given, before the optimiser gets the blame."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from octnn.compare.diagnosis.symptoms import called_name


class Minimisation(NamedTuple):
    line: int  # where the cost function starts
    cost: float  # at the end point
    gradient_line: int | None  # where the gradient's function starts, if it is not the cost's slope


def minimisation_of(
    node: ast.expr, result: Any, value_of: Callable[[ast.expr], Any], file: str
) -> Minimisation | None:
    if not (isinstance(node, ast.Call) and (called_name(node) or "").startswith(("minimize", "fmin"))):
        return None
    given = dict(zip(("fun", "x0", "args"), node.args, strict=False)) | {
        each.arg: each.value for each in node.keywords
    }
    values = {name: value_of(each) for name, each in given.items()}
    f: Any = values.get("fun") or values.get("f")
    slope = values.get("jac") or values.get("fprime")
    extras = values["args"] if isinstance(values.get("args"), tuple) else ()
    try:
        end = result.x if hasattr(result, "x") else result[0] if isinstance(result, tuple) else result
        cost = float(np.ravel(_first(f(end, *extras)))[0])
        gradient = slope if callable(slope) else f
        is_wrong = _has_wrong_gradient(f, gradient, np.asarray(values["x0"], float), extras)
    except Exception:  # The user's function may do anything, and this look is only a help.
        return None
    return Minimisation(_line_of(f, node, file), cost, _line_of(gradient, node, file) if is_wrong else None)


def _first(answer: Any) -> Any:
    return answer[0] if isinstance(answer, tuple) else answer


def _has_wrong_gradient(f: Any, gradient: Any, start: np.ndarray, extras: tuple[Any, ...]) -> bool:
    """Along one line, and off the start, which is often all zeros and so hides a term."""
    way = np.random.default_rng(0).uniform(0.5, 1, start.shape)
    x, step = start + 0.01 * way, 1e-6 * way
    claimed = gradient(x.copy(), *extras)
    if gradient is f and not isinstance(claimed, tuple):
        return False
    rise = np.ravel(_first(f(x + step, *extras)) - _first(f(x - step, *extras)))[0] / 2
    terms = np.ravel(claimed[1] if gradient is f else claimed) * step.ravel()
    return bool(abs(rise - terms.sum()) > 1e-4 * np.abs(terms).sum() + 1e-14 * abs(_first(f(x, *extras))))


def _line_of(function: Any, call: ast.Call, file: str) -> int:
    code = getattr(function, "__code__", None)
    return code.co_firstlineno if code and code.co_filename == file else call.lineno
