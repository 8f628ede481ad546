"""`octnn.load`: the formats that `octnn.files` reads, and HDF5 through Octave."""

import os
from typing import Any

from octnn.errors import InputError, OctnnError
from octnn.files.formats import NeedsOctaveError, as_loaded, read_file
from octnn.files.table import Table
from octnn.files.values import NAME


def load(path: str | os.PathLike[str], *names: str) -> Any:
    """The variables of a file that Octave saved, as a dict; a 2-D array, for a plain table of numbers.

    The format is told from the content, not from the name. Octave's classes are kept.
    With `names`, which may hold `*` and `?`, only those variables are loaded.
    """
    content = read_any(path)
    for name in names:
        if isinstance(content, Table):
            raise InputError(f"this is a plain table, so it has no variable {name!r}", path)
        if NAME.fullmatch(name) and name not in content:
            raise InputError(f"there is no variable {name!r}; it holds {', '.join(content) or 'none'}", path)
    return as_loaded(content, path, names)


def read_any(path: str | os.PathLike[str]) -> dict[str, Any] | Table:
    try:
        return read_file(path)
    except NeedsOctaveError:
        from octnn.bridge.session import Octave

    try:
        with Octave() as octave:
            return octave.run("contents = load(file);", file=os.path.abspath(path)).variables["contents"]
    except OctnnError as error:
        raise InputError(f"this HDF5 file takes Octave to read, which failed: {error.cause}", path) from error
