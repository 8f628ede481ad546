"""The table in docs/translation.md: each row is what the translator writes, and gives Octave's value."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest

from octnn import runtime as rt
from octnn.port import signatures
from octnn.port.translate import translate
from octnn.runtime.entry import Assumption
from octnn.syntax import parse
from tests.port.language_cases import identical

PAGE = (Path(__file__).parents[2] / "docs" / "translation.md").read_text()
ROWS = re.findall(
    r"^\| `(.+?)` \| `(.+?)` \|", PAGE.split("## Octave to NumPy")[1].split("\n## ")[0], re.MULTILINE
)
SHAPES = {"X": "(m, n)", "y": "(m,)", "v": "(n,)", "r": "(n,) row", "k": "int", "s": "float"}


@pytest.mark.parametrize(("source", "port"), ROWS)
def test_each_row_is_what_the_translator_writes(monkeypatch, tmp_path, source, port):
    signature = signatures.Signature({name: Assumption.parse(text) for name, text in SHAPES.items()})
    monkeypatch.setattr(signatures, "from_catalogue", lambda name, parameters: (signature, []))
    tree = parse(f"function z = f({', '.join(SHAPES)})\nz = {source};\nend")
    function = ast.parse(translate({"f": tree}, tmp_path)["f"].text).body[-1]
    assert ast.unparse(function.body[-2].value) == ast.unparse(ast.parse(port))


@pytest.mark.parametrize(("m", "n"), [(4, 3), (1, 3), (3, 1), (1, 1)])
def test_each_row_gives_octaves_value(octave, m, n):
    assert len(ROWS) > 30
    draw = np.random.default_rng(0).normal
    given = {
        "X": draw(size=(m, n)),
        "y": draw(size=m) + 0.5,
        "v": draw(size=n),
        "r": draw(size=n),
        "k": 1,
        "s": 1.0,
    }
    code = "z = {" + ", ".join(f"({source})" for source, _ in ROWS) + "};"
    expected = octave.run(code, **given | {"r": given["r"][None]}).variables["z"].flat
    for (source, port), value in zip(ROWS, expected, strict=True):
        assert identical(value, eval(port, {"np": np, "rt": rt, **given})), source
