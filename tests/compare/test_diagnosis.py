import csv
from pathlib import Path

import pytest

from octnn.compare.batch import Inputs, compare_paths

PAIRS = Path(__file__).with_name("pairs")
ROWS = list(csv.DictReader((PAIRS / "index.tsv").read_text().splitlines(), delimiter="\t"))


def named(result):
    return [(finding.kind, finding.line) for finding in result.findings if not finding.convention]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["kind"])
def test_each_kind_is_named_placed_and_mended(bench, row, tmp_path):
    folder = PAIRS / row["case"]

    def compare(port):
        octave, inputs = folder / f"{row['function']}.m", Inputs([folder / "args.mat"])
        return compare_paths(bench, octave, port, None, inputs, ()).results[0]

    bad = compare(folder / "bad.py")
    assert (compare(folder / "good.py").verdict, bad.verdict) == ("same", "different")
    assert named(bad) == [(row["kind"], int(row["bad_line"]))]
    (tmp_path / "mended.py").write_text(bad.mended)
    assert compare(tmp_path / "mended.py").verdict == "same"


def test_three_mistakes_and_the_first_variable(check):
    octave = """
        function s = f(v, n)
          A = reshape(v, n, []);
          spread = std(A);
          s = 0;
          for k = 1:n
            s += spread(k) * k;
          end
        end
    """
    python = """
        def f(v, n):
            A = v.reshape(n, -1)
            spread = A.std(axis=0)
            s = 0
            for k in range(1, n):
                s += spread[k - 1] * k
            return s
    """
    result = check(octave, python, "v=rand(12, 1)", "n=3")
    assert named(result) == [("reshape-order", 3), ("std-normalisation", 4), ("range-end", 6)]
    assert [(side.name, side.line) for side in result.divergence] == [("A", 2), ("A", 3)]


def test_the_trace_places_a_factor_at_its_source(check):
    octave = "function J = f(e)\n  total = sumsq(e);\n  half = total / 2;\n  J = half * 3;\nend"
    python = """
        def f(e):
            total = e @ e
            half = total
            J = half * 3
            return J
    """
    assert named(check(octave, python, "e=rand(5, 1)")) == [("constant-factor", 4)]


def test_nan_from_log_of_zero(check):
    octave = "function H = f(p)\n  p = p(p > 0);\n  H = -sum(p .* log(p));\nend"
    result = check(octave, "def f(p):\n    return -np.sum(p * np.log(p))", "p=[0.3 0 0.7]")
    assert named(result) == [("log-of-zero", 3)]
    assert result.mended


def test_a_port_that_raises_is_mended_too(check):
    result = check("function C = f(A)\n  C = A * A';\nend", "def f(A):\n    return A * A.T", "A=rand(2, 3)")
    assert named(result) == [("elementwise-product", 3)]


def test_a_constant_outside_the_function(check):
    python = "RADIUS = 3958.8\ndef f(x):\n    return RADIUS * x"
    assert "RADIUS = 6371" in check("function y = f(x)\n  y = 6371 * x;\nend", python, "x=0.3").mended


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("np.sin(x).dot(np.diag([np.e] * 4))", "constant-factor"),
        ("np.sin(x[[2, 0, 3, 1]])", "permutation"),
        ("np.tanh(x)", "unexplained"),
        ("np.sin(x[:2].tolist() * 4)", "shape"),
    ],
)
def test_without_a_patch_the_numbers_speak(check, body, kind):
    octave = "function y = f(x)\n  for k = 1:4, y(k, 1) = sin(x(k)); end\nend"  # No one line gives y.
    result = check(octave, f"def f(x):\n    return {body}", "x=rand(4, 1)")
    assert (named(result), result.mended) == ([(kind, 3)], None)


def test_an_edit_that_fits_only_by_luck_is_no_patch(check):
    octave = "function n = f(x)\n  n = sum(x > 0.5);\nend"
    result = check(octave, "def f(x):\n    return np.sum(x**2 > 0.5)", "x=[0.6 0.9 0.1 0.65 0.8 0.3]")
    assert "+ 1" not in (result.mended or "") and "* 2" not in (result.mended or "")
    assert result.verdict == "different"
