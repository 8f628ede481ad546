"""A quick, loose test of many variants of a program, in the sandbox. The judge confirms what passes."""

import contextlib
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, NoReturn

import numpy as np

from octnn.compare.differences import dense, gaps, magnitude, numeric_parts
from octnn.compare.model import Outcome
from octnn.compare.python.calling import Calling
from octnn.compare.python.jobs import OutOfTimeError, run_case
from octnn.compare.python.program import Program
from octnn.compare.standard import Standard


class Score(NamedTuple):
    """Larger is nearer to the reference."""

    values_agree: bool
    keeps_arguments: bool
    closeness: float  # from 0 to 1; below 0 where the call fails, and nearer 0 the later it does

    @property
    def agrees(self) -> bool:
        return self.values_agree and self.keeps_arguments


@dataclass(frozen=True)
class Screen:
    standard: Standard
    order: list[int]  # the cases, with those that differ first
    tolerance: float  # as a share of an output's largest entry; loose where an optimiser is at work
    signs_are_free: bool
    seconds_a_case: float

    def score(self, program: Program, calling: Calling) -> Score:
        """The score on the first case that fails."""
        for index in self.order:
            score = self.score_of(index, self.run(program, calling, index))
            if not score.agrees:
                break
        return score

    def run(
        self, program: Program, calling: Calling, index: int, arguments: list[object] | None = None
    ) -> Outcome | None:
        """None where it takes much longer than the original."""
        standard = self.standard
        with contextlib.suppress(OutOfTimeError), _time_limit(0.1 + 10 * self.seconds_a_case):
            expected = standard.expected[index]
            cues = replace(expected.cues, watches_files=bool(expected.files), may_ask_octave=False)
            return run_case(program, standard.cases[index], len(standard.outputs), calling, cues, arguments)
        return None

    def score_of(self, index: int, outcome: Outcome | None) -> Score:
        if outcome is None or outcome.failure:
            line = outcome and outcome.failure and outcome.failure.line
            return Score(False, True, -1 / (line or 1))
        shortfalls: list[float] = []
        for mismatch in self.standard.mismatches(index, outcome):
            if mismatch.difference.aspect in ("shape", "type"):
                shortfalls.append(1.0)
            if mismatch.difference.aspect == "text" and not (self.signs_are_free or self.tolerance > 1e-9):
                shortfalls.append(0.5)
            if mismatch.difference.aspect != "values":
                continue
            expected = dense(mismatch.expected)
            actual = dense(mismatch.actual).reshape(expected.shape)
            if self.signs_are_free and expected.dtype.kind == "f":
                expected, actual = np.abs(expected), np.abs(actual)
            apart = gaps(expected, actual)
            if (wrong := apart > self.tolerance * magnitude(expected)).any():
                shortfalls.append(0.4 * wrong.mean() + 0.4 * min(1, apart.max() / (magnitude(expected) or 1)))
        return Score(not shortfalls, not outcome.changed, 1 / (1 + sum(shortfalls)))


def score_callings(
    program: Program, screen: Screen, options: list[tuple[Calling, str]], seconds: float
) -> list[Score]:
    """The score of each way to call the program, until one gives the right values or the time is up."""
    scores: list[Score] = []
    deadline = time.process_time() + seconds
    for calling, text in options:
        with program.edited(text) if text != program.text else contextlib.nullcontext():
            scores.append(screen.score(program, calling))
        if scores[-1].values_agree or time.process_time() > deadline:
            break
    return scores


def is_distinctive(screen: Screen) -> bool:
    """Whether the right outputs have too many digits for a wrong edit to hit them by chance."""
    outputs = screen.standard.expected[screen.order[0]].outputs
    parts = [part for output in outputs for _, part in numeric_parts("", output) if part.dtype.kind == "f"]
    return any(float(f"{entry:.6g}") != entry for part in parts for entry in part[np.isfinite(part)][:1000])


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """On processor time, so that a busy machine gives the same answers. Windows has only the watchdog."""
    if not hasattr(signal, "setitimer"):
        yield
        return

    def interrupt(*details: object) -> NoReturn:
        raise OutOfTimeError

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
