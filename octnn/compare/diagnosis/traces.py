"""Holding the values that Python's lines assign against those that Octave's assign."""

from collections import defaultdict
from typing import Any

import numpy as np

from octnn.compare.differences import dense, is_large_sparse, is_numeric
from octnn.compare.model import Assignment, Divergence
from octnn.compare.standard import namesakes

Mark = tuple[tuple[int, ...], str]
_MOST_WEIGHTED = 10_000


def mark_of(value: Any) -> Mark | None:
    """A key that two values share if they are equal to about seven digits. Its weights make order count."""
    if not is_numeric(value) or is_large_sparse(value):
        return None
    array = dense(value)
    shape = (array.size,) if array.ndim == 2 and 1 in array.shape else array.shape
    # A uint8 where Octave has a double holds the same numbers, but is where an overflow begins.
    narrow_type = str(array.dtype) if array.dtype.kind in "iu" and array.dtype != np.int64 else ""
    entries = array.ravel("F")
    # Of a large array, a sample is weighted, and the rest only summed.
    sample = np.append(entries[:: 1 + entries.size // _MOST_WEIGHTED], entries.mean() if entries.size else 0)
    sample = np.nan_to_num(sample.astype(complex), nan=0.123, posinf=4.56, neginf=-7.89)
    with np.errstate(all="ignore"):
        total = (sample.real + 0.7 * sample.imag) @ (2 + np.sin(np.arange(sample.size)))
    return shape, f"{total:.6e}{narrow_type}"


def marks_of(assignments: list[Assignment]) -> set[Mark]:
    return {mark for each in assignments if (mark := mark_of(each.value))}


def first_divergence(
    octave: list[Assignment], python: list[Assignment], mended: list[Assignment] | None
) -> Divergence | None:
    """The first Python assignment after which its variable never again has a value of its Octave namesake.

    With the trace of a `mended` program, only a variable that the patch changes can be it.
    """
    theirs: dict[str, list[Assignment]] = defaultdict(list)
    for each in octave:
        theirs[each.name].append(each)
    twins = {own: name for name, own in namesakes(theirs, {each.name: each for each in python}).items()}
    right = {name: marks_of(assignments) for name, assignments in theirs.items()}
    innocent = {(each.name, mark_of(each.value)) for each in mended or []}

    def is_right(own: Assignment) -> bool:
        known, mark = right[twins[own.name]], mark_of(own.value)
        is_index = mark and np.asarray(own.value).dtype.kind == "i" and mark_of(own.value + 1) in known
        is_started = not np.size(own.value)  # An empty list, which `append` fills unseen.
        return is_started or (
            mark is None or mark in known or (own.name, mark) in innocent or bool(is_index and mended is None)
        )

    paired = [(each, is_right(each)) for each in python if each.name in twins]
    for position, (own, right_here) in enumerate(paired):
        later = [(each, ok) for each, ok in paired[position + 1 :] if each.name == own.name]
        if right_here or (mended is None and any(ok for _, ok in later)):
            continue
        earlier = [each for each, _ in paired[:position] if each.name == own.name]
        own_lines = list(dict.fromkeys(each.line for each in [*earlier, own, *(each for each, _ in later)]))
        their_lines = list(dict.fromkeys(each.line for each in theirs[twins[own.name]]))
        # Counted from the end, as Python may build in several lines what Octave builds in one.
        from_end = len(own_lines) - own_lines.index(own.line)
        if from_end <= len(their_lines) or mended is not None:
            at_line = [
                each
                for each in theirs[twins[own.name]]
                if each.line == their_lines[-min(from_end, len(their_lines))]
            ]
            turn = sum(each.line == own.line for each in earlier)
            return Divergence(at_line[min(turn, len(at_line) - 1)], own)
    return None
