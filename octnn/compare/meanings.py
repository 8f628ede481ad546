"""Results that have more than one right value: singular vectors, eigenvectors, and optimisers' end points."""

from dataclasses import replace
from typing import Any

import numpy as np

from octnn.compare.differences import (
    Difference,
    Mismatch,
    dense,
    gaps,
    magnitude,
    mismatches,
    numeric_parts,
)
from octnn.compare.model import Outcome, Trial
from octnn.compare.standard import Standard
from octnn.course import CourseFunction

DECOMPOSITIONS = {"svd", "eig"}
SIGNS_NOTE = "The signs of singular vectors and eigenvectors are free, so they were matched before comparing."
DECOMPOSITION_NOTE = (
    "Python's singular vectors or eigenvectors decompose Octave's matrix to within rounding, "
    "so Octave went on from them."
)

# Shares of the least cost (of 1, if that is more; of the descent to it, if that is less). Within the first
# a point is at the minimum, and within the second an optimiser has merely stopped by its tolerance.
_AT_MINIMUM = 2e-7
_NEAR_MINIMUM = 1e-4
_SIDE_BY_SIDE = 1e-4
SOLVER_TOLERANCE = 1e-6


def with_same_choices(
    standard: Standard, index: int, trial: Trial, rerun: Outcome, notes: list[dict[str, Any]]
) -> Trial:
    """The trial against a rerun of Octave that made Python's free choices, if that is what they were."""
    ends = [note for note in notes if note["hook"] == "end point"]
    if complaint := next(filter(None, map(_end_point_complaint, ends)), None):
        return replace(trial, end_point=complaint)
    if rerun.failure or not notes:
        return trial
    allowances = dict(standard.allowances.get(index, {}))
    if ends:  # Rounding error was measured at Octave's own end point, and says little about this one.
        for name, value in standard.named(rerun).items():
            allowances |= {
                path: allowances.get(path, 0) + 1e-10 * magnitude(part)
                for path, part in numeric_parts(name, value)
            }
    again = replace(standard, cases=[trial.case], expected=[rerun], allowances={0: allowances})
    farthest = max(ends, key=lambda note: note["distance"], default=None)
    said = [_end_point_note(farthest)] if farthest else []
    distances = [float(note["distance"]) for note in notes if note["hook"] == "decomposition"]
    if distances:
        said.append(DECOMPOSITION_NOTE)
    if any(note["hook"] == "signs" for note in notes):
        said.append(SIGNS_NOTE)
    return Trial(
        trial.case,
        rerun,
        trial.actual,
        again.mismatches(0, trial.actual),
        trial.notes + said,
        end_distance=float(farthest["distance"]) if farthest else None,
        decomposition_distance=max(distances, default=None),
        is_approximate=bool(ends),
    )


def _end_point_note(note: dict[str, Any]) -> str:
    return (
        f"The optimisers end up to {note['distance']:.2g} apart, and were judged by their cost in Octave's "
        f"objective: {note['octave']:.10g} and Python's {note['python']:.10g}. "
        "Octave then went on from Python's point."
    )


def _end_point_complaint(note: dict[str, Any]) -> str | None:
    octave, python, least = note["octave"], note["python"], note["least"]
    descent = note["start"] - least
    scale = max(min(descent, max(abs(least), 1)), 1e-6 * max(descent, abs(least)))
    if abs(python - octave) <= _AT_MINIMUM * scale:
        return None
    # Two runs of one optimiser that are stopped early drift apart by rounding, yet stay side by side.
    if (
        abs(python - octave) <= _NEAR_MINIMUM * scale
        and note["distance"] <= _SIDE_BY_SIDE * note["size"]
        and not note["polished"]
    ):
        return None
    if note["polished"] and python - least <= _AT_MINIMUM * scale:
        return None
    if note["polished"] and python - least <= 2 * (octave - least) <= 2 * _NEAR_MINIMUM * scale:
        return None
    complaint = f"Octave's objective is {octave:.10g} at Octave's end point and {python:.10g} at Python's"
    if note["polished"] and octave - least > _NEAR_MINIMUM * scale:
        return f"{complaint}. Neither is at the minimum, {least:.10g}, so raise both iteration limits"
    return complaint


def is_within_solver_tolerance(trial: Trial) -> bool:
    def is_near(mismatch: Mismatch) -> bool:
        expected = dense(mismatch.expected)
        allowance = SOLVER_TOLERANCE * (np.abs(expected) + min(magnitude(expected), 1) / 10)
        return not any(mismatches("", expected, mismatch.actual, {"": allowance}))

    present = (each for each in trial.mismatches if each.difference.aspect != "absent")
    return all(each.difference.aspect == "values" and is_near(each) for each in present)


def as_solved(trial: Trial, solver: str) -> Trial:
    note = f"{solver} stops at a tolerance, so each entry was held to {SOLVER_TOLERANCE:g} of its size."
    absent = [each for each in trial.mismatches if each.difference.aspect == "absent"]
    return replace(trial, mismatches=absent, notes=[*trial.notes, note], is_approximate=True)


def by_catalogue(entry: CourseFunction, trial: Trial) -> Trial:
    """The trial as the catalogue judges it, where the reference cannot run again with Python's choices."""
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
