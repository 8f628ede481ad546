"""From a comparison to a port's verdict."""

from octnn.bridge.opaque import leaves
from octnn.compare.describe import count
from octnn.compare.diagnosis.numbers import findings_from_numbers
from octnn.compare.meanings import DECOMPOSITION_NOTE
from octnn.compare.model import Result
from octnn.compare.octave.variables import is_handle
from octnn.port import doubts, effects, end_points
from octnn.port.reach import names_reached
from octnn.port.report import Ported
from octnn.port.sources import Sources
from octnn.syntax import nodes

_DOUBTS = (
    end_points.doubt,
    doubts.of_decompositions,
    doubts.of_draws,
    doubts.of_last_bits,
    doubts.of_error_texts,
)


def _set_aside(comparison: Result, script: nodes.File | None) -> set[str]:
    """Drop what proves nothing either way, and return the outputs or variables that were compared.

    Handles have no value that the languages share, and a script's globals are no variables of its port.
    """
    declarations = (
        each for each in nodes.walk(*(script.body if script else [])) if isinstance(each, nodes.Declaration)
    )
    declared = {variable.name for each in declarations for variable in each.variables}
    aside: set[str] = set()
    compared: set[str] = set()
    for trial in comparison.trials:
        dropped = declared.intersection(trial.absent)
        dropped |= {each.output for each in trial.mismatches if is_handle(each.expected)}
        aside |= dropped
        trial.mismatches = [each for each in trial.mismatches if each.output not in dropped]
        for name, value in trial.expected.named(comparison.outputs, comparison.is_script).items():
            handles = list(map(is_handle, leaves(value)))
            if name not in dropped and not (handles and all(handles)):
                compared.add(name)
    if aside and not comparison.error and all(trial.agrees for trial in comparison.trials):
        comparison.verdict, comparison.findings = "same", []
        comparison.notes.append(f"Not compared, as handles or globals: {', '.join(sorted(aside))}.")
    elif aside and comparison.verdict == "different":
        absent = [each for each in comparison.findings if each.kind == "missing-output"]
        comparison.findings = findings_from_numbers(comparison, None)
        comparison.findings += absent if any(trial.absent for trial in comparison.trials) else []
    if comparison.verdict == "same" and not compared:
        comparison.verdict = "error"
        comparison.error = "it gives only handles or globals, which cannot be compared"
    return compared


def _proven_part(comparison: Result, compared: set[str]) -> str:
    """What agrees and what does not, where there is doubt."""
    differing = comparison.differing
    is_optimised = any(trial.is_approximate or trial.end_point for trial in comparison.trials)
    followed = "where the optimiser ends" if is_optimised else "the decomposition"
    if comparison.is_script:
        agreeing = f"{len(compared - set(differing))} of its {count(len(compared), 'variable')}"
    else:
        agreeing = f"{comparison.agreeing_inputs} of {count(len(comparison.trials), 'input')}"
    unproven = ", ".join(differing) or followed
    return f"it agrees on {agreeing}; not proven: {unproven}"


def _judge_effects(result: Ported, comparison: Result, names: set[str]) -> None:
    """The values agree. Octave's versions display them differently, so other text only leaves doubt."""
    result.notes += effects.not_compared(names, comparison.trials)
    steady = [trial for trial in comparison.trials if effects.prints_steadily(names, trial)]
    if difference := next(filter(None, map(effects.printed_difference, steady)), None):
        result.verdict, result.reason = "unverified", f"the values agree, but {difference}"
    elif result.draws_other_numbers and any(trial.expected.draws for trial in comparison.trials):
        result.verdict = "unverified"
        result.reason = "the values agree when it is given Octave's random numbers, but alone it draws others"


def enter(result: Ported, comparison: Result, sources: Sources) -> None:
    tree = sources.tree(result.name)
    compared = _set_aside(comparison, tree if result.is_script else None)
    result.comparison, result.inputs = comparison, comparison.agreeing_inputs
    if doubt := next(filter(None, (each(comparison, sources, tree) for each in _DOUBTS)), None):
        result.reason = f"{_proven_part(comparison, compared)}\n{doubt}"
        # The reason sums up what each trial says of its end point.
        said = {note for trial in comparison.trials if trial.end_distance for note in trial.notes}
        comparison.notes = [note for note in comparison.notes if note not in said | {DECOMPOSITION_NOTE}]
    elif comparison.verdict == "different":
        result.verdict = "different"
        result.reason = "\n".join(finding.message for finding in comparison.findings)
    elif comparison.verdict == "error":
        result.reason = comparison.error or "it could not be compared"
    else:
        result.verdict = "verified"
        result.reason = f"on {count(result.inputs, 'input')}"
        if result.is_script:
            result.reason = f"on the {count(len(compared), 'variable')} that it leaves"
        _judge_effects(result, comparison, names_reached(sources, tree))
    result.notes += comparison.notes
