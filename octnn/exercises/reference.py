"""A Python solution as the reference side of a comparison."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from octnn.compare.model import Case, Failure, Outcome, Source, Trial
from octnn.compare.python.calling import Calling
from octnn.compare.side import Side
from octnn.compare.standard import Standard
from octnn.course import CourseFunction
from octnn.exercises.course_rules import by_catalogue
from octnn.exercises.tasks import Exercise, Variant
from octnn.training.lbfgs import Memory, Point, line_search

_MOST_STEPS, _FLAT = 200, 1e-5


class Reference(Side):
    """Our own code needs no sandbox, so it runs in this process."""

    def __init__(
        self, exercise: Exercise, edits: Sequence[Variant] = (), helpers: dict[str, Any] | None = None
    ) -> None:
        """`edits` change the solution, and `helpers` stand in for the functions that it calls."""
        self.entry: CourseFunction | None = exercise.function
        self.name, self._solution = exercise.function.name, exercise.solution
        self.parameters = tuple(parameter.name for parameter in exercise.function.parameters)
        self.outputs = tuple(output.name for output in exercise.function.outputs)
        self.source = Source(Path(self.name), "", "python")
        # The engine measures rounding error by many more runs, which a looser judgement does not need.
        function = exercise.function
        is_loose = function.properties or any(output.tolerance for output in function.outputs)
        self._allowances: dict[int, dict[str, Any]] = {i: {} for i in range(function.case_count) if is_loose}
        if "optimset" in self._solution.__code__.co_names:
            # What is judged by its properties is never held against our end point.
            fminunc = partial(_minimum, steps=0 if function.properties else _MOST_STEPS)
            helpers = {"octnn": SimpleNamespace(optimset=lambda *options: None, fminunc=fminunc)}
        if edits or helpers:
            text, namespace = inspect.getsource(self._solution), self._solution.__globals__ | (helpers or {})
            for edit in edits:
                text = text.replace(edit.old, edit.new)
            exec(text, namespace)
            self._solution = namespace[self.name]

    def known_allowances(self) -> dict[int, dict[str, Any]]:
        return dict(self._allowances)

    def reconsider(self, standard: Standard, index: int, trial: Trial) -> Trial:
        assert self.entry
        return trial if trial.expected.failure or trial.actual.failure else by_catalogue(self.entry, trial)

    def run(self, cases: list[Case], nout: int) -> list[Outcome]:
        return [self._outcome(case, nout) for case in cases]

    def _outcome(self, case: Case, nout: int) -> Outcome:
        calling = Calling(self.entry)
        try:
            with np.errstate(all="ignore"):
                values = self._solution(*calling.arguments(case.arguments))
        except (ValueError, IndexError, TypeError) as error:  # A mistaken variant, or a nudged size.
            return Outcome(failure=Failure("raised", str(error)))
        return Outcome(calling.outputs(list(values) if nout > 1 else [values], case.arguments))


def _minimum(f: Callable[[np.ndarray], Any], start: np.ndarray, options: None, steps: int) -> SimpleNamespace:
    """It stands in for `fminunc`, whose import of SciPy takes longer than all the rest of a check."""
    memory, point = Memory(10, start.size, start.dtype), Point(start, *f(start))
    for _ in range(steps):
        after = line_search(lambda x: Point(x, *f(x)), point, memory.direction(point.gradient, np.copy))
        if after is None or abs(point.gradient).max() < _FLAT:
            break
        memory.add(point, after)
        point = after
    return SimpleNamespace(x=point.x, fval=point.cost)
