import json
import signal
import subprocess
import sys
from itertools import takewhile

import pytest

OCTAVE = "function y = f(X)\n  y = std(X);  % </li><script>alert(1)</script> [red] \x1b[2J\nend"
WRONG = b"\xef\xbb\xbf# caf\xc3\xa9\r\ndef f(X):\r\n    return X.std(axis=0)  # spread\r\n"
INPUT = "--arg", "X=rand(5, 3)"


@pytest.fixture
def pair(write, tmp_path):
    (tmp_path / "f.py").write_bytes(WRONG)
    return write("f.m", OCTAVE), tmp_path / "f.py"


def test_the_report_the_page_and_the_fix(cli, pair, tmp_path):
    shown = cli("compare", *pair, *INPUT, "--html", tmp_path / "report.html")
    assert (shown.exit_code, pair[1].read_bytes()) == (1, WRONG)
    assert "std-normalisation (f.py, line 3)" in shown.stdout
    assert "[red]" in shown.stdout and "\x1b" not in shown.stdout
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;" in page and "<script" not in page and "<rect" in page and "http" not in page

    fixed = cli("compare", *pair, *INPUT, "--fix", "--json")
    assert (fixed.exit_code, json.loads(fixed.stdout)["verdict"]) == (0, "same")
    assert pair[1].read_bytes() == WRONG.replace(b"axis=0", b"axis=0, ddof=1")


@pytest.mark.parametrize("option", ["--html", "--save-cases"])
def test_a_users_file_is_not_overwritten(cli, pair, option):
    done = cli("compare", *pair, *INPUT, option, pair[1])
    assert (done.exit_code, "choose another name" in done.stderr, pair[1].read_bytes()) == (2, True, WRONG)


def test_errors_are_json_too(cli, pair):
    for words in [pair[0], "absent.py"], ["absent.m", pair[1]], pair[::-1], [*pair, "--allow", "anything"]:
        done = cli("compare", *words, "--json")
        assert (done.exit_code, json.loads(done.stdout)["verdict"]) == (2, "error")


def test_watch_compares_again_after_each_save(pair):
    words = [sys.executable, "-m", "octnn", "compare", *pair, *INPUT, "--watch"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:

        def next_report():
            return "".join(takewhile(lambda line: not line.startswith("Watching"), watcher.stdout))

        try:
            assert "different" in next_report()
            pair[0].write_text("function y = f(X)\n  y = std(X, 1);\nend")
            assert "same on 1 input" in next_report()
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 130


def test_fix_breaks_no_function_that_agrees(cli, write, tmp_path):
    write("f.m", "function y = f(x)\n  y = std(x);\nend")
    write("g.m", "function y = g(x)\n  y = std(x, 1);\nend")
    text = "def spread(x):\n    return x.std()\n"
    text += "def f(x):\n    return spread(x)\ndef g(x):\n    return spread(x)\n"
    done = cli("compare", tmp_path, write("both.py", text), "--arg", "x=rand(5, 1)", "--fix")
    assert (done.exit_code, (tmp_path / "both.py").read_text()) == (1, text)
    assert "would make g differ" in done.stderr
