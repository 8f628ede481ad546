"""A failure as text: a small input, and the expected values beside the learner's."""

from itertools import zip_longest
from typing import Any

import numpy as np

from octnn.compare.describe import excerpt, number
from octnn.compare.model import Result
from octnn.course import CourseFunction

_MOST_ENTRIES = 12
_MOST_OUTPUTS = 2
_MOST_LINES, _MOST_CHARACTERS = 15, 100


def small_example(function: CourseFunction, result: Result) -> str:
    """The first case that fails, as the cases grow in size."""
    trial = next((trial for trial in result.trials if not trial.agrees), None)
    if trial is None or result.error:
        return ""
    inputs = zip(result.parameters, trial.case.arguments, strict=True)
    sections = [columns([[name, "=", _compact(value)] for name, value in inputs], " ")]
    if lines := trial.actual.printed.strip().splitlines():
        shown = [line[:_MOST_CHARACTERS] for line in lines[:_MOST_LINES]] + ["..."] * (
            len(lines) > _MOST_LINES
        )
        sections.append(columns([["It printed:", "\n".join(shown)]], " "))
    wrong = [each for each in trial.mismatches if each.output in result.outputs]
    if function.properties:
        outputs = zip(result.outputs, trial.actual.outputs, strict=False)
        sections.append(columns([[f"your {name}", "=", _compact(value)] for name, value in outputs], " "))
    elif wrong:
        rows = [
            [
                each.output,
                *(excerpt(side, each.difference.wrong) for side in _alike(each.expected, each.actual)),
            ]
            for each in wrong[:_MOST_OUTPUTS]
        ]
        sections.append(columns([["", "expected", "yours"], *rows], "    "))
        ever_wrong = {each.output for other in result.trials for each in other.mismatches}
        if right := [
            name for name in result.outputs if name not in ever_wrong and "outputs" not in ever_wrong
        ]:
            sections.append(f"Right so far: {', '.join(right)}.")
    return "\n\n".join(filter(None, sections))


def _alike(expected: Any, actual: Any) -> list[Any]:
    """A row and a column are one vector, so both are shown as columns."""
    return [side.T if np.ndim(side) == 2 and side.shape[0] == 1 else side for side in (expected, actual)]


def _compact(value: Any) -> str:
    if np.ndim(value) != 2 or 1 not in value.shape or value.dtype.kind not in "biuf":
        return excerpt(value)
    entries = " ".join(number(entry, 5) for entry in value.flat[:_MOST_ENTRIES])
    return f"[{entries}]" if value.size <= _MOST_ENTRIES else f"[{entries} ...], {value.size} entries"


def columns(rows: list[list[str]], gap: str) -> str:
    """A table whose cells may have several lines."""
    lines = [line for row in rows for line in zip_longest(*(cell.split("\n") for cell in row), fillvalue="")]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(gap.join(map(str.ljust, line, widths)).rstrip() for line in lines)
