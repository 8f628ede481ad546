"""From a comparison to a port's verdict."""

import re

import numpy as np

from octnn.bridge.drawing import HANDLE
from octnn.bridge.opaque import Opaque
from octnn.compare.describe import count
from octnn.compare.differences import Mismatch
from octnn.compare.model import Result
from octnn.port import effects
from octnn.port.report import Ported
from octnn.port.sources import Sources
from octnn.syntax import nodes

_END_POINT_DISTANCE = re.compile(r"The optimisers end up to (\S+) apart")
_SAME_POINT = 1e-7  # finite differences scatter an end point by about this much


def _variable(mismatch: Mismatch) -> str:
    return re.split(r"[.{]", mismatch.output)[0]


def _set_aside(comparison: Result, script: nodes.File | None) -> int:
    """Drop what proves nothing either way, and count the outputs or variables that were compared.

    Handles have no value that the languages share, and a script's globals are no variables of its port.
    """
    declarations = (
        each for each in nodes.walk(*(script.body if script else [])) if isinstance(each, nodes.Declaration)
    )
    declared = {variable.name for each in declarations for variable in each.variables}
    aside: dict[str, str] = {}
    for trial in comparison.trials:
        dropped = {
            each.output: _variable(each)
            for each in trial.mismatches
            if _holds_handle(each.expected) or (each.output in declared and each.output in trial.absent)
        }
        aside |= dropped
        trial.mismatches = [each for each in trial.mismatches if each.output not in dropped]
    left = comparison.trials[0].expected.outputs if script and comparison.trials else []
    compared = len(set(left[0] if left else comparison.outputs) - set(aside.values()))
    agrees_otherwise = aside and all(trial.agrees for trial in comparison.trials)
    if agrees_otherwise and not compared:
        comparison.verdict, comparison.findings = "error", []
        comparison.error = "it gives only handles or globals, which cannot be compared"
    elif agrees_otherwise:
        comparison.verdict, comparison.findings = "same", []
        comparison.notes.append(f"Not compared, as handles or globals: {', '.join(sorted(aside))}.")
    return compared


def _holds_handle(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_handle, value.values()))
    if isinstance(value, np.ndarray) and value.dtype.hasobject:
        parts = [value[name] for name in value.dtype.names] if value.dtype.names else value.flat
        return any(map(_holds_handle, parts))
    return isinstance(value, Opaque) or (isinstance(value, float) and value == HANDLE)


def _differs_before_optimising(result: Ported, comparison: Result, sources: Sources) -> bool:
    if not result.is_script:
        return False
    variables = {_variable(each) for trial in comparison.trials for each in trial.mismatches}
    return not variables.isdisjoint(effects.settled_before_optimising(sources, sources.tree(result.name)))


def _optimisers_doubt(comparison: Result, names: set[str], sees_route: bool) -> str | None:
    """An optimiser magnifies rounding errors on its way, so where it stops proves nothing either way."""
    differing = [trial for trial in comparison.trials if not trial.agrees]
    if differing and all(trial.end_point for trial in differing):
        return f"the optimisers stop at different points. {differing[0].end_point}"
    if "fminunc" not in names or comparison.verdict == "error":
        return None
    # `compare` accepts any point that is as good as Octave's, but a port must end at the same one.
    distances = map(float, _END_POINT_DISTANCE.findall(" ".join(comparison.notes)))
    if not differing and not all(distance <= _SAME_POINT for distance in distances):
        return "fminunc ends at another point, of a cost as low; from there on the values agree"
    # And it allows for rounding in x and fval alone.
    if differing and sees_route and all(trial.is_approximate or trial.end_point for trial in differing):
        outputs = dict.fromkeys(each.output for trial in differing for each in trial.mismatches)
        return f"rounding on fminunc's way may be why these differ: {', '.join(outputs)}"
    return None


def _judge_effects(result: Ported, comparison: Result, names: set[str]) -> None:
    """The values agree. Octave's versions display them differently, so other text only leaves doubt."""
    result.notes += effects.not_compared(names, comparison.trials)
    steady = [trial for trial in comparison.trials if effects.prints_steadily(names, trial)]
    if difference := next(filter(None, map(effects.printed_difference, steady)), None):
        result.verdict, result.reason = "unverified", f"the values agree, but {difference}"


def enter(result: Ported, comparison: Result, sources: Sources) -> None:
    tree = sources.tree(result.name)
    compared = _set_aside(comparison, tree if result.is_script else None)
    result.comparison, result.inputs = comparison, comparison.agreeing_inputs
    names = effects.names_reached(sources, tree)
    doubt = _optimisers_doubt(comparison, names, effects.sees_fminuncs_route(sources, names, tree))
    if doubt and not _differs_before_optimising(result, comparison, sources):
        result.reason = doubt
    elif comparison.verdict == "different":
        result.verdict = "different"
        result.reason = "\n".join(finding.message for finding in comparison.findings)
    elif comparison.verdict == "error":
        result.reason = comparison.error or "it could not be compared"
    else:
        result.verdict = "verified"
        result.reason = f"on {count(result.inputs, 'input')}"
        if result.is_script:
            result.reason = f"on the {count(compared, 'variable')} that it leaves"
        _judge_effects(result, comparison, names)
    result.notes += comparison.notes
