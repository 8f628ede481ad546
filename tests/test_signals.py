"""SIGTERM leaves no process and no temporary folder, whichever side is at work."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.processes import has_ended

SPINS_IN_OCTAVE = "fclose(fopen(getenv('MARK'), 'w')); while x > 0, end"
SPINS_IN_PYTHON = "open(__import__('os').environ['MARK'], 'w').close()\n    while True: pass"


@pytest.mark.parametrize(
    ("words", "octave_code", "python_code"),
    [
        ("compare f.m f.py --arg x=1", SPINS_IN_OCTAVE, "pass"),
        ("compare f.m f.py --arg x=1", "", SPINS_IN_PYTHON),
        ("run main.m", SPINS_IN_OCTAVE, "pass"),
        ("port main.m -o out", SPINS_IN_OCTAVE, "pass"),
    ],
)
def test_sigterm_leaves_nothing(tmp_path, words, octave_code, python_code):
    scratch, work, mark = tmp_path / "scratch", tmp_path / "work", tmp_path / "mark"
    scratch.mkdir()
    work.mkdir()
    (work / "f.m").write_text(f"function y = f(x)\n{octave_code}\ny = x;\nend\n")
    (work / "f.py").write_text(f"def f(x):\n    {python_code}\n    return x\n")
    (work / "main.m").write_text("f(1)\n")
    environment = os.environ | {"TMPDIR": str(scratch), "MARK": str(mark)}
    with subprocess.Popen(
        [sys.executable, "-m", "octnn", *words.split()], cwd=work, env=environment
    ) as command:
        while command.poll() is None and not mark.exists():
            time.sleep(0.02)
        family = psutil.Process(command.pid).children(recursive=True)
        assert family and os.listdir(scratch)
        command.terminate()
        time.sleep(0.002)
        command.terminate()
    assert command.returncode == 128 + signal.SIGTERM
    assert os.listdir(scratch) == []
    assert all(map(has_ended, family))
