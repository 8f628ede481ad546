"""Functions of Octave Forge packages, against outcomes recorded from statistics 1.5.3 and signal 1.4.3.

To record them again, with both packages installed: `python -m tests.runtime.test_packages`.
"""

import json

import pytest

import octnn
from tests.runtime.oracle import FOLDER, disagreement, read_cases

TABLES = sorted((FOLDER / "packages").glob("*.txt"))


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.stem)
def test_agrees_with_the_package(table):
    recorded = json.loads(table.with_suffix(".json").read_text(encoding="utf-8"))
    found = {source: disagreement(source, recorded[source]) for source in read_cases(table)}
    assert not {source: how for source, how in found.items() if how}


def record(setup="pkg load statistics signal"):
    with octnn.Octave() as octave:
        for table in TABLES:
            sources = read_cases(table)
            outcomes = octave.call(FOLDER / "run_cases.m", (setup, *sources)).flat[1:]
            recorded = {source: list(outcome.flat) for source, outcome in zip(sources, outcomes, strict=True)}
            table.with_suffix(".json").write_text(json.dumps(recorded, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record()
