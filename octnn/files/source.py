"""Reading a user's text file."""

import io
from os import PathLike
from pathlib import Path


def read_source(path: str | PathLike[str]) -> str:
    """The file's text, with `\\n` for every line end and no BOM. A byte that is not UTF-8 becomes U+FFFD."""
    return decode_source(Path(path).read_bytes())


def decode_source(data: bytes | memoryview) -> str:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()
