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


def _judge_effects(result: Ported, comparison: Result, sources: Sources) -> None:
    """The values agree. Octave's versions display them differently, so other text only leaves doubt."""
    names = effects.names_reached(sources, sources.tree(result.name))
    result.notes += effects.not_compared(names)
    differences = map(
        effects.printed_difference, comparison.trials if names.isdisjoint(effects.UNSTEADY) else []
    )
    if difference := next(filter(None, differences), None):
        result.verdict, result.reason = "unverified", f"the values agree, but {difference}"


def enter(result: Ported, comparison: Result, sources: Sources) -> None:
    compared = _set_aside(comparison, sources.tree(result.name) if result.is_script else None)
    result.comparison, result.inputs = comparison, comparison.agreeing_inputs
    apart = [trial.end_point for trial in comparison.trials if not trial.agrees]
    if apart and all(apart) and not _differs_before_optimising(result, comparison, sources):
        # An optimiser amplifies rounding errors on its way, so where it stops proves nothing either way.
        result.reason = f"the optimisers stop at different points. {apart[0]}"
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
        _judge_effects(result, comparison, sources)
    result.notes += comparison.notes
