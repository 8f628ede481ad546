"""What can be compared, and where its inputs come from."""

import json
from pathlib import Path

import numpy as np
import pytest

import octnn
from octnn.compare.batch import Inputs, compare_paths
from octnn.compare.fixing import apply_patch
from octnn.compare.model import overall
from octnn.compare.python import sandbox
from octnn.compare.recording import write_recording
from octnn.errors import InputError

COST = "function J = computeCost(X, y, theta)\n  J = sumsq(X * theta - y) / (2 * rows(X));\nend"
COST_IN_PYTHON = "def compute_cost(X, y, theta):\n    return ((X @ theta - y) ** 2).sum() / (2 * len(X))\n"
SCRIPT = """
    clear; close all
    data = load('data/points.txt');
    total = 0;
    for i = 1:rows(data)
      total += data(i, 1);
    end
    h = plot(data); pause;
    noise = rand(2, 1);
    spread = std(data);
"""
SCRIPT_IN_PYTHON = """
    import numpy as np
    data = np.loadtxt("data/points.txt")
    total = 0
    for i in range(len(data)):
        total += data[i, 0]
    input("Enter goes on")
    noise = np.random.rand(2)
    {last}
"""


def compare_cost(X, y, theta):
    return ((X @ theta - y) ** 2).sum() / (2 * len(X))


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Title"}, *code], "nbformat": 4})


@pytest.fixture
def run(bench):
    def run(octave, python, name=None, allow=(), **inputs):
        bench.forget()
        return compare_paths(bench, octave, python, name, Inputs(**inputs), allow)

    return run


def test_folders_pair_by_name_and_use_the_catalogue(run, write, tmp_path):
    write("m/computeCost.m", COST)
    write("m/sigmoid.m", "function g = sigmoid(z)\n  g = 1 ./ (1 + exp(-z));\nend")
    write("m/lonely.m", "function y = lonely()\n  y = 1;\nend")
    write("m/ex1.m", "error('a script that nobody named')")
    write("py/costs.py", COST_IN_PYTHON)
    write("py/sigmoid.py", "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(z))")
    batch = run(tmp_path / "m", tmp_path / "py")
    assert [(each.name, each.verdict) for each in batch.results] == [
        ("computeCost", "same"),
        ("sigmoid", "different"),
    ]
    assert batch.results[0].agreeing_inputs > 1
    assert batch.skipped == ["lonely: no Python function has this name"]
    assert (overall(batch.results), overall([])) == ("different", "error")
    with pytest.raises(InputError, match="no Octave function here has a twin"):
        run(tmp_path / "py", tmp_path / "py")


def test_a_notebook_gives_definitions_only_and_is_fixed_in_place(run, write, tmp_path):
    cells = (
        "%matplotlib inline\nimport numpy as np\nimport absent_module\nHALF = np.float64(0.5)",
        f"RAN = {str(tmp_path / 'ran')!r}\nopen(RAN, 'w')\nsent = open(RAN, 'w')",
        "def computeCost(X, y, theta):\n    return 0",
        "def computeCost(X, y, theta):\n    e = X @ theta - y\n    return HALF * (e @ e)\n\nprint 'Python 2'",
    )
    octave, file = write("computeCost.m", COST), write("work.ipynb", notebook(*cells))
    [result] = run(octave, file).results
    finding = result.as_json()["findings"][0]
    assert (finding["kind"], finding["cell"], finding["line"]) == ("constant-factor", 5, 3)
    apply_patch(file, result.candidate.text, result.mended)
    assert run(octave, file).results[0].verdict == "same"
    stored = ["".join(cell["source"]) for cell in json.loads(file.read_text())["cells"][1:]]
    assert (stored[:3], stored[3].endswith("\n\nprint 'Python 2'")) == (list(cells[:3]), True)
    assert not (tmp_path / "ran").exists()


def test_a_notebook_constant_that_a_skipped_cell_changes_is_not_used(run, write):
    file = write("work.ipynb", notebook("k = 2", "k = measure()", "def f(x):\n    return k * x"))
    [result] = run(write("f.m", "function y = f(x)\n  y = 2 * x;\nend"), file, expressions=["x=1"]).results
    assert (result.verdict, "k has no value" in result.error) == ("error", True)


def test_outputs_may_come_from_several_functions(run, write):
    octave = write("f.m", "function [J, g] = f(x)\n  J = x' * x; g = 2 * x;\nend")
    python = write("f.py", "def cost(x):\n    return x @ x\ndef gradient(x):\n    return 2 * x")
    assert run(octave, python, "cost,gradient", expressions=["x=rand(3, 1)"]).results[0].verdict == "same"


@pytest.mark.parametrize(
    ("last", "verdict", "kinds"),
    [
        ("spread = data.std(axis=0, ddof=1)", "same", []),
        ("sigma = data.std(axis=0, ddof=1)", "same", []),
        ("spread = data.std(axis=0)", "different", ["std-normalisation"]),
        ("sigma = data.std(axis=0)", "different", ["missing-output"]),
    ],
)
def test_scripts_are_compared_by_their_variables(run, write, last, verdict, kinds):
    write("data/points.txt", "1.5 2\n3 4.25\n5 9\n")
    [result] = run(write("s.m", SCRIPT), write("s.py", SCRIPT_IN_PYTHON.format(last=last))).results
    assert (result.verdict, [finding.kind for finding in result.findings]) == (verdict, kinds)


def test_scripts_with_nothing_in_common_are_an_error(run, write):
    assert run(write("s.m", "a = 1;"), write("s.py", "b = 2")).results[0].verdict == "error"


def test_calls_are_recorded_from_an_unattended_script(run, write, tmp_path):
    script = """
        clear all; figure; pause;
        for n = 1:3
          f(n * [1 2]);
          if input('q to exit: ', 's') == 'q', break; end
        end
        f(-7);
        save result.txt n
        try, submit(); end
    """
    posts = "if false, urlread('', 'post', {}); end"
    write("submit.m", f"function submit()\n  fclose(fopen('{tmp_path}/submitted', 'w'));\n{posts}\nend")
    octave, script = write("f.m", "function y = f(x)\n  y = abs(x);\nend"), write("ex1.m", script)
    python = write("f.py", "def f(x):\n    return x * 1")
    before = sorted(tmp_path.iterdir())
    [result] = run(octave, python, script=script).results
    assert [trial.agrees for trial in result.trials] == [True, False]
    assert result.notes[0] == "ex1.m made 2 calls, of which 2 are the inputs."
    assert sorted(tmp_path.iterdir()) == before
    with pytest.raises(InputError, match="never runs a submit script"):
        run(octave, python, script=tmp_path / "submit.m")
    assert "never calls f" in run(octave, python, script=write("idle.m", "x = 1;")).results[0].error


def test_missing_and_misspelt_arguments_are_named(run, write, tmp_path):
    octave, python = write("computeCost.m", COST), write("cost.py", COST_IN_PYTHON)
    octnn.save(tmp_path / "args.mat", X=np.eye(2), y=[1, 2])
    assert "needs a value for theta" in run(octave, python, files=[tmp_path / "args.mat"]).results[0].error
    assert "no parameter Theta" in run(octave, python, expressions=["Theta=1"]).results[0].error
    given = {"files": [tmp_path / "args.mat"], "expressions": ["theta=y / 3"]}
    assert run(octave, python, **given).results[0].verdict == "same"


def test_recorded_cases_need_no_octave(run, write, tmp_path, cli, monkeypatch):
    octave = write("f.m", "function [y, r] = f(x)\n  y = x + rand(size(x)); r = sum(x - mean(x));\nend")
    text = "import numpy as np\ndef f(x):\n    return x + np.random.rand(9), np.sum(x / 3 - x.mean() / 3) * 3"
    write_recording(
        tmp_path / "cases.mat", run(octave, write("f.py", text), expressions=["x=rand(9, 1)"]).results
    )
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-octave-here")
    assert cli("compare", tmp_path / "cases.mat", tmp_path / "f.py").exit_code == 0
    assert cli("compare", tmp_path / "cases.mat", write("f.py", text.replace("x + ", "x - "))).exit_code == 1


def test_cases_of_format_version_1_still_open():
    stored = Path(__file__).with_name("cases-version-1.mat")
    assert octnn.testing.assert_matches(stored, compare_cost).agreeing_inputs == 3


def test_assert_matches_passes_the_callers_own_arguments(write):
    octave = write("f.m", "function y = f(x)\n  y = x / 2;\nend")

    def halve(x):
        y = np.zeros_like(x)
        y[:] = x / 2
        return y

    assert octnn.testing.assert_matches(octave, halve, np.array([1.0, 3.0])).verdict == "same"
    with pytest.raises(AssertionError, match=r"(?s)integer-truncation.*dtype=float"):
        octnn.testing.assert_matches(octave, halve, np.array([1, 3]))
    assert "<svg" in octnn.testing.compare(octave, lambda x: x, [1.0, 3.0])._repr_html_()


def test_a_function_reaches_a_process_that_is_not_forked(write, monkeypatch):
    monkeypatch.setattr(sandbox, "FORKS", False)
    factor = 2
    octave = write("f.m", "function y = f(x)\n  y = 2 * x;\nend")
    assert octnn.testing.assert_matches(octave, lambda x: factor * x, 1.5).agreeing_inputs == 1


def test_variables_paired_by_value_are_named(run, write):
    [result] = run(
        write("s.m", "low = [1 2]; high = [3 4];"), write("s.py", "most = [1, 2]\nleast = [3, 4]")
    ).results
    assert "paired by value: low = most, high = least" in result.headline


def test_an_unreadable_last_definition_is_not_passed_over(run, write):
    file = write("work.ipynb", notebook("def f(x):\n    return x", "def f(x):\n    return (x"))
    [result] = run(write("f.m", "function y = f(x)\n  y = x;\nend"), file, expressions=["x=1"]).results
    assert (result.verdict, "not valid Python 3" in result.error) == ("error", True)


def test_a_callable_runs_in_a_copy_of_the_working_folder(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("offset.txt", "2")

    def port(x):
        Path("junk").touch()
        return x + np.loadtxt("offset.txt")

    octnn.testing.assert_matches(
        write("f.m", "function y = f(x)\n  y = x + 2; fclose(fopen('junk', 'w'));\nend"), port, 1.5
    )
    assert not (tmp_path / "junk").exists()


@pytest.mark.parametrize(
    ("octave", "python"),
    [
        ("a = 1; train_err = 1.5; test_err = 2.5;", "a = 1\nerr_train = 2.5\nerr_test = 1.5"),
        ("for i = 1:3, end\n[best, i] = max([4 9]);", "best, i = 9, 99"),
        ("p = [0.9 1.3e-18];", "p = [0.9, 2.9e-15]"),
        ("integral = 0.7 / 3;", "integral = 0.7 * 0.3333331"),
    ],
)
def test_scripts_that_differ(run, write, octave, python):
    assert run(write("s.m", octave), write("s.py", python)).results[0].verdict == "different"


@pytest.mark.parametrize("cell", ["k.update(by=3)", "if True:\n    def f(x):\n        return 3 * x"])
def test_what_a_skipped_cell_changes_is_not_compared(run, write, cell):
    file = write("work.ipynb", notebook("k = {'by': 2}\ndef f(x):\n    return k['by'] * x", cell))
    assert (
        run(write("f.m", "function y = f(x)\n  y = 2 * x;\nend"), file, expressions=["x=1"])
        .results[0]
        .verdict
        == "error"
    )


def test_a_broken_file_in_a_folder_is_an_error(run, write, tmp_path):
    write("computeCost.m", COST)
    write("utils.py", COST_IN_PYTHON + "oops(")
    assert "SyntaxError" in run(tmp_path, tmp_path).results[0].error


def test_a_misspelt_optional_argument_is_not_dropped(run, write, tmp_path):
    octave = write(
        "f.m", "function y = f(x, lambda)\n  if nargin < 2, lambda = 0; end\n  y = x + lambda;\nend"
    )
    python = write("f.py", "def f(x, k=0):\n    return x - k")
    for name, verdict in ("lambda_", "different"), ("lamda", "error"):
        octnn.save(tmp_path / "args.mat", x=1.5, **{name: 2})
        assert run(octave, python, files=[tmp_path / "args.mat"]).results[0].verdict == verdict


def test_no_recording_leaves_a_function_out(run, write, tmp_path):
    write("f.m", "function y = f()\n  y = 1;\nend")
    write("g.m", "function y = g()\n  error('no');\nend")
    batch = run(tmp_path, write("both.py", "def f():\n    return 1\ndef g():\n    return 1"))
    with pytest.raises(InputError, match="nothing was saved, because of g"):
        write_recording(tmp_path / "cases.mat", batch.results)
