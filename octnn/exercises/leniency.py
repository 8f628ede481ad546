"""What `grade` lets pass with a remark: a flaw that the course's own inputs and grader would never show."""

from octnn.compare.model import Trial
from octnn.exercises.course_rules import is_within_solver_tolerance
from octnn.exercises.tasks import Exercise

_APPROXIMATE = "Its values are right to six digits, and no further: is something in it approximated?"


def remarks_instead_of_failure(exercise: Exercise, trials: list[Trial]) -> list[str]:
    """A remark for each flaw, if all of them are harmless in the course. Else nothing."""
    remarks = []
    for step, trial in enumerate(trials):
        if trial.agrees:
            continue
        if _is_close(trial):
            remarks.append(_APPROXIMATE)
        elif exercise.corner and step == exercise.corner.case:
            remarks.append(exercise.corner.remark)
        else:
            return []
    return list(dict.fromkeys(remarks))


def _is_close(trial: Trial) -> bool:
    is_complete = not (trial.actual.failure or trial.actual.changed or trial.absent)
    return is_complete and bool(trial.mismatches) and is_within_solver_tolerance(trial)
