"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import shutil
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Put `data` at `path` in one step. A link is followed, and an existing file keeps its permissions."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():  # A device or a pipe must not be replaced by a file.
        Path(path).write_bytes(data)
        return
    if target.exists() and not os.access(target, os.W_OK):  # A rename would replace it all the same.
        raise PermissionError(errno.EACCES, "the file is read-only", os.fspath(path))
    draft = target.with_name(f".octnn-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
