"""The data files that code loads. Their shapes are read now, and checked again when the port runs."""

import math
from functools import lru_cache
from pathlib import Path

import numpy as np

from octnn import files, runtime
from octnn.port.code import Code, helper
from octnn.port.kinds import UNKNOWN
from octnn.port.names import python_name
from octnn.port.rounding import OPTIMISING
from octnn.port.scope import Scope
from octnn.port.signatures import Signature, type_of
from octnn.runtime.entry import Assumption
from octnn.runtime.support import LARGEST_REORDERED

TABLE = ""  # the key of a file that is one plain table
Layout = dict[str, tuple[tuple[int, ...], str]]  # each variable's shape and type code


def located(folder: Path, name: str) -> Path | None:
    if not name.isprintable() or len(name) > 250:
        return None
    return next((path for path in (folder / name, folder / f"{name}.mat") if path.is_file()), None)


def layout(path: Path) -> Layout:
    return _layout(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _layout(path: Path, changed: int) -> Layout:
    files.load(path)  # Its errors name the line.
    loaded = runtime.load(str(path))
    variables = loaded if isinstance(loaded, dict) else {TABLE: loaded}
    return {
        name: (value.shape or (1, 1), value.dtype.char)
        if isinstance(value, np.ndarray | np.generic)
        else ((), "")
        for name, value in variables.items()
    }


def known_layout(scope: Scope, file: str) -> Layout:
    """Empty for a file that is missing, or that the code writes. Raises for one that cannot be read."""
    path = located(scope.surroundings.folder, file)
    if (
        path is None
        or file in scope.surroundings.saved
        or scope.body.asks_for("save", "csvwrite", "dlmwrite")
    ):
        return {}
    return layout(path)


def unpacked(scope: Scope, file: str, arguments: list[Code], names: list[str]) -> Code:
    """For `load file`."""
    return checked(
        scope, helper("load", *arguments), known_layout(scope, file), {name: name for name in names}
    )


def checked(scope: Scope, call: Code, known: Layout, keys: dict[str, str]) -> Code:
    """A table may gain or lose rows after the translation; its columns stay."""
    symbols: dict[int, str] = {}
    assumptions = {}
    for name, key in keys.items():
        shape, letter = known.get(key, ((), ""))
        if len(shape) == 2 and letter in ("d", "?") and 0 not in shape and python_name(name) == name:
            rows, columns = shape
            sizes = [symbols.setdefault(rows, f"m{len(symbols) or ''}")] * (rows > 1) + [str(columns)] * (
                columns > 1
            )
            lying = "row" if rows == 1 < columns else ""
            assumptions[name] = Assumption(
                "" if sizes else "float", tuple(sizes), lying, "bool" if letter == "?" else ""
            )
    lengths = Signature(assumptions).sizes()
    types = tuple(
        type_of("", assumptions[name], lengths) if name in assumptions else UNKNOWN for name in keys
    )
    notations = {name: str(assumptions[name]) if name in assumptions else None for name in keys}
    written = [
        f"{name}={text!r}" if python_name(name) == name else f"**{{{name!r}: None}}"
        for name, text in notations.items()
    ]
    keeps_rounding = scope.to_the_bit or any(map(scope.surroundings.defines, OPTIMISING))
    is_large = any(math.prod(shape) > LARGEST_REORDERED for shape, _ in known.values())
    order = ['"F"'] * (keeps_rounding and is_large)
    code = helper("expect", call, *order, *written, type=types[0] if len(types) == 1 else UNKNOWN)
    return Code(code.text, outputs=types) if len(types) > 1 else code
