"""What a candidate is held to: the reference's outcomes, and how far each entry may be off."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from octnn.compare.describe import count
from octnn.compare.differences import Difference, Mismatch, mismatches
from octnn.compare.model import Case, Outcome
from octnn.course import name_key


@dataclass
class Standard:
    """It holds only data, so that it can go to the process in which edits are tried."""

    cases: list[Case]
    expected: list[Outcome]
    outputs: tuple[str, ...]
    is_script: bool = False
    allowances: dict[int, dict[str, Any]] = field(default_factory=dict)  # by case

    def mismatches(self, index: int, actual: Outcome) -> list[Mismatch]:
        expected = self.expected[index]
        if expected.failure or actual.failure:
            return []
        allowances = self.allowances.get(index, {})
        if self.is_script:
            return list(_variable_mismatches(expected.outputs[0], actual.outputs[0], allowances))
        found = [
            mismatch
            for name, wanted, given in zip(self.outputs, expected.outputs, actual.outputs, strict=False)
            for mismatch in mismatches(name, wanted, given, allowances)
        ]
        if not 0 < len(actual.outputs) <= len(self.outputs):
            summary = f"expected {count(len(self.outputs), 'output')}, got {len(actual.outputs)}"
            found.append(
                Mismatch("outputs", len(self.outputs), len(actual.outputs), Difference("type", summary))
            )
        else:
            absent = list(zip(self.outputs, expected.outputs, strict=True))[len(actual.outputs) :]
            found += [
                Mismatch(*each, "", Difference("absent", "Python does not return it")) for each in absent
            ]
        return found

    def paired_by_value(self, actual: Outcome) -> dict[str, str]:
        """A script's variables that have a twin under another name."""
        twins = _twins(self.expected[0].outputs[0], actual.outputs[0], self.allowances.get(0, {}))
        return {name: twin for name, twin in twins.items() if name_key(name) != name_key(twin)}

    def named(self, outcome: Outcome) -> dict[str, Any]:
        return outcome.named(self.outputs, self.is_script)


def namesakes(wanted: dict[str, Any], given: dict[str, Any]) -> dict[str, str]:
    """The Python name of each Octave variable that has one. `num_iters` is `numIters`, but `x` is not `X`."""
    spare = {name_key(name): name for name in given if name not in wanted}
    pairs = {name: name if name in given else spare.get(name_key(name)) for name in wanted}
    return {name: twin for name, twin in pairs.items() if twin}


def _twins(wanted: dict[str, Any], given: dict[str, Any], allowances: dict[str, Any]) -> dict[str, str]:
    """The Python variable for each Octave one: its namesake, or else, for an array, one with its value."""
    twins = namesakes(wanted, given)
    # One number is too easily equal to another by chance, or by a swap.
    for name in (name for name in wanted if name not in twins and np.size(wanted[name]) > 1):
        spare = (other for other in given if other not in twins.values())
        if twin := next(
            (each for each in spare if not any(mismatches(name, wanted[name], given[each], allowances))), None
        ):
            twins[name] = twin
    return twins


def _variable_mismatches(
    wanted: dict[str, Any], given: dict[str, Any], allowances: dict[str, Any]
) -> Iterator[Mismatch]:
    twins = _twins(wanted, given, allowances)
    for name, value in wanted.items():
        if name in twins:
            yield from mismatches(name, value, given[twins[name]], allowances)
        else:
            yield Mismatch(
                name, value, "", Difference("absent", "no Python variable has this name or this value")
            )
