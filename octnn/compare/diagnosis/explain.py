"""The diagnosis of a Python port: trace both sides, try edits, prove one, or else say what was seen."""

import ast
import contextlib
import difflib
import re
from dataclasses import replace
from typing import Any

import numpy as np

from octnn.compare.diagnosis.numbers import findings_from_numbers
from octnn.compare.diagnosis.observe import RETURNED, Observation, observe
from octnn.compare.diagnosis.search import Brief, Patch, search
from octnn.compare.diagnosis.traces import first_divergence, mark_of, marks_of
from octnn.compare.judge import Judge
from octnn.compare.model import Assignment, Divergence, Finding, Result, Trial
from octnn.compare.python.calling import is_whole
from octnn.compare.python.sandbox import SandboxEndedError
from octnn.compare.python.screen import Screen, is_distinctive
from octnn.compare.python_side import PythonSide
from octnn.compare.rounding import with_floats

# The processor time for edits: a base, and more for slow functions up to a limit.
_SECONDS, _RUNS, _MOST_SECONDS = 4.0, 400, 20.0


def explain(
    result: Result, judge: Judge, attempts: list[tuple[PythonSide, Screen]], effort: float
) -> list[Finding]:
    """The findings for the first way of calling it in which a patch is proven; else for the first way."""
    unproven: list[Finding] = []
    for number, (candidate, screen) in enumerate(attempts):
        if not screen.order or (candidate.source.text and not _parses(candidate.source.text)):
            continue
        candidate.bench.progress(f"Looking for the cause in {candidate.source.path.name}")
        with contextlib.suppress(SandboxEndedError), contextlib.closing(candidate):
            octave = _octave_trace(judge, screen)
            seen = _observe(candidate, candidate.source.text, screen, expressions=True)
            divergence = _divergence(octave, seen, None, screen)
            variations = _variations(judge, screen)
            if number == 0:
                shown = replace(result, trials=result.trials + _one_more_trial(candidate, variations))
                result.divergence, unproven = divergence, _unproven(shown, judge, seen, divergence)
            failure = seen.outcome and seen.outcome.failure
            line = (
                divergence.actual.line
                if divergence
                else seen.changes_argument_at or (failure and failure.line) or 1
            )
            seconds = min(
                effort / (number + 1) * (_SECONDS + _RUNS * screen.seconds_a_case),
                _MOST_SECONDS,
                candidate.bench.timeout / 2,
            )
            octave_text = judge.reference.source.text
            brief = Brief(
                screen,
                candidate.calling,
                octave_text,
                marks_of(octave),
                variations,
                line,
                seconds,
            )
            for patch in candidate.ask(search, brief, extra_seconds=seconds):
                if findings := _proven(result, judge, candidate, patch):
                    mended = _observe(candidate, patch.text, screen, expressions=False)
                    result.divergence = _divergence(octave, seen, mended, screen) or divergence
                    return [_cause_of_nan(each, unproven) for each in findings]
    return unproven


def _cause_of_nan(finding: Finding, unproven: list[Finding]) -> Finding:
    """An edit of no particular kind that mends a NaN from log(0) is named for what it mends."""
    seen = next((each for each in unproven if each.kind == "log-of-zero"), None)
    if seen and finding.kind in ("comparison", "constant", "function", "operator", "wrong-variable"):
        return replace(finding, kind=seen.kind, message=f"{seen.message} {finding.message}")
    return finding


def _observe(candidate: PythonSide, text: str, screen: Screen, expressions: bool) -> Observation:
    return candidate.ask(observe, text, screen, candidate.calling, expressions)


def _parses(text: str) -> bool:
    try:
        return bool(ast.parse(text).body)
    except SyntaxError:
        return False


def _octave_trace(judge: Judge, screen: Screen) -> list[Assignment]:
    """What Octave's lines assign, and the outputs at the lines that set them last."""
    standard, index = judge.standard, screen.order[0]
    assignments = judge.reference.trace(standard.cases[index], len(standard.outputs))
    last_lines = {each.name: each.line for each in assignments}
    return assignments + [
        Assignment(last_lines.get(name, 1), name, value)
        for name, value in standard.named(standard.expected[index]).items()
    ]


def _divergence(
    octave: list[Assignment], seen: Observation, mended: Observation | None, screen: Screen
) -> Divergence | None:
    if found := first_divergence(octave, seen.assignments, mended.assignments if mended else None):
        return found
    returned = [each for each in seen.assignments if each.name == RETURNED]
    if not (returned and seen.outcome and seen.outcome.outputs):
        return None
    finals = {each.name: each for each in octave}
    for name, value in zip(screen.standard.outputs, seen.outcome.outputs, strict=False):
        if name in finals and mark_of(value) != mark_of(finals[name].value):
            made = (each for each in seen.assignments if mark_of(each.value) == mark_of(value))
            return Divergence(finals[name], next(made, returned[-1]._replace(value=value)))
    return None


def _variations(judge: Judge, screen: Screen) -> Screen | None:
    """Inputs near the differing one, with their outcomes: fractions moved, labels shuffled, counts raised."""
    case, rng = screen.standard.cases[screen.order[0]], np.random.default_rng(0)
    if not case.arguments or judge.reference.is_recorded or screen.seconds_a_case > 1:
        return None

    def shuffle(value: Any) -> Any:
        if is_whole(value):
            return rng.permutation(value.ravel()).reshape(value.shape) if value.size > 1 else value
        return (value * rng.uniform(0.7, 1, value.shape)).astype(value.dtype)

    def redraw(value: Any) -> Any:
        if not is_whole(value) or value.size == 0:
            return shuffle(value)
        return np.round(rng.uniform(value.min(), value.max(), value.shape)) if value.size > 1 else value + 1

    changes = [shuffle, redraw] * (1 if is_distinctive(screen) else 4)
    cases = [replace(case, arguments=with_floats(case.arguments, change)) for change in changes]
    outcomes = judge.reference.run(cases, len(screen.standard.outputs))
    order = [index for index, outcome in enumerate(outcomes) if not outcome.failure]
    if any(screen.standard.unsteady.values()):
        return None
    standard = replace(screen.standard, cases=cases, expected=outcomes, allowances={}, unsteady={})
    return replace(screen, standard=standard, order=order) if order else None


def _one_more_trial(candidate: PythonSide, variations: Screen | None) -> list[Trial]:
    """A wrong number is some multiple of the right one; a second case shows whether that is constant."""
    if variations is None or 0 not in variations.order:
        return []
    standard = variations.standard
    [actual] = candidate.run(standard.cases[:1], len(standard.outputs), [standard.expected[0].cues])
    trial = standard.trial(0, actual)
    return [] if actual.failure else [trial]


def _proven(result: Result, judge: Judge, candidate: PythonSide, patch: Patch) -> list[Finding]:
    """The patch's findings, if a new process with the patched text agrees on every case."""
    original, text = candidate.source.text, _with_numpy(patch.text)
    with contextlib.closing(candidate.variant(text)) as mended:
        if result.candidate is None or original != result.candidate.text:
            return []
        if not all(trial.agrees_where_present for trial in judge.trials(mended)):
            return []
    result.mended = text
    name = candidate.source.path.name
    old, new = [[f"{line}\n" for line in each.removesuffix("\n").split("\n")] for each in (original, text)]
    diff = "".join(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}"))
    named = {
        (_original_line(original, step.before, step.edit.line), step.edit.kind): step.edit.why
        for step in patch.steps
    }
    return [
        Finding(kind, why, line, diff)
        for (line, kind), why in sorted(named.items(), key=lambda row: row[0][0])
    ]


def _original_line(original: str, edited: str, line: int) -> int:
    matcher = difflib.SequenceMatcher(None, original.split("\n"), edited.split("\n"), autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        if new_start < line <= new_end:
            return min(start + line - new_start, max(end, start + 1))
    return line


def _with_numpy(text: str) -> str:
    """The text, with the import that an edit needs if it has none."""
    tree = ast.parse(text)
    names = {node.asname or node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    if "np" in names or not any(isinstance(node, ast.Name) and node.id == "np" for node in ast.walk(tree)):
        return text
    first = next(
        each
        for each in tree.body
        if getattr(each, "module", None) != "__future__"
        and not isinstance(getattr(each, "value", None), ast.Constant)
    )
    line = min(each.lineno for each in [first, *getattr(first, "decorator_list", [])])
    gap = "\n" if isinstance(first, ast.Import | ast.ImportFrom) else "\n\n\n"
    return re.sub(rf"\A(?:.*\n){{{line - 1}}}", lambda head: f"{head[0]}import numpy as np{gap}", text)


def _unproven(
    result: Result, judge: Judge, seen: Observation, divergence: Divergence | None
) -> list[Finding]:
    """What the run and the numbers show. A symptom counts only if the difference follows from it."""
    line = divergence.actual.line if divergence else None
    findings = findings_from_numbers(result, judge.entry)
    if any(trial.end_point for trial in result.trials):
        causes = [each for each in seen.symptoms if each.kind == "optimiser-stopped"]
    elif any(finding.kind == "nan" for finding in findings):
        causes = [each for each in seen.symptoms if each.kind == "log-of-zero"]
    else:
        causes = [
            each
            for each in seen.symptoms
            if each.line == line and each.kind not in ("log-of-zero", "optimiser-stopped")
        ]
    placed = [
        replace(
            finding,
            line=finding.line or (seen.changes_argument_at if finding.kind == "argument-mutated" else line),
        )
        for finding in findings
    ]
    if not causes:
        return placed
    vague = [finding for finding in placed if finding.kind in ("unexplained", "nan", "shape")]
    message = " ".join([causes[0].message, *(finding.message for finding in vague[:1])])
    return [
        Finding(causes[0].kind, message, causes[0].line),
        *(each for each in placed if each not in vague[:1]),
    ]
