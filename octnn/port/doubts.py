"""Comparisons that neither prove a port nor refute it. Each function gives the reason, if it has one."""

from octnn.compare.differences import Mismatch, dense, is_caught_error, relative_gap
from octnn.compare.meanings import DECOMPOSITIONS
from octnn.compare.model import Result, Trial
from octnn.compare.rounding import could_be_rounding
from octnn.port.reach import files_named, names_in, names_reached, settled_before
from octnn.port.seeds import GENERATORS
from octnn.port.sources import Sources
from octnn.syntax import nodes

_SAME_DECOMPOSITION = 1e-10  # of a vector's length, and of each value
_LAST_BITS = 1e-12  # of the largest entry: what a sum of some thousand terms may lose


def of_draws(comparison: Result, sources: Sources, tree: nodes.File) -> str | None:
    """Where values decide whether a number is drawn, their last bit can shift all the later draws."""
    differing = differing_trials(comparison)
    if not differing or not all(
        each.actual.unshared_draws and not (each.actual.failure or each.expected.failure)
        for each in differing
    ):
        return None
    names = names_reached(sources, tree) | {comparison.name}
    causes = {name for name in names if any(map(_draws_by_values, files_named(sources, {name})))}
    first_doubtful = set(GENERATORS) if comparison.name in causes else causes
    if not causes or differs_before(first_doubtful, comparison, sources, tree):
        return None
    return (
        f"The two sides fell out of step in their random draws. In {' and '.join(sorted(causes))} a test "
        "decides when to draw, so rounding alone can do that."
    )


def _draws_by_values(tree: nodes.File) -> bool:
    """Whether it draws in a loop, and behind a test."""
    tested: list[nodes.Node] = [
        each for each in nodes.walk(tree) if isinstance(each, nodes.While | nodes.DoUntil)
    ]
    loops = (each for each in nodes.walk(tree) if isinstance(each, nodes.For))
    tested += [each for each in nodes.walk(*loops) if isinstance(each, nodes.If)]
    return any(not GENERATORS.keys().isdisjoint(names_in(each)) for each in tested)


def of_decompositions(comparison: Result, sources: Sources, tree: nodes.File) -> str | None:
    """`compare` accepts any right decomposition, but a port must give the same one, apart from signs."""
    differing = differing_trials(comparison)
    if not all(each.decomposition_distance is not None and _is_rounding(each) for each in differing):
        return None
    if differs_before(DECOMPOSITIONS, comparison, sources, tree):
        return None
    distance = max((each.decomposition_distance or 0 for each in comparison.trials), default=0)
    name = " or ".join(sorted(names_reached(sources, tree) & DECOMPOSITIONS))
    if distance > _SAME_DECOMPOSITION:
        return (
            f"The port's {name} is right to within rounding, but is not Octave's: rounding decides values "
            "near zero, and the vectors of equal or close values. Octave was made to go on from the port's."
        )
    return (
        f"What differs is computed from {name}, and by no more than rounding can do." if differing else None
    )


def _is_rounding(trial: Trial) -> bool:
    def is_slight(mismatch: Mismatch) -> bool:
        return could_be_rounding(mismatch, trial.case, trial.expected.outputs, amplified=_LAST_BITS)

    return not trial.actual.changed and all(map(is_slight, trial.mismatches))


def of_last_bits(comparison: Result, sources: Sources, tree: nodes.File) -> str | None:
    """Rounding error can be measured only where there is data to move, and the code may compute its own."""
    found = _only_mismatches(comparison)
    if not found or not all(
        each.difference.aspect == "values"
        and dense(each.expected).dtype.kind in "fc"
        and relative_gap(each.expected, each.actual) <= _LAST_BITS
        for each in found
    ):
        return None
    return f"Only small entries differ, by less than {_LAST_BITS:g} of the largest, which rounding can do."


def of_error_texts(comparison: Result, sources: Sources, tree: nodes.File) -> str | None:
    found = _only_mismatches(comparison)
    if not found or not all(
        is_caught_error(each.expected) and is_caught_error(each.actual) for each in found
    ):
        return None
    return f"Both sides catch an error, but in {found[0].output} {found[0].difference.summary}."


def differing_trials(comparison: Result) -> list[Trial]:
    return [trial for trial in comparison.trials if not trial.agrees]


def _only_mismatches(comparison: Result) -> list[Mismatch]:
    """None at all, if a trial differs in another way too."""
    differing = differing_trials(comparison)
    if any(trial.actual.changed or not trial.mismatches for trial in differing):
        return []
    return [each for trial in differing for each in trial.mismatches]


def differs_before(causes: set[str], comparison: Result, sources: Sources, tree: nodes.File) -> bool:
    return tree.is_script and not settled_before(causes, sources, tree).isdisjoint(comparison.differing)
