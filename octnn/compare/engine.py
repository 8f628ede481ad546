"""`compare`: the one way in which octnn decides whether two pieces of code agree."""

from collections.abc import Iterable
from dataclasses import replace

from octnn.compare.convention_names import CONVENTIONS
from octnn.compare.diagnosis.numbers import findings_from_numbers
from octnn.compare.inquiry import inquire
from octnn.compare.judge import Judge, why_undecided
from octnn.compare.model import Case, Finding, Result, Trial
from octnn.compare.python.calling import matrices_among
from octnn.compare.python_side import PythonSide
from octnn.compare.side import Side
from octnn.compare.standard import Standard
from octnn.course import CourseFunction
from octnn.errors import InputError


def compare(
    reference: Side,
    candidate: Side,
    cases: list[Case],
    *,
    entry: CourseFunction | None = None,
    outputs: tuple[str, ...] | None = None,
    allow: Iterable[str] = (),
    diagnose: bool = True,
) -> Result:
    """Run both sides on the cases. With `diagnose`, look for the edits that mend a Python candidate."""
    allowed = frozenset(allow)
    if unknown := allowed - CONVENTIONS.keys():
        raise InputError(f"{min(unknown)!r} is not a convention; there are {', '.join(CONVENTIONS)}")
    entry = entry or reference.entry
    outputs = outputs or reference.outputs or tuple(each.name for each in (entry.outputs if entry else ()))
    parameters = reference.parameters or tuple(each.name for each in (entry.parameters if entry else ()))
    result = Result(reference.name, "error", reference=reference.source, candidate=candidate.source)
    result.parameters, result.outputs, result.notes = parameters, outputs, list(reference.notes)
    result.is_script = reference.is_script
    if not (cases and outputs):
        result.error = "there are no inputs to compare on" if outputs else "it returns nothing to compare"
        return result
    candidate.records_draws = False
    try:
        if isinstance(candidate, PythonSide):
            matrices = matrices_among([case.arguments for case in cases], entry)
            result.calling = candidate.calling = replace(candidate.calling, entry=entry, matrices=matrices)
            candidate.start()
        standard = Standard(
            cases,
            reference.run(cases, len(outputs)),
            outputs,
            reference.is_script,
            reference.known_allowances(),
        )
        result.error = _why_no_standard(standard)
        if not result.error:
            _decide(result, Judge(reference, standard, entry), candidate, allowed, diagnose)
    finally:
        if isinstance(candidate, PythonSide):
            candidate.close()
    return result


def _why_no_standard(standard: Standard) -> str | None:
    failures = [outcome.failure for outcome in standard.expected if outcome.failure]
    fatal = [failure for failure in failures if failure.kind != "raised"]
    if fatal or len(failures) == len(standard.cases):
        return str([*fatal, *failures][0])
    return (
        "the Octave script leaves no variables"
        if standard.is_script and not standard.expected[0].outputs[0]
        else None
    )


def _decide(result: Result, judge: Judge, candidate: Side, allow: frozenset[str], diagnose: bool) -> None:
    result.trials = trials = judge.trials(candidate)
    result.error = why_undecided(trials)
    if result.error:
        return
    if not all(trial.agrees_where_present for trial in trials):
        if isinstance(candidate, PythonSide):
            trials = inquire(result, judge, candidate, allow, diagnose)
        else:
            result.findings = findings_from_numbers(result, judge.entry)
    _account_for_absent(result, trials, allow)
    agree = not result.findings and all(trial.agrees for trial in result.trials)
    result.verdict = "same" if agree else "different"
    result.notes += dict.fromkeys(note for trial in result.trials for note in trial.notes)
    shared_draws = any(trial.expected.draws and not trial.actual.unshared_draws for trial in result.trials)
    if shared_draws and isinstance(candidate, PythonSide):
        result.notes.append("Python was given the random numbers that Octave drew.")
    elif agree and any(trial.actual.unshared_draws for trial in result.trials):
        result.notes.append(
            "Octave draws random numbers that Python does not; on these inputs they change nothing."
        )
    if judge.standard.is_script:
        if not trials[0].actual.failure and (pairs := judge.standard.paired_by_value(trials[0].actual)):
            result.notes.append(
                f"Paired by value, as their names differ: {', '.join(map(' = '.join, pairs.items()))}."
            )
        result.notes.append("Loop counters, handles, clock readings and optimiser settings are not compared.")


def _account_for_absent(result: Result, trials: list[Trial], allow: frozenset[str]) -> None:
    absent = ", ".join(dict.fromkeys(name for trial in trials for name in trial.absent))
    if absent and "fewer-outputs" in allow:
        result.notes.append(f"Allowed: Python has no {absent}, so that was not compared.")
        for trial in result.trials:
            trial.mismatches = [each for each in trial.mismatches if each.difference.aspect != "absent"]
    elif absent:
        hint = (
            " If other functions give it, name them all, as in `FILE:cost,gradient`."
            if result.parameters
            else ""
        )
        message = f"Python has no {absent}.{hint} `--allow fewer-outputs` leaves that out."
        result.findings.append(Finding("missing-output", message, convention="fewer-outputs"))
