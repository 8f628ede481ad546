"""`--fix`: writing a proven patch into the user's file."""

import difflib
import io
import tokenize
from pathlib import Path

from octnn.compare.python.notebook import with_text
from octnn.compare.python_side import read_python
from octnn.errors import InputError
from octnn.files import write_atomically


def apply_patch(path: Path, original: str, mended: str) -> None:
    """Lines that the patch leaves alone keep their bytes; new ones take the file's encoding and line ends."""
    if read_python(path).text != original:
        raise InputError("it has changed since it was compared, so it was left alone", path)
    if path.suffix == ".ipynb":
        write_atomically(path, with_text(path, mended))
        return
    data = path.read_bytes()
    encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    stored = io.StringIO(data.decode(encoding), newline="").readlines()
    ending = stored[0][len(stored[0].rstrip("\r\n")) :] or "\n"
    old, new = io.StringIO(original).readlines(), io.StringIO(mended).readlines()
    lines = []
    for change, start, end, new_start, new_end in difflib.SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        lines += (
            stored[start:end]
            if change == "equal"
            else [line.replace("\n", ending) for line in new[new_start:new_end]]
        )
    write_atomically(path, "".join(lines).encode(encoding))
