"""Messages between Python and an Octave that is in the middle of a request. See `__octnn_post__`.

A message is a MAT-file in the session's folder, which only this user can open. A byte through a named pipe
wakes its reader. Windows has no such pipes, so there each side looks for the file again and again.
"""

import os
from pathlib import Path
from typing import IO, Any

from octnn.files.mat import read_mat, write_mat

HAS_BELLS = hasattr(os, "mkfifo")


class Mailbox:
    """`rings` gives a line for each message from Octave, where there are bells."""

    def __init__(self, folder: Path) -> None:
        self._incoming, self._outgoing = folder / "to-python.mat", folder / "to-octave.mat"
        self._draft = folder / "to-octave.part"
        self.rings: IO[bytes] | None = None
        self._ends: list[IO[bytes]] = []
        if HAS_BELLS:
            self.rings, kept_open = _pipe(folder / "python-bell")
            unread, self._ringer = _pipe(folder / "octave-bell")
            self._ends = [kept_open, unread, self._ringer]

    def send(self, message: dict[str, Any]) -> None:
        write_mat(self._draft, message)
        self._draft.rename(self._outgoing)
        if self.rings:
            self._ringer.write(b"\n")

    def receive(self) -> dict[str, Any] | None:
        if not self._incoming.exists():
            return None
        message = read_mat(self._incoming)["message"]
        self._incoming.unlink()
        return message

    def close(self) -> None:
        """`rings` then comes to its end, and is for its reader to close."""
        for end in self._ends:
            end.close()


def _pipe(path: Path) -> tuple[IO[bytes], IO[bytes]]:
    """Both ends. With both held open here, Octave never waits to open either."""
    os.mkfifo(path, 0o600)
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    os.set_blocking(reader, True)
    return open(reader, "rb"), open(path, "wb", buffering=0)
