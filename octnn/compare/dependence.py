"""Which entries of the results depend on something, as seen by running again with that one thing changed."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from octnn.compare.differences import Mismatch, dense, gaps, is_large_sparse, is_numeric, parts_of
from octnn.compare.texts import Text

Dependence = dict[str, Any]
"""By the name of a part: the mask of its entries that moved, or True where its size or its kind did."""


def parts_by_name(values: Mapping[str, Any]) -> dict[str, Any]:
    return {path: part for name, value in values.items() for path, part in parts_of(name, value)}


def moved(base: Mapping[str, Any], runs: Iterable[Mapping[str, Any]]) -> Dependence:
    own = parts_by_name(base)
    found: Dependence = {}
    for run in map(parts_by_name, runs):
        for name, part in own.items():
            mask = _moved(part, run.get(name))
            if np.any(mask):
                found[name] = (
                    True if mask is True or found.get(name) is True else mask | found.get(name, False)
                )
    return found


def _moved(before: Any, after: Any) -> Any:
    if isinstance(before, Text) and isinstance(after, Text):
        return before.raw != after.raw and before.moved_in(after)
    if isinstance(before, str) and isinstance(after, str):
        mask = before != after and Text(before).moved_in(Text(after))
        return mask if np.any(mask) else before != after
    if not (is_numeric(before) and is_numeric(after)):
        return type(before) is not type(after) or not np.array_equal(before, after)
    if np.shape(before) != np.shape(after):
        return True
    if is_large_sparse(before):
        return bool((before != after).sum())
    before, after = dense(before), dense(after)
    return (gaps(before, after) > 0) if before.dtype.kind in "fc" else before != after


def is_confined(mismatch: Mismatch, dependence: Dependence, in_whole_parts: bool = False) -> bool:
    """Whether all that is wrong depends on that thing. `in_whole_parts`: one entry speaks for its array."""
    wrong, mask = mismatch.difference.wrong, dependence.get(mismatch.output)
    if mask is None:
        inner = [name for name, _ in parts_of(mismatch.output, mismatch.expected)]
        is_container = inner != [mismatch.output]
        return is_container and any(name in dependence for name in inner)
    if mask is True:
        return True
    if wrong is None:
        return mismatch.difference.aspect != "shape" or not in_whole_parts
    if in_whole_parts and mismatch.difference.aspect == "values":
        return True
    return mask.size == wrong.size and not (wrong & ~mask.reshape(wrong.shape)).any()
