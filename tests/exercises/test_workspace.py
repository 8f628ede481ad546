import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from octnn.exercises.progress import DamagedProgressError, Progress
from octnn.exercises.workspace import PROGRESS_FILE

FIRST = Path("lectures/unrollThetas.py")
SAMPLE = Path(__file__).with_name("samples") / "version1"


@pytest.fixture
def run(cli, workspaces, tmp_path, monkeypatch):
    """`octnn exercise ...` inside a new Python workspace."""
    shutil.copytree(workspaces["python", False].root, tmp_path / "work")
    monkeypatch.chdir(tmp_path / "work")
    return lambda *words: cli("exercise", *words)


def states(run):
    return {row["name"]: row["state"] for row in json.loads(run("list", "--json").stdout)["results"]}


def solve(run, name):
    Path(f"{name}.py").write_text(run("solution", name).stdout)


def test_check_states_the_task_and_then_moves_on(run):
    first = run("check")
    assert first.exit_code == 1 and "todo" in first.stdout and "column by column" in first.stdout
    solve(run, "lectures/unrollThetas")
    assert states(run)["lectures/unrollThetas"] == "started"
    passed = run("check")
    assert passed.exit_code == 0 and "1 of 60 done. Next: lectures/rollThetas.py" in passed.stdout
    assert json.loads(run("check", "--json").stdout)["results"][0]["name"] == "rollThetas"


def test_an_edit_after_a_pass_must_pass_again(run):
    solve(run, "ex2/sigmoid")
    run("check", "ex2/sigmoid.py")
    assert states(run)["ex2/sigmoid"] == "done"
    Path("ex2/sigmoid.py").write_text("def sigmoid(z): return z\n")
    assert states(run)["ex2/sigmoid"] == "started"


def test_inputs_are_fresh_unless_seeded(run):
    examples = [run("check", "worstMiss", *seed).stdout for seed in ([], [], ["--seed", 1], ["--seed", 1])]
    assert examples[0] != examples[1] and examples[2] == examples[3]


def test_a_failure_points_at_an_unsolved_helper(run):
    solve(run, "ex2/costFunction")
    assert "It calls sigmoid, which has not passed" in run("check", "costFunction").stdout


def test_a_hang_ends_within_the_timeout(run):
    FIRST.write_text("def unrollThetas(a, b, c):\n    while True: pass\n")
    result = run("check", "--timeout", 0.3)
    assert result.exit_code == 1 and "did not finish within 0.3 s" in result.stdout
    assert "never ends" in result.stdout


def test_hints_come_in_steps(run):
    assert [run("hint").stdout.count("Hint ") for _ in range(4)] == [1, 2, 3, 3]


def test_init_never_overwrites_and_restores_what_is_missing(run):
    FIRST.write_text("mine")
    Path("ex2/sigmoid.py").unlink()
    again = run("init", ".").stdout
    assert "already" in again and "1 file had" in again and "cd " not in again
    assert FIRST.read_text() == "mine" and Path("ex2/sigmoid.py").exists()
    assert "now in Octave" in run("init", ".", "--language", "octave").stdout
    assert FIRST.read_text() == "mine" and "unrollThetas.m" in run("check").stdout


def test_reset_keeps_every_version_of_the_work(run):
    starter = FIRST.read_text()
    for work in "one", "two":
        FIRST.write_text(work)
        run("reset")
    assert FIRST.read_text() == starter
    assert [copy.read_text() for copy in sorted(FIRST.parent.glob("*.bak"))] == ["one", "two"]


@pytest.mark.parametrize("damage", [b'{"format": 1, "lang', b"\xff\x00", None])
def test_damaged_progress_loses_no_solution(run, damage):
    names = "lectures/unrollThetas", "lectures/rollThetas"
    for name in names:
        solve(run, name)
    run("check")
    Path(PROGRESS_FILE).unlink() if damage is None else Path(PROGRESS_FILE).write_bytes(damage)
    result = run("check")
    assert "2 of 60 done" in result.stdout
    if damage is not None:
        assert "damaged" in result.stderr and Path(f"{PROGRESS_FILE}.1.bak").read_bytes() == damage


def test_progress_from_a_newer_release_is_left_alone(run):
    Path(PROGRESS_FILE).write_text('{"format": 2}')
    result = run("hint")
    assert result.exit_code == 2 and "newer octnn" in result.stderr
    assert Path(PROGRESS_FILE).read_text() == '{"format": 2}'


def test_a_version_1_workspace_opens(run):
    shutil.copytree(SAMPLE, ".", dirs_exist_ok=True)
    assert states(run)["ex1/warmUpExercise"] == "done"
    assert run("hint").stdout.count("Hint ") == 2


scalars = st.none() | st.integers(-2, 1) | st.sampled_from(["python", "x"])
values = scalars | st.lists(scalars) | st.dictionaries(st.text(max_size=2), scalars)


@given(st.fixed_dictionaries({"format": st.just(1), "language": values, "passed": values, "hints": values}))
def test_any_stored_progress_is_usable_or_called_damaged(tmp_path_factory, stored):
    file = tmp_path_factory.getbasetemp() / "progress.json"
    file.write_text(json.dumps(stored))
    try:
        progress = Progress.read(file)
    except DamagedProgressError:
        return
    assert progress.language == "python" and all(count >= 0 for count in progress.hints.values())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", "predict"], "ex2/predict or ex3/predict"),
        (["check", "sigmiod"], "did you mean sigmoid?"),
        (["list", "-C", ".."], "not a workspace"),
    ],
)
def test_a_wrong_request_gets_a_clear_error(run, words, message):
    result = run(*words)
    assert result.exit_code == 2 and message in result.stderr


def test_python_needs_no_octave_and_no_heavy_import(run):
    solve(run, "lectures/unrollThetas")
    command = [sys.executable, "-X", "importtime", "-m", "octnn", "exercise", "check"]
    no_octave = os.environ | {"PATH": "", "OCTAVE_EXECUTABLE": "none"}
    done = subprocess.run(command, env=no_octave, capture_output=True, text=True)
    imported = {line.split()[-1].split(".")[0] for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "numpy" in imported
    assert not imported & {"scipy", "rich", "oct2py", "matplotlib"}


def test_watch_checks_each_save(run):
    command = [sys.executable, "-u", "-m", "octnn", "exercise", "watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watch:
        watchdog = threading.Timer(60, watch.kill)
        watchdog.start()
        try:
            assert any("Watching" in line for line in watch.stdout)
            solve(run, "lectures/unrollThetas")
            assert any("Next: lectures/rollThetas.py" in line for line in watch.stdout)
        finally:
            watchdog.cancel()
            watch.send_signal(signal.SIGINT)
