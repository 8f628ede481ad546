"""Python names for Octave's."""

import builtins
import keyword
from collections.abc import Container

IMPORTED = ("np", "rt", "plt", "plotting", "math", "copy", "scipy", "sys", "octave", "probe", "Path")
_USED_BUILTINS = {
    *("abs", "all", "any", "bool", "dict", "float", "int", "len", "list", "map", "max", "min", "print"),
    *("range", "reversed", "str", "sum", "tuple", "vars", "zip"),
}
_INTERACTIVE = {"_", "copyright", "credits", "license", "display"}
_RESERVED = frozenset([*keyword.kwlist, *IMPORTED, *(set(dir(builtins)) - _INTERACTIVE)])


def python_name(name: str, taken: Container[str] = ()) -> str:
    """The name itself, unless Python or the port needs it: then with underscores, till it is not `taken`."""
    return unused_name(f"{name}_", taken) if name in _RESERVED else name


def function_name(name: str) -> str:
    """A function keeps its name even if Python has a builtin of that name, unless ports use the builtin."""
    return python_name(name) if name in (*keyword.kwlist, *IMPORTED, *_USED_BUILTINS) else name


def unused_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name
