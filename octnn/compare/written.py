"""The files that a run writes in its scratch copy, and what they hold."""

import contextlib
import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from octnn.bridge.opaque import Opaque
from octnn.compare.texts import Text
from octnn.errors import OctnnError
from octnn.files.formats import read_file
from octnn.files.source import decode_source
from octnn.files.unreadable import HANDLE, Unreadable

PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".ppm")
FIGURES = (*PICTURES, ".pdf", ".svg", ".eps")


class FileWatch:
    """Finds what has been written below a mirror's root, and undoes it, so that each run starts alike."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root, self._folder = root, folder
        self._stamps = dict(_stamps(str(root)))

    def take(self) -> dict[str, bytes]:
        """The files written since the last look, by their path from `folder`."""
        now = dict(_stamps(str(self._root)))
        if now == self._stamps:
            return {}
        written = {}
        for path in sorted(each for each in now | self._stamps if now.get(each) != self._stamps.get(each)):
            file = Path(path)
            with contextlib.suppress(OSError):
                if path in now:
                    written[Path(os.path.relpath(file, self._folder)).as_posix()] = file.read_bytes()
                    file.unlink()
                if path in self._stamps:
                    shutil.copyfile(Path(file.anchor, file.relative_to(self._root)), file)
                    os.utime(file, (0, 0))  # A write within the clock's next tick must show too.
        self._stamps = dict(_stamps(str(self._root)))
        return written


def _stamps(folder: str) -> Iterator[tuple[str, tuple[int, int]]]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _stamps(entry.path) if entry.name != "__pycache__" else ()
            elif entry.is_file(follow_symlinks=False):
                status = entry.stat()
                yield entry.path, (status.st_mtime_ns, status.st_size)


def _comparable(name: str, value: Any, data: bytes) -> Any:
    """A variable with a handle in it cannot be read. In a text file, its lines of numbers still can."""
    if not isinstance(value, Unreadable):
        return value
    hidden = Opaque("function handle" if value.cause == HANDLE else "object")
    start = re.search(rb"(?m)^# name: %b\n# type: (?!function handle)" % re.escape(name.encode()), data)
    if not start or b"\0" in data:
        return hidden
    rows = re.findall(rb"(?m)^ ?(?:(?:-?Inf|NaN|-?\d+(?:\.\d+)?(?:e[-+]\d+)?)(?: |$))+$", data[start.end() :])
    return {"handles": hidden, "numbers": np.array([b" ".join(rows).split()], float)}


def content_of(name: str, data: bytes) -> Any:
    """A picture's pixels, the variables of a file that names them, a text, or else the bytes as a column."""
    if name.lower().endswith(PICTURES):
        from PIL import Image

        with contextlib.suppress(OSError):
            return np.atleast_2d(np.asarray(Image.open(io.BytesIO(data))))
    is_binary = b"\0" in data
    if is_binary or b"# name: " in data:
        with tempfile.TemporaryDirectory(prefix="octnn-") as folder, contextlib.suppress(OctnnError):
            Path(folder, "written").write_bytes(data)
            if isinstance(variables := read_file(Path(folder, "written")), dict):
                variables.pop("__octnn_hits__", None)
                return {name: _comparable(name, value, data) for name, value in variables.items()}
    if is_binary or "\ufffd" in (text := decode_source(data)):
        return np.frombuffer(data, np.uint8)[:, None]
    return Text(text)
