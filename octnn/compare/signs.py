"""Following a port's signs of singular vectors and eigenvectors with no Octave, from what each sign does."""

from dataclasses import replace
from typing import Any

import numpy as np

from octnn.compare.dependence import Dependence, moved, parts_by_name
from octnn.compare.differences import dense, gaps, is_numeric, mismatches, same_shape
from octnn.compare.judge import Judge
from octnn.compare.meanings import SIGNS_NOTE
from octnn.compare.model import Trial
from octnn.compare.standard import Standard

Turn = dict[str, tuple[np.ndarray, np.ndarray]]
"""What turning one vector does: by part, the places of the entries that change, and their new values."""

_MOST_VECTORS, _MOST_IN_A_SCRIPT = 200, 16


def turns_of(judge: Judge, index: int) -> tuple[list[Turn], Dependence]:
    """Each vector's turn, and the parts that cannot be followed so: they mix vectors, or are printed."""
    standard = judge.standard
    first = judge.reruns("signs", [index], 1)[index]
    vectors = first[0].vectors if first else 0
    count = min(vectors, _MOST_IN_A_SCRIPT if standard.is_script else _MOST_VECTORS)
    base = standard.everything(standard.expected[index])
    turns: list[Turn] = []
    seen: Dependence = {}
    tangled: Dependence = {}
    for run in judge.reruns("signs", [index], count)[index]:
        values, turn = standard.everything(run), {}
        for name, mask in moved(base, [] if run.failure else [values]).items():
            part = parts_by_name(values).get(name)
            if (
                mask is True
                or not is_numeric(part)
                or count < vectors
                or np.any(mask & seen.get(name, False))
            ):
                tangled[name] = True
            else:
                seen[name] = mask | seen.get(name, False)
                turn[name] = np.flatnonzero(mask) * 1.0, dense(part)[mask]
        turns.append(turn)
    return [
        each for turn in turns if (each := {name: turn[name] for name in turn.keys() - tangled.keys()})
    ], tangled


def with_same_signs(standard: Standard, trial: Trial, turns: list[Turn]) -> Trial:
    """A vector is turned in all that follows from it, or not at all."""
    expected, actual = (parts_by_name(standard.everything(each)) for each in (trial.expected, trial.actual))
    turned: dict[str, Any] = {}
    for turn in turns:
        gain = 0.0
        for name, (places, values) in turn.items():
            if is_numeric(actual.get(name)) and same_shape(dense(expected[name]), dense(actual[name])):
                own, given = (
                    dense(each[name]).ravel()[np.ravel(places).astype(int)] for each in (expected, actual)
                )
                gain += float(np.nan_to_num(gaps(own, given) - gaps(np.ravel(values), given)).sum())
        for name, (places, values) in turn.items() if gain > 0 else ():
            turned.setdefault(name, dense(expected[name]).copy()).flat[np.ravel(places).astype(int)] = (
                np.ravel(values)
            )
    if not turned:
        return trial
    found = [each for each in trial.mismatches if each.output not in turned.keys() & actual.keys()]
    for name in turned.keys() & actual.keys():
        found += mismatches(name, turned[name], actual[name], trial.allowances)
    return replace(trial, mismatches=found, notes=[*trial.notes, SIGNS_NOTE])
