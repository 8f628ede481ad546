"""Why a check failed, in the learner's terms, and without the solution."""

import re
from itertools import chain, combinations
from typing import Any

from octnn.compare.convention_names import CONVENTIONS
from octnn.compare.describe import count
from octnn.compare.diagnosis.numbers import findings_from_numbers
from octnn.compare.differences import dense, is_numeric
from octnn.compare.judge import Judge
from octnn.compare.model import Failure, Result, Trial
from octnn.compare.standard import Standard
from octnn.exercises.reference import Reference
from octnn.exercises.tasks import Exercise
from octnn.files.source import read_source

_MOST_QUOTED = 95
_SIZES = "Write each size beside its variable, and see which is turned the wrong way."
# Each pattern is looked for in an error's text, and the first that is found gives the advice.
_ABOUT_ERRORS = {
    r"matmul|not aligned|operator \*:": f"A matrix product needs its inner sizes to match. {_SIZES}",
    r"broadcast.*\(\d+,\d+\) \(\d+,\)|broadcast.*\(\d+,\) \(\d+,\d+\)": (
        "NumPy lines a 1-D array up with a matrix's last axis, so its length must be the number of columns."
    ),
    r"broadcast": "`*` and `+` work entry by entry, on matching shapes. A matrix product is `@`.",
    r"operator /:|square matrix": "Without a dot, `/` and `^` are matrix operations. Is a dot missing?",
    r"(horizontal|vertical) dimensions": "In brackets, a comma joins across, and a semicolon downwards.",
    r"nonconformant|concatenation axis|number of dimensions": f"Two sizes don't fit. {_SIZES}",
    r"reshape": "The piece has more or fewer entries than the shape. Check both of its ends.",
    r"index \(.*0.*\): out of bound; value 0|index \((_,)?0(,_)?\)": "Octave counts from 1.",
    r"out of bound": "An index runs past the end. Check where counting starts, and where sizes come from.",
    r"slice indices|cannot be interpreted as an integer|as indices must be|valid indices": (
        "An index or a size must be an int, and `/` always gives a float."
    ),
    r"only integer scalar arrays": "An array stands where one number belongs. Should several be in a list?",
    r"values to unpack": "Count the names before the `=`, and the values that the other side gives.",
    r"NameError|' undefined": "Check the name's spelling, and that it has a value before this line.",
    r"bitwise_xor|for \^": "A power is `**` in Python.",
    r"NoneType": "Something is still None: a result never set, or a helper not yet written.",
    r"to Python scalars|truth value of an array": "This takes one number, and was given a whole array.",
    r"belongs to the \w+ package": "That function is in an Octave package that is not loaded here.",
    r"called with too many|positional argument": "Keep the function's parameters and outputs as they were.",
}
_ABOUT_FINDINGS = {
    "bias-regularised": "Is the bias regularised?",
    "first-entry": "Should the first be treated like the rest?",
    "constant-factor": "Hold each factor, and each bracket, against the formula.",
    "std-normalisation": "Should it divide by m, or by m - 1?",
    "permutation": "Matrices are unrolled and refilled column by column.",
    "type": "It must be one array of numbers, with no lists or cells inside.",
    "nan": "Look for 0/0, or for 0 times log(0).",
}


def likely_causes(exercise: Exercise, result: Result, helpers: dict[str, Any] | None = None) -> list[str]:
    wrong = [trial for trial in result.trials if not trial.agrees]
    if result.error:
        failure = next(filter(None, (trial.actual.failure for trial in wrong)), None)
        return [result.error + (_about_stop(failure) if failure else "")]
    conventions = [finding.convention for finding in result.findings]
    habits = [
        f"It would be right if {CONVENTIONS[name][1]}, but here that is not so."
        for name in conventions
        if name and all(conventions) and "fewer-outputs" not in conventions and not exercise.planted
    ]
    if failure := next((trial.actual.failure for trial in wrong if trial.actual.failure), None):
        return [_about_failure(failure), *habits]
    given, wanted = len(wrong[0].actual.outputs), result.outputs
    if given != len(wanted):
        returned = count(given, "value") if given else "None: is the result assigned, and returned?"
        return [f"It should return {', '.join(wanted)}, but it returns {returned}{'.' * bool(given)}"]
    changed = dict.fromkeys(result.parameters[index] for trial in wrong for index in trial.actual.changed)
    causes = [f"It changes its caller's {name}. An argument must be left as it was." for name in changed]
    names = [name for name in wanted if any(name in _wrong_outputs(trial) for trial in wrong)]
    unset = [
        name
        for name in names
        if all(is_unset(trial.actual.outputs[wanted.index(name)]) for trial in result.trials)
    ]
    if unset:
        causes.append(
            f"{', '.join(unset)} {'are' if unset[1:] else 'is'} still empty or zero: is the result assigned?"
        )
    names = [name for name in names if name not in unset]
    if exercise.function.properties:
        complaints = [each.difference.summary for each in wrong[0].mismatches if names]
        return causes + [f"{complaint}{'.' * (complaint[-1] != '?')}" for complaint in complaints]
    known = _known_mistakes(exercise, result, names, helpers)
    causes += dict.fromkeys(chain.from_iterable(known.values()))
    if habits and not known:
        return causes + habits
    failed = [step for step, trial in enumerate(result.trials) if not trial.agrees]
    if exercise.corner and failed == [exercise.corner.case] and not known:
        return [*causes, exercise.corner.remark]
    unexplained = [name for name in names if name not in known]
    for finding in findings_from_numbers(result, exercise.function):
        # Later outputs mostly follow from the first wrong one.
        if unexplained and re.match(rf"{unexplained[0]}\b", finding.message):
            advice = "" if exercise.planted else _ABOUT_FINDINGS.get(finding.kind, "")
            causes.append(f"{finding.message} {advice}".rstrip())
    return causes or [finding.message for finding in result.findings]


def is_unset(value: Any) -> bool:
    """None, empty, or all zeros: what starters and templates return."""
    return not dense(value).any() if is_numeric(value) else getattr(value, "description", "") == "None"


def _about_failure(failure: Failure) -> str:
    advice = (text for pattern, text in _ABOUT_ERRORS.items() if re.search(pattern, failure.message))
    first_paragraph = str(failure).partition("\n\n")[0]
    return f"It stops with an error: {first_paragraph}{_quoted_line(failure)}\n{next(advice, '')}".rstrip()


def _about_stop(failure: Failure) -> str:
    if failure.kind == "timeout":
        return "\nIs there a loop that never ends? If the code is just slow, raise --timeout."
    return _quoted_line(failure)


def _quoted_line(failure: Failure) -> str:
    """The line of code that failed, unless the message has it."""
    file, line = failure.file, failure.line
    if not (file and line and file.suffix != ".ipynb" and file.is_file()):
        return ""
    code = "".join(read_source(file).split("\n")[line - 1 : line]).strip()
    if code in failure.message:
        return ""
    return f"\n    {code[:_MOST_QUOTED]}{'...' * (len(code) > _MOST_QUOTED)}"


def _wrong_outputs(trial: Trial) -> set[str]:
    return {mismatch.output for mismatch in trial.mismatches}


def _known_mistakes(
    exercise: Exercise, result: Result, outputs: list[str], helpers: dict[str, Any] | None
) -> dict[str, list[str]]:
    """For each of the outputs, the one or two typical mistakes that give the learner's very values."""
    cases = [trial.case for trial in result.trials]
    pairs = [pair for pair in combinations(exercise.mistakes, 2) if pair[0].old != pair[1].old]
    known: dict[str, list[str]] = {}
    for mistakes in [*zip(exercise.mistakes), *pairs]:
        if len(known) == len(outputs):
            break
        variant = Reference(exercise, mistakes, helpers)
        outcomes = variant.run(cases, len(result.outputs))
        if any(outcome.failure for outcome in outcomes):
            continue
        standard = Standard(cases, outcomes, result.outputs, allowances=variant.known_allowances())
        judge = Judge(variant, standard, exercise.function)
        trials = [judge.trial(index, trial.actual) for index, trial in enumerate(result.trials)]
        for name in outputs:
            if not any(name in _wrong_outputs(trial) for trial in trials):
                known.setdefault(name, [mistake.message for mistake in mistakes])
    return {name: known[name] for name in outputs if name in known}
