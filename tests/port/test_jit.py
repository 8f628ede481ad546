"""`port --jit`, with real Numba."""

import ast
import itertools
import runpy
import sys

import numba
import numpy as np
import pytest

from octnn import runtime as rt
from octnn.runtime.compiler import rewriting, twins
from tests.port.folders import lay_out, ported
from tests.port.translating import translated

pytestmark = pytest.mark.filterwarnings("error:.* runs as plain Python")

SQUARES = """function s = squares(n)
  if n == 7, error('squares: %d is unlucky', n); end
  s = 0;
  for i = 1:n
    s = s + i * n;
  end
end"""
WALK = """function [v, last] = walk(v, k, tolerance)
  seen = false(1, numel(v));
  while tolerance < 1
    last = v(k) / half(k - 1);
    tolerance = tolerance * 2;
  end
  for i = numel(v):-1:1
    seen(i) = v(i) > 1;
    v(i) = v(i) + seen(i) + last;
  end
end
function y = half(x)
  y = x / 2;
end"""


def compiled_result(function, *arguments):
    """Without Python to fall back on."""
    return rewriting.dispatcher_of(function.__wrapped__.__wrapped__)(*arguments)


def test_compiled_ports_are_proven_and_give_octaves_result_or_an_error(cli, tmp_path):
    main = "a = squares(5);\n[b, c] = walk([1 2.5 3], 2, 0.3);\n[b, c] = walk([1 2.5], 1.5 - 0.5, 0.6);"
    source, out = lay_out(tmp_path / "m", squares=SQUARES, walk=WALK, main=main), tmp_path / "py"
    code, results = ported(cli, source, out, "--from", source / "main.m", "--jit")
    assert (code, {each["verdict"] for each in results.values()}) == (0, {"verified"})
    squares, walk = (runpy.run_path(out / f"{name}.py")[name] for name in ("squares", "walk"))

    assert compiled_result(squares, 1000) == 500_500_000
    assert list(out.glob("__pycache__/squares*.nbi"))
    with pytest.raises(OverflowError):
        compiled_result(squares, 2**22)
    assert squares(2**22) == pytest.approx(2**65 + 2**43)
    with pytest.raises(rt.Error, match="7 is unlucky"):
        squares(7)

    v = np.array([1.0, 2.5])
    result, last = compiled_result(walk, v, 2, 0.3)
    assert (result.tolist(), last, v.tolist()) == ([6, 8.5], 5, [1, 2.5])
    assert walk(v, 1, 0.3)[1] == np.inf
    for k in (0, -1, 1.5, 3):
        with pytest.raises((rt.Error, rt.ShapeError, IndexError)):
            walk(v, k, 0.3)
    with pytest.raises((UnboundLocalError, rt.Error)):
        walk(v, 1, 2.5)


@pytest.mark.parametrize(
    ("body", "is_compiled"),
    [
        ("for i = 1:n, s = s + mod(i / 3, 0.3); end", True),
        ("for t = 0:0.3:n, s = s + round(t); end", True),
        ("A = ones(n); [r, c] = size(A); for i = 1:r, s += A(i, c); end", True),
        ("s = n + 1;", False),
        ("for i = 1:n, s = s + rand(); end", False),
        ("for i = 1:n, disp(i); end", False),
        ("for i = 1:n, s = s + sum(ones(i, 1)); end", False),
        ("for i = 1:n, s = s + f(n - 1); end", False),
        ("for i = 1:n, s = s + sqrt(s - 5); end", False),
        ("global g\nfor i = 1:n, s = s + g; end", False),
    ],
)
def test_only_loops_on_real_numbers_are_compiled(tmp_path, body, is_compiled):
    sources = {"f": f"function s = f(n)\ns = 0;\n{body}\nend"}
    assert ("@rt.jit" in translated(tmp_path, sources, {"f": [(3.0,)]}, jit=True)["f"].text) == is_compiled


def test_twins_give_what_their_originals_give():
    mod, rem, rounded, last_turn, colon = twins.mod, twins.rem, twins.rounded, twins.last_turn, twins.colon
    remainder = twins.OPERATORS[ast.Mod]
    numbers = numba.njit(lambda a, b: (mod(a, b), rem(a, b), rounded(a), remainder(a, 2)))
    ranges = numba.njit(lambda a, b: (last_turn(1, b), colon(0, a, b)))
    values = [0.0, -0.0, 0.1, 0.3, 0.5, 0.49999999999999994, 1.0, 2.5, -2.5, 3.0, -3.0, 7.0]
    for a, b in itertools.product([*values, 2.0**60, np.inf, np.nan], repeat=2):
        with np.errstate(all="ignore"):
            expected = rt.mod(a, b), rt.rem(a, b), rt.round(a), np.float64(a) % 2
        assert list(map(repr, numbers(a, b))) == [repr(float(each)) for each in expected], (a, b)
    for a, b in itertools.product(values, repeat=2):
        if a and b / a >= 1:
            turn, steps = ranges(a, b)
            assert (turn, steps.tolist()) == (rt.last_turn(1, b), rt.colon(0, a, b)[0].tolist())


def test_an_edit_that_numba_cannot_take_runs_in_python(tmp_path):
    file = tmp_path / "f.py"
    file.write_text("from octnn import runtime as rt\n@rt.jit\ndef f(n):\n    return rt.num2str(n)\n")
    with pytest.warns(UserWarning, match="f runs as plain Python"):
        assert runpy.run_path(file)["f"](3) == "3"


def test_without_numba_it_says_what_to_install(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    done = cli("port", lay_out(tmp_path / "m", squares=SQUARES), "-o", tmp_path / "py", "--jit")
    assert (done.exit_code, "pip install numba" in done.stderr) == (2, True)
