"""`compare`: the one way in which octnn decides whether two pieces of code agree."""

import re
from collections.abc import Iterable
from dataclasses import replace

from octnn.compare.convention_names import CONVENTIONS
from octnn.compare.diagnosis.numbers import findings_from_numbers
from octnn.compare.differences import relative_gap
from octnn.compare.judge import Judge
from octnn.compare.model import Case, Finding, Result, Side, Trial
from octnn.compare.python.calling import matrices_among
from octnn.compare.python.sandbox import SandboxEndedError
from octnn.compare.python.screen import Screen
from octnn.compare.python_side import PythonSide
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
    result.parameters, result.outputs = parameters, outputs
    if not (cases and outputs):
        result.error = "there are no inputs to compare on" if outputs else "it returns nothing to compare"
        return result
    try:
        if isinstance(candidate, PythonSide):
            matrices = matrices_among([case.arguments for case in cases], entry)
            result.calling = candidate.calling = replace(candidate.calling, entry=entry, matrices=matrices)
            candidate.start()
        standard = Standard(
            cases, reference.run(cases, len(outputs)), outputs, getattr(reference, "is_script", False)
        )
        standard.allowances = dict(getattr(reference, "allowances", {}))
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
    result.error = _why_undecided(trials)
    if result.error:
        return
    if not all(trial.agrees_where_present for trial in trials):
        if isinstance(candidate, PythonSide):
            trials = _explain_python(result, judge, candidate, allow, diagnose)
        else:
            result.findings = findings_from_numbers(result, judge.entry)
    _account_for_absent(result, trials, allow)
    agree = not result.findings and all(trial.agrees for trial in result.trials)
    result.verdict = "same" if agree else "different"
    result.notes += dict.fromkeys(note for trial in result.trials for note in trial.notes)
    if any(trial.expected.draws and not trial.actual.unshared_draws for trial in result.trials):
        result.notes += ["Python was given the random numbers that Octave drew."] * isinstance(
            candidate, PythonSide
        )
    if judge.standard.is_script:
        result.notes.append("Loop counters, handles, clock readings and optimiser settings are not compared.")


def _why_undecided(trials: list[Trial]) -> str | None:
    for trial in trials:
        if (failure := trial.actual.failure) and failure.kind != "raised":
            return str(failure)
        if trial.actual.unshared_draws and trial.mismatches:
            return f"the random draws cannot be the same on both sides: {trial.actual.unshared_draws}"
        variables = trial.expected.outputs[0] if len(trial.expected.outputs) == 1 else None
        if trial.absent and isinstance(variables, dict) and len(trial.absent) == len(variables):
            return "the two scripts leave no variable in common"
    return None


def _explain_python(
    result: Result, judge: Judge, candidate: PythonSide, allow: frozenset[str], diagnose: bool
) -> list[Trial]:
    """Find the way to call it that comes nearest, and what is still wrong. Returns that way's trials."""
    from octnn.compare.conventions import Way, best_way

    way = plain = Way(candidate.calling, candidate.source.text)
    called, plain_trials = candidate, result.trials
    raises = any(trial.actual.failure and not trial.expected.failure for trial in plain_trials)
    raises &= not candidate.calling.like  # The caller's own arguments are the ones that must work.
    if not judge.standard.is_script and any(trial.has_wrong_values for trial in plain_trials):
        try:
            way = best_way(
                candidate, _screen(judge, candidate, plain_trials), result.parameters, raises, allow
            )
        except SandboxEndedError:
            way = plain
    trials = plain_trials
    if way != plain:
        called = candidate.variant(way.text, way.calling)
        trials = judge.trials(called)
        called.close()
        unproven = way.conventions - allow - {"reordered-arguments"} and any(
            trial.has_wrong_values for trial in trials
        )
        if unproven or _why_undecided(trials):
            way, called, trials = plain, candidate, plain_trials
    refused = [way.finding(each) for each in sorted(way.conventions - allow)]
    result.calling = way.calling
    result.notes += way.notes(allow)
    is_right_that_way = all(trial.agrees_where_present for trial in trials)
    result.trials = plain_trials if refused and is_right_that_way else trials

    findings: list[Finding] = []
    if diagnose and not (is_right_that_way and not refused):
        from octnn.compare.diagnosis.explain import explain

        attempts = [(called, trials)] * (not is_right_that_way) + [(candidate, plain_trials)] * (way != plain)
        effort = 0.3 if is_right_that_way else 1  # A convention explains it already; a patch is a bonus.
        findings = explain(
            result, judge, [(side, _screen(judge, side, each)) for side, each in attempts], effort
        )
    if is_right_that_way:
        findings = [finding for finding in findings if finding.patch]
    elif not findings:
        findings = findings_from_numbers(result, judge.entry)
    result.findings = findings + refused
    return trials


def _screen(judge: Judge, candidate: PythonSide, trials: list[Trial]) -> Screen:
    runnable = [index for index, trial in enumerate(trials) if not trial.expected.failure]
    variables = judge.entry.outputs if judge.entry else ()
    optimises = judge.free_choices - {"svd", "eig"} or any(variable.tolerance for variable in variables)
    solves = getattr(judge.reference, "solver", None) or re.search(
        "optimize|integrate|fmin", candidate.source.text
    )
    apart = [
        relative_gap(each.expected, each.actual)
        for trial in trials
        for each in trial.mismatches
        if each.difference.aspect == "values"
    ]
    return Screen(
        judge.standard,
        sorted(runnable, key=lambda index: trials[index].agrees_where_present),
        tolerance=min(3e-3, max(apart, default=1) / 20) if optimises or solves else 1e-9,
        signs_are_free=bool(judge.free_choices & {"svd", "eig"})
        or any(variable.sign_free for variable in variables),
        seconds_a_case=max(trial.actual.seconds or trial.expected.seconds for trial in trials),
    )


def _account_for_absent(result: Result, trials: list[Trial], allow: frozenset[str]) -> None:
    absent = ", ".join(dict.fromkeys(name for trial in trials for name in trial.absent))
    if absent and "fewer-outputs" in allow:
        result.notes.append(f"Allowed: Python has no {absent}, so that was not compared.")
        for trial in result.trials:
            trial.mismatches = [each for each in trial.mismatches if each.difference.aspect != "absent"]
    elif absent:
        hint = " Where other functions give the rest, name them all, as in `FILE:cost,gradient`." * bool(
            result.parameters
        )
        message = f"Python has no {absent}.{hint} `--allow fewer-outputs` leaves that out."
        result.findings.append(Finding("missing-output", message, convention="fewer-outputs"))
