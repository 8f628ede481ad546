"""Holding a candidate's outcomes against the reference's."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from octnn.compare import meanings, rounding
from octnn.compare.differences import relative_gap
from octnn.compare.model import Choices, Outcome, Trial
from octnn.compare.python import profiling
from octnn.compare.python.sandbox import SandboxEndedError
from octnn.compare.python_side import PythonSide
from octnn.compare.side import Side
from octnn.compare.standard import Standard
from octnn.course import CourseFunction

_TURNED = 1e-9  # of the largest entry: a wrong sign does more than this


class Judge:
    """The reference has run; any number of candidates can be held to it."""

    def __init__(self, reference: Side, standard: Standard, entry: CourseFunction | None) -> None:
        self.reference, self.standard, self.entry = reference, standard, entry

    def trials(self, candidate: Side) -> list[Trial]:
        cases, nout = self.standard.cases, len(self.standard.outputs)
        if isinstance(candidate, PythonSide):
            outcomes = candidate.run(cases, nout, [expected.draws for expected in self.standard.expected])
        else:
            outcomes = candidate.run(cases, nout)
        settled = self._settled_by_choices(candidate, outcomes)
        trials = [settled.get(index) or self.trial(index, each) for index, each in enumerate(outcomes)]
        if not isinstance(candidate, PythonSide):
            return trials
        # Watching may be too slow; the strict trials then stand.
        with contextlib.suppress(SandboxEndedError):
            if self.reference.free_choices:
                trials = self._with_same_choices(candidate, trials)
            trials = [self._allowing_for_solvers(candidate, trial) for trial in trials]
        return trials

    def trial(self, index: int, actual: Outcome) -> Trial:
        standard = self.standard
        case, expected = standard.cases[index], standard.expected[index]
        trial = Trial(case, expected, actual, standard.mismatches(index, actual))
        if (
            index not in standard.allowances
            and any(
                rounding.could_be_rounding(mismatch, case, expected.outputs) for mismatch in trial.mismatches
            )
            and not rounding.is_clearly_more(self.reference, standard, index, trial.mismatches)
        ):
            standard.allowances[index] = rounding.measure(self.reference, standard, index)
            strict, trial.mismatches = trial.mismatches, standard.mismatches(index, actual)
            if len(trial.mismatches) < len(strict):
                trial.notes.append(rounding.NOTE)
        can_rerun = self.reference.makes_free_choices
        if self.entry and not (
            can_rerun or expected.failure or actual.failure or (expected.draws and trial.agrees)
        ):
            return meanings.by_catalogue(self.entry, trial)
        return trial

    def _settled_by_choices(self, candidate: Side, outcomes: list[Outcome]) -> dict[int, Trial]:
        """Measuring rounding error takes many runs, so a large decomposition is first followed without it."""
        if not (isinstance(candidate, PythonSide) and self.reference.free_choices & meanings.DECOMPOSITIONS):
            return {}
        standard, trials = self.standard, []
        for index, (case, actual) in enumerate(zip(standard.cases, outcomes, strict=True)):
            found = standard.mismatches(index, actual) if rounding.is_large(case) else []
            trials.append(Trial(case, standard.expected[index], actual, found))
        with contextlib.suppress(SandboxEndedError):
            followed = enumerate(self._with_same_choices(candidate, trials))
            return {index: each for index, each in followed if trials[index].mismatches and each.agrees}
        return {}

    def _with_same_choices(self, candidate: PythonSide, trials: list[Trial]) -> list[Trial]:
        """Octave follows Python no more than it must: in signs and end points, then in decompositions."""
        choices: dict[int, Choices] = {
            index: self._watch(candidate, profiling.free_choices, trial)
            for index, trial in enumerate(trials)
            if _differs_in_values(trial)
        }
        best = dict(enumerate(trials))
        best |= self._rerun(trials, {index: Choices(each.rivals) for index, each in choices.items()})
        if self.reference.free_choices.isdisjoint(meanings.DECOMPOSITIONS):
            return list(best.values())
        for turns_again in False, True:
            choices = {
                index: replace(each, turns_again=turns_again)
                for index, each in choices.items()
                if each.decompositions and _differs_in_values(best[index], by=_TURNED * turns_again)
            }
            for index, trial in self._rerun(trials, choices).items():
                if trial.decomposition_distance is None:
                    del choices[index]
                elif _wrong_entries(trial) <= _wrong_entries(best[index]):
                    best[index] = trial
        return list(best.values())

    def _rerun(self, trials: list[Trial], choices: dict[int, Choices]) -> dict[int, Trial]:
        if not choices:
            return {}
        cases = [trials[index].case for index in choices]
        reruns = self.reference.run_like(cases, len(self.standard.outputs), list(choices.values()))
        return {
            index: meanings.with_same_choices(self.standard, index, trials[index], rerun, notes)
            for index, (rerun, notes) in zip(choices, reruns, strict=True)
        }

    def _allowing_for_solvers(self, candidate: PythonSide, trial: Trial) -> Trial:
        """For a solver that no hook can follow: a root finder, an integrator, or one on a single side."""
        if not trial.has_wrong_values or trial.actual.failure or trial.is_approximate or trial.end_point:
            return trial
        if not meanings.is_within_solver_tolerance(trial):
            return trial
        solver = self.reference.solver or self._watch(candidate, profiling.solver_called, trial)
        return meanings.as_solved(trial, solver) if solver else trial

    def _watch(self, candidate: PythonSide, job: Callable[..., Any], trial: Trial) -> Any:
        return candidate.ask(
            job, trial.case, len(self.standard.outputs), candidate.calling, trial.expected.draws
        )


def _differs_in_values(trial: Trial, by: float = 0) -> bool:
    found = (each for each in trial.mismatches if each.difference.aspect == "values")
    return any(not by or relative_gap(each.expected, each.actual) > by for each in found)


def _wrong_entries(trial: Trial) -> int:
    masks = (each.difference.wrong for each in trial.mismatches)
    return sum(1 if mask is None else int(mask.sum()) for mask in masks)


def why_undecided(trials: list[Trial]) -> str | None:
    """Why these trials show neither that the sides agree nor that they differ, if so."""
    for trial in trials:
        if (failure := trial.actual.failure) and failure.kind not in ("raised", "astray"):
            return str(failure)
        aspects = {each.difference.aspect for each in trial.mismatches}
        if trial.actual.unshared_draws and "values" in aspects and not aspects & {"shape", "type"}:
            return f"the random draws cannot be the same on both sides: {trial.actual.unshared_draws}"
        variables = trial.expected.outputs[0] if len(trial.expected.outputs) == 1 else None
        if trial.absent and isinstance(variables, dict) and len(trial.absent) == len(variables):
            return "the two scripts leave no variable in common"
    return None
