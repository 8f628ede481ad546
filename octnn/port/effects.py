"""What code does beside giving values, and what a comparison of its values therefore leaves open."""

import math
import re
from collections.abc import Iterable
from itertools import dropwhile, zip_longest

from octnn.compare.model import Trial
from octnn.port import flow
from octnn.port.sources import Sources
from octnn.syntax import nodes

OPTIMISERS = {"fminunc", "fmincg"}
WRITERS = {"save", "csvwrite", "dlmwrite", "fputs", "saveas", "print"}
# With these, two right runs need not print the same.
UNSTEADY = {"fmincg", "toc", "clock", "cputime", "time", "pwd", "input", "stderr", "warning", "svd", "eig"}
SURELY_WHOLE = 3000  # each side keeps only the start of what it prints
# Not the code's warnings: one is on the copies that record calls, one from an Octave built without qrupdate.
_NOTICES = re.compile(
    r"warning: (function name .*__octnn_original_|In this version of Octave, QR).*\n"
    r"(warning: called from\n(    .* at line \d+.*\n)*(    .*\Z)?)?"
)
_LAYOUT_TITLE = re.compile(r"^(Diagonal|Permutation) Matrix$", re.MULTILINE)
_WORD = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?|\S")


def names_reached(sources: Sources, *roots: nodes.Node) -> set[str]:
    """The names in these trees and in the files that they call; "global" too, if any is declared."""
    found: set[str] = set()
    pending = list(roots)
    for root in pending:
        new = set(_names(root)) - found
        found |= new
        pending += [tree for name in new & sources.keys() if isinstance(tree := sources[name], nodes.File)]
    return found


def _names(root: nodes.Node) -> Iterable[str]:
    for node in nodes.walk(root):
        match node:
            case nodes.Name(name) | nodes.Handle(name) | nodes.String(name) | nodes.Declaration(name):
                yield name


def settled_before_optimising(sources: Sources, script: nodes.File) -> set[str]:
    """The variables that no optimiser's end point can have a part in."""
    if any(isinstance(each, nodes.Function | nodes.Declaration) for each in nodes.walk(script)):
        return set()
    rest = list(dropwhile(lambda each: OPTIMISERS.isdisjoint(names_reached(sources, each)), script.body))
    inlines = any(
        name in sources and getattr(sources[name], "is_script", False) for name in flow.names(*rest)
    )
    hides_assignments = inlines or names_reached(sources, *rest) & {"eval", "load"}
    return set() if hides_assignments else flow.assigned(script) - flow.assigned(*rest)


def sees_fminuncs_route(sources: Sources, names: set[str], root: nodes.File) -> bool:
    """Whether values may depend on more than x and fval: on `info`, the counts, or the calls on the way."""
    if names & {"global", "persistent", "nthargout", "eval"}:
        return True
    called = [tree for name in names & sources.keys() if isinstance(tree := sources[name], nodes.File)]
    return any(
        len(each.targets) > 2 or any(isinstance(target, nodes.CellIndex) for target in each.targets)
        for each in nodes.walk(root, *called)
        if isinstance(each, nodes.MultiAssign) and "fminunc" in _names(each.value)
    )


def prints_steadily(names: set[str], trial: Trial) -> bool:
    """Whether two right runs print the same. A trial that allowed for an optimiser holds a rerun's text."""
    is_warned = any("warning: " in text for text in _printed(trial))
    return names.isdisjoint(UNSTEADY) and not (is_warned or trial.is_approximate)


def _printed(trial: Trial) -> tuple[str, str]:
    return _NOTICES.sub("", trial.expected.printed), trial.actual.printed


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
    texts = [_LAYOUT_TITLE.sub("", text) for text in _printed(trial)]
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
