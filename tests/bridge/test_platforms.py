"""What differs on Windows and macOS, as far as Linux can imitate it."""

import errno
import os
import shutil
import sys

import pytest

import octnn
from octnn.bridge import process
from octnn.bridge.locate import find_octave

# Without `pty`, oct2py takes its Windows road: pipes, and a command line whose quotes are kept.
AS_ON_WINDOWS = """
import shlex, sys, types
import pexpect
import metakernel.pexpect as spawning
from pexpect.popen_spawn import PopenSpawn

spawning.pty, spawning.PopenSpawn = None, PopenSpawn
spawning.shlex = types.SimpleNamespace(split=lambda text, posix: shlex.split(text, posix=False))
open({mark!r}, "w").close()
"""


@pytest.mark.parametrize("as_on_windows", [False, True])
def test_octave_and_octnn_may_lie_in_folders_with_spaces(tmp_path, monkeypatch, as_on_windows):
    home = tmp_path / "Zoë's Program Files"
    shutil.copytree(process.OCTAVE_FOLDER / "bridge", home / "bridge")
    (home / "octave-cli").symlink_to(find_octave().executable)
    if as_on_windows:
        (home / "sitecustomize.py").write_text(AS_ON_WINDOWS.format(mark=str(tmp_path / "imitated")))
        monkeypatch.setenv("PYTHONPATH", str(home), prepend=os.pathsep)
    monkeypatch.setattr(process, "OCTAVE_FOLDER", home)
    monkeypatch.setattr("tempfile.tempdir", str(home))
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(home / "octave-cli"))
    with octnn.Octave(tmp_path, timeout=60) as octave:
        assert octave.plus(1, 2) == 3
        assert str(home) not in octave.getenv("PATH")
    assert (tmp_path / "imitated").exists() == as_on_windows
    assert not list(home.glob("octnn-*"))


def test_the_newest_octave_of_the_windows_installer_is_found(tmp_path, monkeypatch):
    for version in "9.4.0", "10.3.0":
        program = tmp_path / "GNU Octave" / f"Octave-{version}" / "mingw64" / "bin" / "octave-cli.exe"
        program.parent.mkdir(parents=True)
        program.touch()
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    assert find_octave().executable == program


@pytest.mark.parametrize(("file", "exit_code"), [(None, 141), ("a?.m", 2)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(cli, monkeypatch, file, exit_code):
    def fail():
        monkeypatch.setattr(sys, "platform", "win32")
        raise OSError(errno.EINVAL, "Invalid argument", file)

    monkeypatch.setattr("octnn.cli.doctor.find_octave", fail)
    assert cli("doctor").exit_code == exit_code
