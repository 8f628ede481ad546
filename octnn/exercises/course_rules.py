"""The course's own rules for answers that are not unique. They are too loose for `compare`."""

from dataclasses import replace

import numpy as np

from octnn.compare.differences import Difference, Mismatch, dense, gaps, magnitude, mismatches
from octnn.compare.meanings import SIGNS_NOTE, SOLVER_TOLERANCE
from octnn.compare.model import Trial
from octnn.course import CourseFunction


def is_within_solver_tolerance(trial: Trial) -> bool:
    def is_near(mismatch: Mismatch) -> bool:
        expected = dense(mismatch.expected)
        allowance = SOLVER_TOLERANCE * (np.abs(expected) + min(magnitude(expected), 1) / 10)
        return not any(mismatches("", expected, mismatch.actual, {"": allowance}))

    present = (each for each in trial.mismatches if each.difference.aspect != "absent")
    return all(each.difference.aspect == "values" and is_near(each) for each in present)


def by_catalogue(entry: CourseFunction, trial: Trial) -> Trial:
    """The trial as the catalogue judges it: a solution cannot run again with the learner's free choices."""
    variables = {variable.name: variable for variable in entry.outputs}
    arguments, remaining, notes = trial.case.arguments, [], list(trial.notes)
    if entry.properties and len(trial.actual.outputs) == len(entry.outputs):
        complaints = entry.properties(arguments, trial.actual.outputs)
        first = entry.outputs[0].name, trial.expected.outputs[0], trial.actual.outputs[0]
        remaining = [Mismatch(*first, Difference("type", complaint)) for complaint in complaints]
        return replace(
            trial, mismatches=remaining, notes=["Many answers are right, so its properties were judged."]
        )
    for mismatch in trial.mismatches:
        variable = variables.get(mismatch.output)
        if variable is None or mismatch.difference.aspect != "values":
            remaining.append(mismatch)
            continue
        expected = dense(mismatch.expected)
        actual = dense(mismatch.actual).reshape(expected.shape)
        if variable.sign_free:
            turned = actual * np.where(np.sum(expected * actual, axis=0) < 0, -1, 1)
            remaining += mismatches(variable.name, expected, turned, {variable.name: 1e-9})
            notes.append(SIGNS_NOTE)
        elif variable.tolerance:
            if variable.objective:
                expected, actual = (dense(variable.objective(arguments, each)) for each in (expected, actual))
            if gaps(expected, actual).max() > variable.tolerance * magnitude(expected):
                remaining.append(mismatch)
            what = "its cost" if variable.objective else "it"
            notes.append(
                f"{variable.name} comes from an optimiser, so {what} was held to {variable.tolerance:g}."
            )
        else:
            remaining.append(mismatch)
    return replace(trial, mismatches=remaining, notes=notes)
