"""One side of a comparison."""

from abc import ABC, abstractmethod
from typing import Any

from octnn.compare.model import Assignment, Case, Choices, Outcome, Source
from octnn.course import CourseFunction


class Side(ABC):
    """Code, or a record of code, that turns cases into outcomes. Only live Octave can do all the rest."""

    name: str
    source: Source
    parameters: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    entry: CourseFunction | None = None
    notes: tuple[str, ...] = ()  # what a report must say of it
    is_script = False
    records_draws = True  # That takes time, and only a reference needs it.
    is_recorded = False  # It has only its own cases.
    makes_free_choices = False  # `run_like` works, so the catalogue need not say which results are free.

    @abstractmethod
    def run(self, cases: list[Case], nout: int) -> list[Outcome]: ...

    def known_allowances(self) -> dict[int, dict[str, Any]]:
        """By case, where rounding error is not to be measured."""
        return {}

    def trace(self, case: Case, nout: int) -> list[Assignment]:
        """The first values that each line assigns."""
        return []

    def run_jittered(self, case: Case, times: int) -> list[Outcome]:
        """Runs of a script in which the data that it loads or draws is moved by a rounding error or two."""
        return []

    def run_like(
        self, cases: list[Case], nout: int, choices: list[Choices]
    ) -> list[tuple[Outcome, list[Any]]]:
        """Run with Python's singular vectors, eigenvectors and end points, wherever they are as right.

        Each outcome comes with the notes of the hooks that did so.
        """
        return [(outcome, []) for outcome in self.run(cases, nout)]

    @property
    def free_choices(self) -> set[str]:
        """The functions that it may call, and whose right answer is not unique."""
        return set()

    @property
    def solver(self) -> str | None:
        """A solver that it may call, which stops at a tolerance."""
        return None
