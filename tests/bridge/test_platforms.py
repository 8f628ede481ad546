"""What differs on Windows and macOS, as far as Linux can imitate it."""

import errno
import os
import re
import shutil
import sys

import numpy as np
import pytest

import octnn
from octnn import runtime as rt
from octnn.bridge import process
from octnn.bridge.locate import find_octave
from tests.runtime.oracle import disagreements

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


INT64_USES = """
    x; x(2); x(:, 1); x(:); x'; x + 1; x(1) * 2.5; -x; x / 2; x .^ 2; abs(x); [x, x]; [x(1), 2.5]; [x; 1 2]
    sum(x); cumsum(x); prod(x); max(x); min(x(:)); max(x, 2); sort(x); unique(x); mod(x, 2); rem(x, 3)
    reshape(x, 1, 4); repmat(x, 1, 2); fliplr(x); round(x); floor(x); sign(x); diff(x); diag(x)
    zeros(2, 'int64'); ones(1, 'int64'); cast(2, 'int64'); num2cell(x); double(x); x > 2; bitand(x, 1)
    int64([1e30 -1e30 NaN]); uint64([1e30 -1]); intmin('int64'); int64(intmax('uint64')); uint64(x)
    median(x); circshift(x, 1); cat(3, x, x); bitshift(x, 1); arrayfun(@(v) v, x); typecast(1, 'int64')
    triu(x); int8(x * 99); x * [1; 2]
"""


@pytest.fixture
def numbers_as_on_windows(monkeypatch):
    """There `longlong` is the default integer, and `longdouble` is a double."""

    class DefaultInteger:
        def __eq__(self, type_code):
            return type_code in "lq"

    monkeypatch.setattr("octnn.runtime.values._DEFAULT_INTEGER", DefaultInteger())
    monkeypatch.setattr("octnn.runtime.classes._WIDEST_FLOAT", np.float64)


def test_int64_keeps_its_class_where_it_is_the_default_integer(octave, numbers_as_on_windows):
    uses = [
        f"a = {use};" for line in INT64_USES.split("\n") if line for use in re.split(r"; (?![^[]*\])", line)
    ]
    uses += ["x(3, 3) = 2.5;", "x(1) = 7;", "a = [1 2]; a(1) = x(1);", "x(:, 1) = [];", "for a = x, end"]
    assert not disagreements(octave, [f"x = int64([5 -2; 3 4]); {use}" for use in uses])


def test_int64_is_never_rounded_in_silence(numbers_as_on_windows):
    assert rt.int64(1e30) == 2**63 - 1
    with pytest.raises(rt.Unsupported, match=r"beyond 2\^53"):
        rt.minus(rt.intmax("int64"), 1)
