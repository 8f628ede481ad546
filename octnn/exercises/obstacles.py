"""Telling code that cannot be run here from code that is wrong."""

import re
from pathlib import Path

from octnn.compare.model import Failure
from octnn.files.source import read_source

_PYTHON_2 = "It was written for Python 2."
_OLDER_LIBRARY = "It may have been written for an older NumPy, SciPy or pandas."
_OBSTACLES = {
    r"^(ModuleNotFound|Import)Error": "Install that where octnn runs, and grade again.",
    r"belongs to the \w+ package": "",
    r"^FileNotFoundError|unable to find file": "It needs a file that is not in the folder.",
    r"NameError: name '(xrange|raw_input|unicode|long|reduce|basestring)'": _PYTHON_2,
    r"only concatenate list \(not \"range\"\)|no attribute '(iteritems|has_key)'": _PYTHON_2,
    r"module 'numpy' has no attribute '(float|int|bool|object|asscalar)'|was removed in": _OLDER_LIBRARY,
    r"module 'numpy' has no attribute '(product|cumproduct|alltrue|sometrue|trapz|in1d)'": _OLDER_LIBRARY,
    r"'(DataFrame|Series)' object has no attribute '(as_matrix|ix|append|reshape)'": _OLDER_LIBRARY,
    r"module 'scipy[\w.]*' has no attribute|'x0' must only have one dimension": _OLDER_LIBRARY,
}


def obstacle_in(failure: Failure) -> str | None:
    """Advice on a failure that leaves open whether the code is right. None for a fault of its own."""
    advice = [text for pattern, text in _OBSTACLES.items() if re.search(pattern, failure.message)]
    if advice or failure.kind in ("syntax", "missing", "input"):
        return "".join(advice[:1])
    # Older NumPys took float() of an array of one number.
    if "only 0-dimensional arrays" in failure.message and _has(failure.file, r"\bfloat\("):
        return _OLDER_LIBRARY
    return None


def _has(file: Path | None, pattern: str) -> bool:
    return bool(file and file.is_file() and re.search(pattern, read_source(file)))
