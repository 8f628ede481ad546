"""Telling an untouched template from a wrong answer."""

import re
from typing import Any

import numpy as np

from octnn.compare.differences import dense, difference, is_numeric
from octnn.compare.model import Trial
from octnn.course import name_key
from octnn.exercises.causes import is_unset
from octnn.exercises.tasks import Exercise

_OPENING = re.compile(r"^[ \t]*[%#].*YOUR CODE HERE.*\n", re.MULTILINE | re.IGNORECASE)
# Comments and at most an empty list, up to the closing rule, or to a return of bare names.
_GAP = re.compile(
    r"(?:[ \t]*(?:\w+ = \[\][ \t]*)?(?:[%#].*)?\n)*?[ \t]*(?:[%#]+[ \t]*={5,}|return [\w, ]+) *$",
    re.MULTILINE,
)
_PYTHON_FUNCTION = re.compile(r"^def +(\w+).*\n(?:(?:[ \t)].*|#.*)?\n)*", re.MULTILINE)


def is_untouched(exercise: Exercise, text: str, trials: list[Trial]) -> bool:
    """Nothing stands where the template asks for code, and nothing written elsewhere shows in the results."""
    functions = {name_key(found[1]): found[0] for found in _PYTHON_FUNCTION.finditer(text)}
    text = functions.get(name_key(exercise.function.name), text)
    openings = list(_OPENING.finditer(text))
    trials = [trial for trial in trials if not trial.actual.failure]
    return (
        bool(openings and trials)
        and all(_GAP.match(text, opening.end()) for opening in openings)
        and all(_returns_placeholders(exercise, trial) for trial in trials)
    )


def _returns_placeholders(exercise: Exercise, trial: Trial) -> bool:
    wrong = {mismatch.output for mismatch in trial.mismatches}
    outputs = zip(exercise.function.outputs, trial.actual.outputs, strict=False)
    return all(
        variable.name not in wrong or _is_placeholder(value, [*trial.case.arguments, *exercise.placeholders])
        for variable, value in outputs
    )


def _is_placeholder(value: Any, given: list[Any]) -> bool:
    """Unset, or an argument handed back, or the level history of a descent that never moves."""
    if is_unset(value) or not is_numeric(value):
        return is_unset(value)
    entries = dense(value).ravel()
    is_level = entries.size > 1 and np.all(entries == entries[0])
    return bool(is_level or any(difference(each, value) is None for each in given))
