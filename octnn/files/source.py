"""Reading a user's text file."""

from os import PathLike
from pathlib import Path


def read_source(path: str | PathLike[str]) -> str:
    """The file's text, with `\\n` for every line end and no BOM. A byte that is not UTF-8 becomes U+FFFD."""
    return Path(path).read_text(encoding="utf-8-sig", errors="replace")
