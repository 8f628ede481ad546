"""How much of each result is rounding error, measured by running the reference on barely different inputs.

A fixed tolerance cannot tell a probability of 1e-18 from a residual of 1e-18. The first keeps its digits when
the inputs move by a rounding error; the second does not, and so two right programs need not share them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from octnn.compare.differences import Mismatch, dense, gaps, magnitude, numeric_parts, relative_gap
from octnn.compare.model import Case, Outcome
from octnn.compare.side import Side
from octnn.compare.standard import Standard

NOTE = "Some entries differ by no more than the reference's own do when its inputs move by a rounding error."

_PROBES, _SCRIPT_PROBES = 7, 3
_LEVELS = 4
_LARGE = 100_000
_MARGIN = 20
# A change this many rounding errors of the data is a cancellation's remainder, if it is also tiny in itself:
# the difference of two timestamps is a result, however few digits they leave it.
_CANCELLED = 1e4
# No larger change, beside the largest entry, is put down to rounding.
_AMPLIFIED = 1e-5


def could_be_rounding(
    mismatch: Mismatch, case: Case, others: list[Any], amplified: float = _AMPLIFIED
) -> bool:
    if mismatch.difference.aspect != "values" or dense(mismatch.expected).dtype.kind not in "fc":
        return False
    expected, actual = dense(mismatch.expected), dense(mismatch.actual)
    limit = max(
        amplified * magnitude(expected), _CANCELLED * _unit(expected) * _scale([*case.arguments, *others])
    )
    return gaps(expected, actual.reshape(expected.shape)).max() <= _MARGIN * limit


def is_large(case: Case) -> bool:
    return sum(np.size(part) for each in case.arguments for _, part in numeric_parts("", each)) >= _LARGE


def is_clearly_more(reference: Side, standard: Standard, index: int, found: list[Mismatch]) -> bool:
    """For large inputs, where a full measure is slow: whether one probe rules rounding out."""
    case = standard.cases[index]
    if not is_large(case):
        return False
    probes = [group[0] for group in _probe_groups(case, 1)]
    moved = [_parts(standard, outcome) for outcome in reference.run(probes, len(standard.outputs))]

    def is_beyond(mismatch: Mismatch) -> bool:
        changes = [
            relative_gap(mismatch.expected, parts[mismatch.output])
            for parts in moved
            if mismatch.output in parts
        ]
        return 0 < max(changes, default=0) * _CANCELLED < relative_gap(mismatch.expected, mismatch.actual)

    return all(is_beyond(each) for each in found if each.difference.aspect == "values")


def measure(reference: Side, standard: Standard, index: int) -> dict[str, Any]:
    """The allowances for one case."""
    case, expected = standard.cases[index], standard.expected[index]
    if standard.is_script:
        groups = [reference.run_jittered(case, _SCRIPT_PROBES)]
    else:
        groups = [reference.run(probes, len(standard.outputs)) for probes in _probe_groups(case, _PROBES)]
    groups = [group for group in groups if group and not any(outcome.failure for outcome in group)]
    probed = [[_parts(standard, outcome) for outcome in group] for group in groups]
    scale = _scale([*case.arguments, *expected.outputs])
    allowances = {}
    for name, base in _parts(standard, expected).items():
        if base.dtype.kind not in "fc":
            continue
        runs = [[parts.get(name, np.empty(0)) for parts in group] for group in probed]
        found = [
            _allowance(base, run, scale) for run in runs if all(each.shape == base.shape for each in run)
        ]
        # What is left of two constants that cancel has hardly any bits, where a tiny result has them all.
        floor = 16 * _unit(base) * magnitude(base)
        found.append(
            floor * ((np.abs(base) <= floor) & (np.frexp(np.nan_to_num(base.real))[0] * 64 % 1 == 0))
        )
        allowances[name] = np.max(found, axis=0)
    return allowances


def _allowance(base: np.ndarray, runs: list[np.ndarray], scale: float) -> np.ndarray:
    change = np.max([gaps(base, run) for run in runs], axis=0)
    change[~np.isfinite(change)] = 0
    # Rounding error scatters. A tie or a threshold flips between two values, and is no excuse.
    values = np.sort(np.nan_to_num(np.real([base, *runs])), axis=0)
    levels = 1 + (np.diff(values, axis=0) > change / 1000).sum(axis=0)
    amplified = (levels >= _LEVELS) & (change <= _AMPLIFIED * magnitude(base))
    is_small = change <= min(_CANCELLED * _unit(base) * scale, np.sqrt(_unit(base)) / _MARGIN)
    cancelled = is_small & ((levels >= 3) | (np.sign(values[0]) != np.sign(values[-1])))
    allowance = _MARGIN * change * (amplified | cancelled)
    # A remainder that the probes happened not to scatter is no more exact than the array's other remainders.
    of_remainders = allowance.max(initial=0, where=cancelled & (np.abs(base) <= allowance))
    is_remainder = (base == 0) | (is_small & (np.abs(base) <= _MARGIN * change))
    return np.where(is_remainder, np.maximum(allowance, of_remainders), allowance)


def _probe_groups(case: Case, probes: int) -> list[list[Case]]:
    """Whole numbers may be data or indices, so they are moved in groups of their own, which may fail."""
    movables: list[Callable[[Any], Any]] = [
        lambda value: value != np.round(value),
        lambda value: np.full(value.shape, value.size > 1),
        lambda value: np.full(value.shape, True),
    ]
    rng, groups, moved_before = np.random.default_rng(0), [], 0
    floats = [
        part for value in case.arguments for _, part in numeric_parts("", value) if part.dtype.kind in "fc"
    ]
    for movable in movables:
        if (moved := sum(movable(part).sum() for part in floats)) > moved_before:
            moved_before = moved

            def nudge(value: Any, movable: Callable[[Any], Any] = movable) -> Any:
                steps = rng.integers(-4, 5, value.shape, np.int8) * movable(value)
                return (value * (1 + steps * _unit(value))).astype(value.dtype)

            groups.append(
                [replace(case, arguments=with_floats(case.arguments, nudge)) for _ in range(probes)]
            )
    return groups


def with_floats(value: Any, change: Callable[[Any], Any]) -> Any:
    """`value`, with `change` made to each array of floats in it."""
    if isinstance(value, tuple):
        return tuple(with_floats(each, change) for each in value)
    if isinstance(value, dict):
        return {name: with_floats(field, change) for name, field in value.items()}
    return change(value) if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "fc" else value


def _parts(standard: Standard, outcome: Outcome) -> dict[str, np.ndarray]:
    return {
        path: part
        for name, value in standard.named(outcome).items()
        for path, part in numeric_parts(name, value)
    }


def _scale(values: list[Any]) -> float:
    return max((magnitude(part) for value in values for _, part in numeric_parts("", value)), default=0)


def _unit(array: Any) -> float:
    return float(np.finfo(array.dtype).eps)
