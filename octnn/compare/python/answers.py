"""Standing in for a recorded call's function handles and globals, inside the sandbox."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from octnn.bridge.opaque import Opaque, replacing_opaque
from octnn.compare.describe import count
from octnn.compare.differences import Mismatch, magnitude, mismatches, numeric_parts, relative_gap
from octnn.compare.model import Case, Draws, Failure, Outcome
from octnn.compare.python.calling import Calling, from_python
from octnn.compare.python.jobs import run_case
from octnn.compare.python.program import Program
from octnn.files.values import normalise

_SAME_QUESTION = 1e-13  # of its largest entry; a finite difference asks two questions that are nearly alike
_ROUNDING = 1e-7  # of the same: no larger step aside is put down to rounding, unless some came before it


class Exchange(NamedTuple):
    """One call that a handle got in Octave. Handles are numbered in the order of `replacing_opaque`."""

    handle: int
    question: tuple[Any, ...]
    answer: tuple[Any, ...]
    error: tuple[str, ...]  # its message and identifier, if it raised


class _AstrayError(BaseException):
    """Not an Exception, so that a ported `catch` cannot swallow it."""


class _Interview:
    """Gives Octave's answers, for as long as the questions are Octave's."""

    def __init__(self, exchanges: list[Exchange]) -> None:
        self.exchanges, self.asked = exchanges, 0
        self.texts: list[str] = []
        self.has_drifted = False
        self.complaint = ""

    def stand_in(self, handle: Opaque) -> Callable[..., Any]:
        assert handle.recipe
        number = len(self.texts)
        self.texts.append(handle.recipe["text"])

        def ask(*question: Any) -> Any:
            return self._answer(number, tuple(map(from_python, question)))

        ask.__name__ = self.texts[number]
        return ask

    def _answer(self, handle: int, question: tuple[Any, ...]) -> Any:
        from octnn.runtime.errors import Error

        self.complaint = self.complaint or self._difference(handle, question)
        if self.complaint:
            raise _AstrayError
        exchange = self.exchanges[self.asked]
        self.asked += 1
        if exchange.error:
            raise Error(*exchange.error)
        answer = copy.deepcopy(exchange.answer)
        return answer if len(answer) > 1 else next(iter(answer), None)

    def _difference(self, handle: int, question: tuple[Any, ...]) -> str:
        call = f"its call {self.asked + 1} of a handle, {self.texts[handle]},"
        if self.asked == len(self.exchanges):
            return f"{call} is one more than Octave makes"
        expected = self.exchanges[self.asked]
        if (handle, len(question)) != (expected.handle, len(expected.question)):
            arguments = count(len(expected.question), "argument")
            return f"{call} is in Octave one of {self.texts[expected.handle]} with {arguments}"
        for place, (wanted, given) in enumerate(zip(expected.question, question, strict=True), 1):
            parts, own = dict(numeric_parts("", wanted)), dict(numeric_parts("", given))
            allowances = {path: _SAME_QUESTION * magnitude(part) for path, part in parts.items()}
            if wrong := next(mismatches("", wanted, given, allowances), None):
                self.has_drifted |= _is_slight(wrong)
                return f"{call} differs in argument {place}: {wrong.difference.summary}"
            for path in parts.keys() & own.keys():
                if _form(parts[path]) != _form(own[path]):
                    return f"{call} differs in the orientation or the class of argument {place}"
                gap = relative_gap(parts[path], own[path])
                self.has_drifted |= gap > 0
                if gap > _SAME_QUESTION:
                    return f"{call} differs in argument {place}, by {gap:.1e} of its largest entry"
        return ""

    def failure(self, outcome: Outcome) -> Failure | None:
        if not (self.complaint or outcome.failure) and self.asked < len(self.exchanges):
            self.complaint = (
                f"it makes {count(self.asked, 'call')} of a handle, and Octave {len(self.exchanges)}"
            )
        if self.complaint and self.has_drifted:
            return Failure("drifted", f"rounding may be why {self.complaint}")
        return Failure("astray", self.complaint) if self.complaint else outcome.failure


def _form(numbers: Any) -> tuple[tuple[int, ...], bool]:
    """What a comparison of values lets pass, but a handle may not."""
    array = np.asarray(normalise(numbers))
    return array.shape if array.size else (), array.dtype == bool


def _is_slight(mismatch: Mismatch) -> bool:
    is_of_values = mismatch.difference.aspect == "values"
    return is_of_values and relative_gap(mismatch.expected, mismatch.actual) <= _ROUNDING


def run_answered(
    program: Program,
    cases: list[Case],
    nout: int,
    calling: Calling,
    draws: list[Draws],
    exchanges: list[list[Exchange]],
) -> list[Outcome]:
    """Run a port on recorded calls. Its handles check each question, and answer as Octave's did."""
    return [_run(program, nout, calling, *each) for each in zip(cases, draws, exchanges, strict=True)]


def _run(
    program: Program, nout: int, calling: Calling, case: Case, draws: Draws, exchanges: list[Exchange]
) -> Outcome:
    from octnn.runtime import GLOBALS

    interview = _Interview(exchanges)
    arguments, shared = replacing_opaque((case.arguments, case.globals), interview.stand_in)
    GLOBALS.clear()
    GLOBALS.update(shared)
    outcome = run_case(program, replace(case, arguments=arguments), nout, calling, draws)
    return replace(outcome, failure=interview.failure(outcome))
