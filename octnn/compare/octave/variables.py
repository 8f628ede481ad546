"""Which of the variables that an Octave script leaves are its results."""

from typing import Any

import numpy as np

from octnn.bridge.drawing import HANDLE
from octnn.bridge.opaque import Opaque
from octnn.compare.model import Source
from octnn.compare.octave.hooks import assigned
from octnn.syntax import SourceError, nodes, parse

# What these give is a setting, a clock reading or a handle, which no two runs or languages share.
_NOT_RESULTS = {"optimset", "tic", "toc", "clock", "cputime", "time", "now", "fopen", "pwd", "tempname"}


def results_among(variables: dict[str, Any], source: Source) -> dict[str, Any]:
    """The variables that a port should leave too, in the order in which the script first assigns them."""
    last_role: dict[str, bool] = {"ans": False}
    try:
        body = parse(source.text).body
    except SourceError:
        body = []
    for statement in nodes.walk(*(each for each in body if not isinstance(each, nodes.Function))):
        match statement:
            case nodes.For(target=nodes.Name(name=name)):
                last_role[name] = False
            case nodes.Assign(value=value) | nodes.MultiAssign(value=value):
                called = getattr(getattr(value, "base", value), "name", None)
                last_role |= dict.fromkeys(
                    assigned(statement), called not in _NOT_RESULTS or called in variables
                )
    return {
        name: variables[name]
        for name in dict.fromkeys([*last_role, *variables])
        if name in variables and last_role.get(name, True) and not is_handle(variables[name])
    }


def is_handle(value: Any) -> bool:
    """A function's or a drawing's. It has no value that the languages share."""
    is_float = isinstance(value, np.ndarray | np.generic) and value.dtype == float
    return isinstance(value, Opaque) or bool(is_float and value.size and np.all(value == HANDLE))
