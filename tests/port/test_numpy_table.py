"""The table in docs/translation.md: each row is what the translator writes, and gives Octave's value."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest

from octnn import runtime as rt
from tests.port.language_cases import identical
from tests.port.translating import translated

PAGE = (Path(__file__).parents[2] / "docs" / "translation.md").read_text()
ROWS = re.findall(
    r"^\| `(.+?)` \| `(.+?)` \|", PAGE.split("## Octave to NumPy")[1].split("\n## ")[0], re.MULTILINE
)
SIZES = [(4, 3), (1, 3), (3, 1), (1, 1)]


def variables(m, n):
    draw = np.random.default_rng(0).normal
    X, y, v, r = draw(size=(m, n)), draw(size=m) + 0.5, draw(size=n), draw(size=n)
    return {"X": X, "y": y, "v": v, "r": r, "k": 1, "s": 1.0}


def in_octaves_shapes(m, n):
    given = variables(m, n)
    return given | {"r": given["r"][None]}


@pytest.mark.parametrize(("source", "port"), ROWS)
def test_each_row_is_what_the_translator_writes(tmp_path, source, port):
    calls = [[*in_octaves_shapes(*each).values()] for each in SIZES]
    calls.append([*calls[0][:4], 0, -0.5])
    calls.append([*calls[1][:4], 5, 2.5])
    text = f"function z = f(X, y, v, r, k, s)\nX * v + y; X - r; zeros(k);\nz = {source};\nend"
    function = ast.parse(translated(tmp_path, {"f": text}, {"f": calls})["f"].text).body[-1]
    assert ast.unparse(function.body[-2].value) == ast.unparse(ast.parse(port))


@pytest.mark.parametrize(("m", "n"), SIZES)
def test_each_row_gives_octaves_value(octave, m, n):
    assert len(ROWS) > 30
    code = "z = {" + ", ".join(f"({source})" for source, _ in ROWS) + "};"
    expected = octave.run(code, **in_octaves_shapes(m, n)).variables["z"].flat
    for (source, port), value in zip(ROWS, expected, strict=True):
        assert identical(value, eval(port, {"np": np, "rt": rt, **variables(m, n)})), source
