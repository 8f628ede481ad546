"""Where octnn's own `.m` files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel holds the folder inside the package; a checkout holds it beside the package.
OCTAVE_FOLDER = _PACKAGE / "octave" if (_PACKAGE / "octave").is_dir() else _PACKAGE.parent / "octave"
