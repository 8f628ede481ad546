"""A second port of an unchanged tree gives the first one's report, and any change gives a new one."""

import pytest

from octnn.port import port
from tests.port.folders import lay_out

TWICE = "function y = twice(x)\n  y = 2 * x;\nend\n"


@pytest.fixture
def run(tmp_path):
    lay_out(tmp_path / "m", main="addpath ../far\ny = twice(load('x.txt'))", x_txt="1", broken="x = (")
    lay_out(tmp_path / "far", twice=TWICE)
    lay_out(tmp_path / "m/sub")
    return lambda verify=False, **options: port(tmp_path / "m", tmp_path / "py", verify=verify, **options)


def test_the_same_report_is_given_with_no_step_taken(run):
    steps = []
    first, second = run(True, run_scripts=True), run(True, run_scripts=True, progress=steps.append)
    assert first.counts == {"verified": 2, "refused": 1}
    assert (second.as_json(), steps) == (first.as_json() | {"cached": True}, [])
    assert second._repr_html_() == first._repr_html_()


@pytest.mark.parametrize(
    "changed", ["m/main.m", "m/x.txt", "m/twice.m", "m/sub/new.m", "far/twice.m", "py/main.py", "py/x.txt"]
)
def test_any_change_is_seen(run, tmp_path, changed):
    assert [run().is_cached, run().is_cached] == [False, True]
    (tmp_path / changed).write_text("2")
    assert not run().is_cached


def test_other_options_a_lost_port_and_a_damaged_cache_are_seen(run, tmp_path):
    run()
    assert not run(force=True).is_cached
    (tmp_path / "py/main.py").unlink()
    assert not run().is_cached
    (tmp_path / "py/.octnn-cache.json").write_text("[]")
    assert not run().is_cached
    assert not run(notebook=True).is_cached


def test_a_source_that_is_saved_during_the_run_is_not_taken_as_proven(run, tmp_path):
    run(progress=lambda step: lay_out(tmp_path / "far", twice=TWICE.replace("2", "3")))
    assert not run().is_cached
