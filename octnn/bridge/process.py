"""One running Octave: starting it, passing it a request, and ending it whatever it is doing."""

import contextlib
import os
import queue
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from pathlib import Path
from typing import IO, Any

from octnn.bridge.drawing import write_stand_ins
from octnn.bridge.failures import OctaveError
from octnn.bridge.locate import Installation
from octnn.locations import OCTAVE_FOLDER

_START_SECONDS = 120
_WATCH_SECONDS = 0.2
# Octave can look up no file while it stands in a folder that has been deleted.
_LEAVE = b'builtin ("cd", builtin ("getenv", "OCT2PY_TEMP_DIR")); '
_ENDED = "Octave ended or crashed before it gave a result"


class OctaveProcess:
    """Starts in the background: the first request waits for it."""

    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.folder = Path(tempfile.mkdtemp(prefix="octnn-")).resolve()
        self._host = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("host.py")), str(self.folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env=self._environment(),
            # Ctrl-C is for the caller, who then ends this process. The second line says so on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.stop = weakref.finalize(self, _stop, self._host, self.folder, os.getpid())
        write_stand_ins(self.folder / "drawing")
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=_pass_lines, args=[self._host.stdout, self._answers], daemon=True).start()
        self._has_answered = False

    def exchange(self, request: dict[str, Any], timeout: float | None) -> dict[str, Any]:
        """Octave's reply. If none comes, for any reason, the process is ended."""
        from octnn.files.mat import read_mat, write_mat

        if not self._has_answered:
            self._has_answered = True
            self.exchange({**request, **_GREETING, "folder": str(self.folder)}, _START_SECONDS)
            request = {**request, "fresh": True}
        write_mat(self.folder / "request.mat", request)
        reply = self.folder / "reply.mat"
        reply.unlink(missing_ok=True)
        try:
            self._ask(_LEAVE * request["fresh"] + b"__octnn_serve__\n", timeout)
            if not reply.exists():
                raise OctaveError(_ENDED, kind="exit")
        except BaseException:
            self.stop()
            raise
        return read_mat(reply)["reply"]

    def _ask(self, command: bytes, timeout: float | None) -> None:
        assert self._host.stdin
        with contextlib.suppress(OSError):  # A closed pipe, which is EPIPE here and EINVAL on Windows.
            self._host.stdin.write(command)
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while (left := deadline - time.monotonic()) > 0:
            try:
                answer = self._answers.get(timeout=min(left, _WATCH_SECONDS)).strip()
            except queue.Empty:
                self._check_memory()
                continue
            if answer == b"done":
                return
            no_start = f"{self.installation.executable} does not start as Octave. Run `octnn doctor`."
            raise OctaveError(no_start if answer == b"no start" else _ENDED, kind="exit")
        raise OctaveError(f"Octave did not finish within {timeout:g} s", kind="timeout")

    def _check_memory(self) -> None:
        """Printed text is held in memory, so code that prints without end would take the machine down."""
        import psutil

        with contextlib.suppress(psutil.Error):
            family = psutil.Process(self._host.pid).children(recursive=True)
            used = max((child.memory_info().rss for child in family), default=0)
            if used > max(2**30, 2 * psutil.virtual_memory().available):
                raise OctaveError("Octave was ended, as it was about to use up the memory", kind="exit")

    def _environment(self) -> dict[str, str]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().startswith(("OCT2PY_", "OCTAVE_CLI_OPTIONS"))
        }
        # The options are part of the command, as oct2py also runs it bare to ask for the version.
        options = ["--norc", "--no-history", "--no-window-system"]
        # On Windows oct2py hands quotes on as part of the name, so a folder with a space must go on PATH.
        program, search_path = self.installation.executable, os.environ.get("PATH", os.defpath)
        return {
            # On a busy machine the threads of Octave's BLAS wait for each other, and are many times slower.
            "OPENBLAS_NUM_THREADS": "1",
            **inherited,
            **self.installation.environment,
            "OCTAVE_EXECUTABLE": shlex.join([program.name, *options]),
            "PATH": f"{program.parent}{os.pathsep}{search_path}",
            "OCTNN_USERS_PATH": search_path,
            "OCTNN_HELPERS": str(OCTAVE_FOLDER / "bridge"),
            "OCT2PY_LOAD_OCTAVERC": "false",
            "OCT2PY_BACKEND": "disable",
            "OCT2PY_TEMP_DIR": str(self.folder),
            **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(self.folder)),
        }


# The first request does nothing, so that no timeout of the user's pays for the start.
_GREETING = {"name": "pi", "arguments": (), "nout": 0.0, "path": ()}


def _pass_lines(stream: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def _stop(host: "subprocess.Popen[bytes]", folder: Path, owner: int) -> None:
    if os.getpid() != owner:  # A forked child has this finaliser too.
        return
    from octnn.bridge.family import kill_family

    kill_family(host.pid)
    host.wait()
    assert host.stdin
    host.stdin.close()
    shutil.rmtree(folder, ignore_errors=True)
