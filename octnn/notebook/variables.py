"""Which of a notebook's variables a cell of Octave gets, and which it gives back."""

import keyword
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from octnn.bridge.crossing import Handle
from octnn.bridge.opaque import leaves
from octnn.compare.python.jobs import is_unchanged
from octnn.errors import InputError
from octnn.files.values import NAME, as_argument


def python_name(name: str) -> str:
    """Octave's `lambda` is the notebook's `lambda_`."""
    return f"{name}_" if keyword.iskeyword(name) else name


def mentioned(cell: str, namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The notebook's data and own functions that the cell names, under their names in Octave."""
    found = {name: namespace.get(python_name(name)) for name in NAME.findall(cell) if name[0] != "_"}
    return {name: value for name, value in found.items() if _crosses(value)}


def chosen(names: Iterable[str], namespace: Mapping[str, Any]) -> dict[str, Any]:
    if missing := [name for name in names if python_name(name) not in namespace]:
        raise InputError(f"the notebook has no variable {python_name(missing[0])}")
    return {name: namespace[python_name(name)] for name in names}


def changed(given: Mapping[str, Any], left: Mapping[str, Any]) -> dict[str, Any]:
    """What is new or has another value. A column that went in as a 1-D array comes back as one."""
    news = {
        name: value for name, value in left.items() if name not in given or not _is_same(given[name], value)
    }
    flat = [name for name in news if getattr(given.get(name), "ndim", 0) == 1]
    return news | {name: news[name][:, 0] for name in flat if np.shape(news[name])[1:] == (1,)}


def _crosses(value: Any) -> bool:
    """Not a library's function: after `from numpy import *`, a cell's `sum` must still be Octave's."""
    if callable(value):
        return isinstance(value, Handle) or getattr(value, "__module__", None) == "__main__"
    try:
        as_argument(value)
    except (InputError, ValueError, TypeError):
        return any(map(callable, leaves(value)))
    return True


def _is_same(given: Any, left: Any) -> bool:
    if any(map(callable, leaves(given))):
        return given is left
    return is_unchanged(as_argument(given), left)
