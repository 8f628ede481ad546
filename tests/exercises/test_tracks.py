"""Every exercise, in both languages."""

import inspect
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from octnn.compare.engine import compare
from octnn.compare.model import Case
from octnn.exercises import sources
from octnn.exercises.causes import likely_causes
from octnn.exercises.checking import check
from octnn.exercises.reference import Reference
from octnn.exercises.signatures import for_practice
from octnn.exercises.tasks import IN_ORDER, Variant, exercise

PORTS = [name for name in IN_ORDER if name.startswith("porting/")]
# A port is the same Python file in both workspaces.
EXERCISES = [("python", name) for name in IN_ORDER] + [
    ("octave", name) for name in IN_ORDER if name not in PORTS
]
every_exercise = pytest.mark.parametrize(("language", "name"), EXERCISES)


def checked(bench, name, file):
    task = exercise(name)
    return check(bench, replace(task, function=for_practice(task.function)), file, seed=7)[0]


@every_exercise
def test_the_starter_fails(bench, workspaces, language, name):
    report = checked(bench, name, workspaces[language, False].file_of(name))
    assert report.verdict == "fail"
    assert report.reasons and "error" not in report.reasons[0].replace("error_", "").replace("errors", "")


@every_exercise
def test_the_solution_passes(bench, workspaces, language, name):
    report = checked(bench, name, workspaces[language, True].file_of(name))
    assert (report.verdict, report.reasons, report.notes) == ("pass", [], [])


@pytest.mark.parametrize("name", PORTS)
def test_the_octave_original_of_a_port_passes(bench, workspaces, name):
    assert checked(bench, name, workspaces["python", False].file_of(name).with_suffix(".m")).verdict == "pass"


@given(st.integers(0, 2**32))
def test_a_broadcast_miss_never_passes_by_luck(seed):
    task = exercise("porting/worstMiss")
    cases = [Case(task.function.case(np.random.default_rng(seed), 0))]
    starter = Reference(task, [Variant(*task.planted, "")])
    assert compare(Reference(task), starter, cases, diagnose=False).verdict == "different"


def test_there_is_a_port_for_each_kind_of_mistake():
    kinds = """reshape-order vector-broadcast range-end label-base argument-mutated svd-transpose
    integer-overflow std-normalisation bias-regularised elementwise-product constant-factor rounding-ties
    reduction-axis optimiser-stopped log-of-zero"""
    assert [exercise(name).kind for name in PORTS] == kinds.split()


@pytest.mark.parametrize("name", [name for name in IN_ORDER if exercise(name).mistakes])
def test_each_typical_mistake_is_caught_and_named(name):
    task = exercise(name)
    cases = [Case(arguments) for arguments in task.function.inputs(np.random.default_rng(5))]
    for mistake in task.mistakes:
        assert inspect.getsource(task.solution).count(mistake.old) == 1, mistake
        result = compare(Reference(task), Reference(task, [mistake]), cases, diagnose=False)
        assert result.verdict == "different", mistake
        assert likely_causes(task, result)[0] == mistake.message


@every_exercise
def test_no_hint_gives_a_line_of_the_solution_away(language, name):
    task = exercise(name)
    lines = [line.strip(" ;") for line in sources.solution(task, language).split("\n")]
    hints = task.hints_in(language)
    assert len(hints) >= 2
    assert not [line for line in lines if len(line) > 12 and line in " ".join(hints)]
