"""What code does beside giving values, and what a comparison of its values therefore leaves open."""

import math
import re
from itertools import zip_longest

from octnn.compare.model import Trial

WRITERS = {"save", "csvwrite", "dlmwrite", "fputs", "imwrite", "saveas", "print"}
# With these, two right runs need not print the same.
UNSTEADY = {"fmincg", "toc", "clock", "cputime", "time", "pwd", "input", "stderr", "warning", "svd", "eig"}
SURELY_WHOLE = 3000  # each side keeps only the start of what it prints
_LAYOUT_TITLE = re.compile(r"^Permutation Matrix$", re.MULTILINE)
_WORD = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?|\S")


def prints_steadily(names: set[str], trial: Trial) -> bool:
    """Whether two right runs print the same. A trial that allowed for an optimiser holds a rerun's text."""
    is_warned = any("warning: " in side.printed for side in (trial.expected, trial.actual))
    return names.isdisjoint(UNSTEADY) and not (is_warned or trial.is_approximate)


def not_compared(names: set[str], trials: list[Trial]) -> list[str]:
    """A note on the effects that the proof does not see."""
    prints = names & {"fprintf", "printf", "disp", "display"} or any(trial.actual.printed for trial in trials)
    effects = {
        "what it prints": prints and not all(prints_steadily(names, trial) for trial in trials),
        "the files that it writes": names & WRITERS or {"fopen", "w"} <= names or {"fopen", "a"} <= names,
        "the globals that it leaves": "global" in names,
    }
    unseen = [effect for effect, happens in effects.items() if happens]
    return [f"Not compared: {', '.join(unseen)}."] if unseen else []


def printed_difference(trial: Trial) -> str | None:
    """The first line that the two sides print differently, beyond spacing and rounding."""
    texts = [_LAYOUT_TITLE.sub("", side.printed) for side in (trial.expected, trial.actual)]
    if trial.expected.failure:
        return None
    sides = [
        [(word, line.strip()) for line in text[:SURELY_WHOLE].splitlines() for word in _WORD.findall(line)]
        for text in texts
    ]
    shorter = trial.expected if len(sides[0]) <= len(sides[1]) else trial.actual
    if len(shorter.printed) > SURELY_WHOLE:
        sides = [each[: max(min(map(len, sides)) - 1, 0)] for each in sides]
    for (expected, line), (actual, other) in zip_longest(*sides, fillvalue=("", "")):
        if not _is_same_word(expected, actual):
            return f"Octave prints {line!r} where the port prints {other!r}"
    return None


def _is_same_word(expected: str, actual: str) -> bool:
    try:
        return math.isclose(float(expected), float(actual), rel_tol=1e-4, abs_tol=1e-7)
    except ValueError:
        return expected == actual
