"""Users' code that loops, exits, prints, waits, plots, writes or raises."""

import psutil
import pytest

from tests.processes import has_ended

IDENTITY = "function y = f(x)\n  y = x;\nend"


@pytest.mark.parametrize(
    ("body", "verdict", "words"),
    [
        ("while True: print('x' * 1000)", "error", "did not finish within 0.5 s"),
        ("import subprocess; subprocess.run(['sleep', '987'])", "error", "did not finish"),
        ("raise SystemExit(0)", "error", "f.py:3: the code calls exit"),
        ("import os; os._exit(3)", "error", "exit code 3"),
        ("input()", "error", "f.py:3: the code waits"),
        ("return (", "error", "f.py:3: SyntaxError"),
        ("raise ValueError('no')", "different", "f.py:3: ValueError: no"),
        ("return f(x)", "different", "RecursionError"),
    ],
)
def test_python(check, bench, body, verdict, words):
    check(IDENTITY, "def f(x):\n    return x", "x=1")
    bench.timeout = 0.5 if "finish" in words else 60
    result = check(IDENTITY, f"def f(x):\n    {body}", "x=1")
    assert result.verdict == verdict
    assert words in (result.error or str(result.trials[0].actual.failure))
    sleepers = [
        each for each in psutil.process_iter() if each.as_dict(["cmdline"])["cmdline"] == ["sleep", "987"]
    ]
    assert all(has_ended(each) for each in sleepers)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("y = input('? ');", "f.m:2: input() waits"),
        ("quit", "f.m:2: the code calls quit"),
        ("y = (;", "f.m:2: syntax error"),
        ("error('no');", "f.m:2: no"),
        ("while true, disp(x); end", "did not finish within 0.5 s"),
    ],
)
def test_octave(check, bench, body, words, tmp_path):
    bench.timeout = 0.5 if "finish" in words else 60
    result = check(f"function y = f(x)\n  {body}\nend", "def f(x):\n    return x", "x=1")
    assert (result.verdict, words in result.error) == ("error", True)
    assert result.error.startswith(str(tmp_path))


def test_plots_and_writes_leave_the_folder_unchanged(check, write, tmp_path):
    write("data.txt", "5")
    octave = """
        function y = f(x)
          y = x + load('data.txt');
          plot(x); save('-ascii', 'data.txt', 'x'); mkdir made;
        end
    """
    python = """
        import pathlib
        import matplotlib.pyplot as plt
        def f(x):
            y = x + np.loadtxt("data.txt")
            plt.plot([x]); plt.show()
            pathlib.Path(__file__).with_name("data.txt").write_text(str(x))
            plt.savefig("figure.png")
            return y
    """
    assert check(octave, python, "x=1").verdict == "same"
    assert sorted(each.name for each in tmp_path.iterdir()) == ["data.txt", "f.m", "f.py"]
    assert (tmp_path / "data.txt").read_text() == "5"
