"""`%load_ext octnn`, in a real IPython."""

import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from octnn.translate import Snippet


@pytest.fixture(scope="module")
def ipython(tmp_path_factory):
    main, config = sys.modules["__main__"], Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path_factory.mktemp("ipython")))
    shell.run_line_magic("load_ext", "octnn")
    yield shell
    InteractiveShell.clear_instance()
    sys.modules["__main__"] = main


@pytest.fixture
def shell(ipython, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ipython.reset(new_session=False)
    return ipython


def cells(shell, *texts):
    for text in texts:
        shell.run_cell(text).raise_error()
    return shell.user_ns


def test_variables_go_in_and_out(shell, capsys):
    setup = "from numpy import *\nX = arange(6).reshape(3, 2); theta = ones(2); lambda_ = 2; m = 3"
    left = cells(
        shell,
        setup + "\ndef twice(v): return 2 * v",
        "%%octnn_run\ntheta += lambda; row = twice(sum(X)); f = @(x) x / m;\nm",
        "%%octnn_run\nfunction y = g(x), y = -x; end",
        "%%octnn_run\nshape = g(size(row)); third = f(1);",
    )
    assert (left["theta"].tolist(), left["row"].tolist(), left["shape"].tolist()) == (
        [3, 3],
        [[12, 18]],
        [[-1, -2]],
    )
    assert (left["third"], left["f"](6)) == (1 / 3, 2)
    assert (type(left["m"]), left["X"].dtype, left["sum"]) == (int, int, np.sum)
    assert capsys.readouterr().out == "m = 3\n"


def test_options_choose_the_variables(shell):
    left = cells(shell, "a, b, c = 1, 2, 3", "%%octnn_run -i a,c -o d\nd = exist('b', 'var') + a; c = 0;")
    assert (left["c"], left["d"]) == (3, 1)


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("\ndisp('so far');\nx = [1 2](3);", "so far\nError: line 2: index (3): out of bound"),
        ("\nx = 1;\ny = (;", "Error: line 2: syntax error"),
        (" -i z\nx = z;", "Error: the notebook has no variable z"),
        (" -o z\nx = 1;", "Error: the cell leaves no variable z"),
        (" --what\nx = 1;", "Error: No such option"),
    ],
)
def test_an_error_is_one_line_and_changes_no_variable(shell, capsys, cell, shown):
    assert not shell.run_cell(f"%%octnn_run{cell}").success
    assert capsys.readouterr().out.startswith(shown)
    assert "x" not in shell.user_ns


@pytest.mark.parametrize(
    ("setup", "cell", "name", "expected"),
    [
        (
            "X = np.arange(6).reshape(3, 2); t = np.ones((2, 1)); lambda_ = 2",
            "h = X * t + lambda",
            "h",
            [3, 7, 11],
        ),
        (
            "v = [1, 2]; r = np.array([[1, 2]])",
            "for i = 1:2, v(i) /= 2; r(i) /= 4; end\nr * v",
            "r",
            [0.25, 0.5],
        ),
        ("v = np.array([1, np.nan, 3])", "[m, k] = max(v)", "k", 3),  # where NumPy's own way fails
        ("max = 3", "if max > 5, z = 1; end\ny = 2 * max; disp(y)", "y", 6),
    ],
)
def test_a_ported_cell_is_proven_and_can_be_pasted(shell, setup, cell, name, expected):
    before = dict(cells(shell, f"import numpy as np; {setup}"))
    ported = shell.run_cell_magic("octnn_port", "", cell)
    assert ported.proof.verdict == "verified", ported
    np.testing.assert_equal(shell.user_ns, before)
    np.testing.assert_equal(cells(shell, ported.code)[name], expected)


def test_a_wrong_translation_is_not_verified(shell, monkeypatch):
    monkeypatch.setattr("octnn.notebook.porting.snippet", lambda *given, **how: Snippet("x + 2", [], "", []))
    cells(shell, "x = 1")
    proof = shell.run_cell_magic("octnn_port", "", "x + 1").proof
    assert (proof.verdict, proof.detail) == ("different", "ans: expected 2, got 3")


def test_a_cell_that_cannot_run_is_unverified_and_its_text_stays_text(shell, tmp_path):
    ported = shell.run_cell_magic("octnn_port", "", "csvwrite('out.csv', 1);\ny = unset + 1 % <script>")
    assert ported.proof.verdict == "unverified" and "'unset' undefined" in ported.proof.detail
    assert "&lt;script&gt;" in ported._repr_html_() and "<script>" not in ported._repr_html_()
    assert not list(tmp_path.iterdir())
