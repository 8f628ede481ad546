"""An optimiser magnifies rounding errors on its way, so where it stops may prove nothing either way."""

from octnn.compare.model import Result
from octnn.port.doubts import differing_trials, differs_before
from octnn.port.reach import files_named, names_in, names_reached
from octnn.port.rounding import OPTIMISERS
from octnn.port.sources import Sources
from octnn.syntax import nodes

_SAME_POINT = 1e-7  # finite differences scatter an end point by about this much
# Their later outputs tell of the way: fminunc's `info` and counts, and fmincg's cost at each step.
_OUTPUTS_OF_THE_END = {"fminunc": 2, "fmincg": 1}


def doubt(comparison: Result, sources: Sources, tree: nodes.File) -> str | None:
    """Why this comparison neither proves the port nor refutes it, if an optimiser is why."""
    differing = differing_trials(comparison)
    if comparison.verdict == "error" or not all(each.is_approximate or each.end_point for each in differing):
        return None
    if differs_before(OPTIMISERS, comparison, sources, tree):
        return None
    names = names_reached(sources, tree)
    cause = f"{' and '.join(sorted(names & OPTIMISERS)) or 'An optimiser'} magnifies rounding"
    sees_route = _sees_route(sources, names, tree)
    complaints = [trial.end_point for trial in differing if trial.end_point]
    if len(complaints) < len(differing) and not sees_route:
        return None
    if complaints:
        return f"{cause}, and the two sides stop at different points. {complaints[0]}."
    # `compare` accepts any point that is as good as Octave's, but a port must end at the same one.
    distance = max(trial.end_distance or 0 for trial in comparison.trials)
    if distance > _SAME_POINT:
        return (
            f"{cause}, and the port ends at another point, up to {distance:.2g} away, of a cost as low. "
            "Octave was made to go on from that point."
        )
    return f"{cause}, which may be why the two sides reach one point by other ways." if differing else None


def _sees_route(sources: Sources, names: set[str], root: nodes.File) -> bool:
    """Whether values may depend on more than the end point: on later outputs, or the calls on the way."""
    called = names & OPTIMISERS
    # fmincg.m has an `eval` of its own.
    if called and (
        names & {"global", "persistent", "nthargout"} or ("eval" in names and "fminunc" in called)
    ):
        return True
    return any(
        len(each.targets) > _OUTPUTS_OF_THE_END[name]
        or any(isinstance(target, nodes.CellIndex) for target in each.targets)
        for each in nodes.walk(root, *files_named(sources, names))
        if isinstance(each, nodes.MultiAssign)
        for name in called.intersection(names_in(each.value))
    )
