"""What ported code imports, as `rt`: Octave's indexing, operators and builtins on NumPy values.

No helper changes an argument, except `put` and `put_content`. See docs/runtime.md.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from octnn.runtime import algebra, builtins, random
from octnn.runtime.assignment import assign, delete, put
from octnn.runtime.builtins.display import show
from octnn.runtime.calling import handle
from octnn.runtime.concatenation import block, cell_of, vertcat
from octnn.runtime.containers import DELETE, assign_content, assign_field, assign_path, peek, put_content
from octnn.runtime.control import each, matches, operand, span, truth
from octnn.runtime.entry import ShapeError, expect, shapes
from octnn.runtime.errors import Error, Unsupported, caught
from octnn.runtime.indexing import content, contents, field, fields, index
from octnn.runtime.registry import BUILTINS, Builtin
from octnn.runtime.subscripts import ALL, end
from octnn.runtime.support import (
    GLOBALS,
    both,
    defined,
    each_field,
    either,
    index_or_call,
    largest,
    last_turn,
    outputs,
    position,
    positions,
    show_answers,
    smallest,
    unforeseen,
    with_rows,
)
from octnn.runtime.values import EMPTY, copy, matrix, row, value, vector

__all__ = [
    "ALL", "BUILTINS", "DELETE", "EMPTY", "Builtin", "Error", "Unsupported", "algebra", "assign", "assign_content", "assign_field",
    "assign_path", "block", "caught", "cell_of", "content", "contents", "copy", "delete", "each", "end", "field",
    "fields", "handle", "index", "matches", "matrix", "operand", "peek", "put", "put_content", "random", "row", "show", "span",
    "truth", "value", "vector", "vertcat",
]  # fmt: skip
__all__ += [
    "GLOBALS", "ShapeError", "both", "defined", "each_field", "either", "expect", "index_or_call", "largest",
    "last_turn", "outputs", "position", "positions", "shapes", "show_answers", "smallest", "unforeseen", "with_rows",
]  # fmt: skip

for _module in iter_modules(builtins.__path__):
    import_module(f"{builtins.__name__}.{_module.name}")
globals().update({entry.attribute: entry.function for entry in BUILTINS.values()})

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
