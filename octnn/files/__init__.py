"""Reading and writing the files that Octave users have: MAT-files, Octave's own formats, and tables."""

from os import PathLike
from typing import Any

from octnn.files.atomic import write_atomically


def load(path: str | PathLike[str], *names: str) -> Any:
    """A dict of a file's variables, or of those that match `names`; the array, for a table of numbers."""
    from octnn.files.formats import as_loaded, read_file

    return as_loaded(read_file(path), path, names)


def save(path: str | PathLike[str], /, **variables: Any) -> None:
    """Write the variables to a MAT-file that Octave, MATLAB and SciPy load. A failure keeps the old file."""
    from octnn.files.mat.writer import encode_mat

    write_atomically(path, b"".join(encode_mat(variables)))
