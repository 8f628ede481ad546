"""Every line of cases/*.txt gives, through the runtime, what it gives in real Octave."""

import re

import pytest

from octnn import runtime as rt
from octnn.runtime.results import parse_results
from tests.runtime.declarations import untrue_declarations
from tests.runtime.oracle import FOLDER, disagreement, disagreements, read_cases

TABLES = sorted((FOLDER / "cases").glob("*.txt"))


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.stem)
def test_agrees_with_octave(octave, table):
    assert not disagreements(octave, read_cases(table))


@pytest.mark.parametrize(
    "wrong", ["a = [1; 2];", "a = [1 3];", "a = single([1 2]);", "a = [1 2]", "b = [1 2];", "a = [1 2](3);"]
)
def test_the_oracle_notices_a_difference(octave, wrong):
    outcome = octave.call(FOLDER / "run_cases.m", ("a = [1 2];",))[0, 0]
    assert disagreement("a = [1 2];", list(outcome.flat)) is None
    assert disagreement(wrong, list(outcome.flat))


def test_every_builtin_exists_in_octave(octave):
    missing = octave.run(
        "missing = names(!cellfun(@exist, names));",
        names=tuple(name for name, entry in rt.BUILTINS.items() if not entry.package),
    ).variables["missing"]
    assert list(missing.flat) == []


def test_every_builtin_has_a_case():
    sources = [*TABLES, *FOLDER.glob("packages/*.txt"), FOLDER / "evaluator.py", *FOLDER.glob("test_*.py")]
    words = {word for path in sources for word in re.findall(r"\w+", path.read_text(encoding="utf-8"))}
    assert [name for name, entry in rt.BUILTINS.items() if not {name, entry.attribute} & words] == []


@pytest.mark.parametrize("wrong", ["real like", "number column", "bool array", "whole row", ""])
def test_an_untrue_declaration_is_noticed(wrong):
    entry, arguments = rt.BUILTINS["sqrt"], [rt.row([-1, 4])]
    outputs = [rt.sqrt(*arguments)]
    assert not untrue_declarations(entry, arguments, outputs)
    assert untrue_declarations(entry._replace(returns=parse_results(wrong)), arguments, outputs)
