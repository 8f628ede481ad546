"""Running cases through a loaded program. All of this happens inside the sandbox."""

import inspect
import time
from typing import Any

import numpy as np

from octnn.compare.model import Case, Draws, Outcome
from octnn.compare.python.calling import Calling
from octnn.compare.python.draws import replaying
from octnn.compare.python.program import Program
from octnn.files.values import is_sparse


class OutOfTimeError(BaseException):
    """Raised into an edited program that runs much longer than the original."""


def run_cases(
    program: Program, cases: list[Case], nout: int, calling: Calling, draws: list[Draws]
) -> list[Outcome]:
    return [run_case(program, case, nout, calling, drawn) for case, drawn in zip(cases, draws, strict=True)]


def run_case(
    program: Program,
    case: Case,
    nout: int,
    calling: Calling,
    draws: Draws,
    arguments: list[Any] | None = None,
) -> Outcome:
    """`arguments` are `calling`'s, for a caller that watches them."""
    if program.failure:
        return Outcome(failure=program.failure)
    outcome = Outcome()
    arguments = calling.arguments(case.arguments) if arguments is None else arguments
    with replaying(draws, case.seed) as unshared:
        start = time.perf_counter()
        try:
            values = [program.run_script()] if program.is_script else call(program, arguments, nout)
            outcome.seconds = time.perf_counter() - start
            outcome.outputs = calling.outputs(values, case.arguments)
        except OutOfTimeError:
            raise
        except BaseException as error:
            outcome.failure = program.failure_of(error)
        outcome.unshared_draws = unshared()
    outcome.printed = program.printed.take()
    untouched = zip(
        calling.positions(len(case.arguments)), calling.arguments(case.arguments), arguments, strict=True
    )
    outcome.changed = tuple(
        position for position, before, after in untouched if not is_unchanged(before, after)
    )
    return outcome


def call(program: Program, arguments: list[Any], nout: int) -> list[Any]:
    results = [function(*arguments) for function in program.functions]
    if len(results) > 1:
        return results
    [result] = results
    if result is None:
        return []
    return list(result) if nout > 1 and isinstance(result, tuple | list) else [result]


def is_unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, dict):
        return before.keys() == after.keys() and all(is_unchanged(before[key], after[key]) for key in before)
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(is_unchanged, before, after))
    if type(before) is not type(after):
        return False
    if is_sparse(before):
        return is_unchanged(before.toarray(), after.toarray())
    if not hasattr(before, "__array__"):
        return before == after or before != before  # NaN
    before, after = np.asarray(before), np.asarray(after)
    if before.shape != after.shape or before.dtype != after.dtype:
        return False
    if before.dtype.hasobject:
        return is_unchanged(
            *([list(row) if array.dtype.names else row for row in array.flat] for array in (before, after))
        )
    return np.array_equal(before, after, equal_nan=before.dtype.kind in "fc")


def parameters_of(program: Program) -> tuple[list[str], int]:
    """The first function's positional parameters, and how many of them have no default."""
    try:
        parameters = inspect.signature(program.functions[0]).parameters.values()
    except (ValueError, TypeError, IndexError):
        return [], 0
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return [each.name for each in positional], sum(each.default is each.empty for each in positional)
