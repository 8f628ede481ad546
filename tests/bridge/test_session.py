"""Each of oct2py's silent wrong results, hangs and side effects, and that none reaches a user."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
import time

import numpy as np
import psutil
import pytest

import octnn
from octnn.bridge.opaque import Opaque
from tests.processes import has_ended


@pytest.fixture
def write(tmp_path):
    def write(name, body, signature="y = {name}(x)"):
        file = tmp_path / f"{name}.m"
        file.parent.mkdir(exist_ok=True)
        head = f"function {signature.format(name=file.stem)}"
        file.write_text(f"{head}\n{body}\nend\n", encoding="utf-8")
        return file

    return write


def python(code, cwd, **environment):
    words = [sys.executable, "-c", textwrap.dedent(code)]
    return subprocess.run(words, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)


def test_outputs_are_counted_from_the_signature(octave, write):
    for outputs in "[a,b]", "[a b]", "[a, ...\n b]":
        file = write("pair", "a = x; b = -x;", outputs + " = {name}(x)")
        assert octave.call(file, 2) == (2, -2)
    assert octave.call(file, 2, nout=1) == 2
    assert octave.call(write("nothing", "", "{name}(x)"), 1) is None


def test_unpacking_never_splits_a_matrix_into_rows(octave, write):
    Q, R = octave.qr(np.array([[3.0, 1], [4, 2]]))
    np.testing.assert_allclose(Q @ R, [[3, 1], [4, 2]])
    with pytest.raises(octnn.OctaveError, match="too many outputs"):
        _top, _bottom = octave.call(write("square", "y = eye(2);"), 1)


def test_a_path_beats_a_namesake_in_the_working_folder(octave, write, tmp_path, monkeypatch):
    write("f", "y = 'near';")
    monkeypatch.chdir(tmp_path)
    assert octave.call(write("far/f", "y = 'far';"), 0) == "far"
    assert octave.f(0) == "near"


def test_users_files_do_not_leak_or_break_the_bridge(octave, write):
    for name in "mean", "length", "numel", "isfield", "struct", "cell", "path", "cd", "save", "size":
        write(name, "y = 42;", "y = {name}(varargin)")
    assert octave.call(write("f", "y = mean(x);"), [1, 3]) == 42
    assert octave.mean([1, 3]) == 2


def test_an_edit_in_the_same_second_is_seen(octave, write):
    assert [octave.call(write("f", f"y = {value};"), 0) for value in range(4)] == [0, 1, 2, 3]


def test_persistent_variables_last_between_calls(octave, write):
    counter = write("counter", "persistent n = 0; n += x; y = n;")
    os.utime(counter, (0, 0))  # Octave 10 reloads a file for as long as it is under a second old.
    assert [octave.call(counter, 2) for _ in range(3)] == [2, 4, 6]


def test_an_output_that_was_never_set_is_an_error(octave, write):
    with pytest.raises(octnn.OctaveError, match=r"lazy\.m.*undefined"):
        octave.call(write("lazy", ""), 1)


def test_printing_the_debug_prompt_gives_no_stale_result(octave, write, capsys):
    file = write("f", "printf('debug> '); y = x;")
    assert [octave.call(file, value) for value in (1, 2, 3)] == [1, 2, 3]
    assert capsys.readouterr().out == "debug> " * 3


def test_text_and_paths_need_not_be_ascii(octave, write):
    assert octave.call(write("Übung 'ő' \"1\"/f", "y = [x '→'];"), "naïve 数") == "naïve 数→"


def test_classes_and_shapes_are_kept(octave):
    given = {"v": np.arange(3), "u": np.array([[1, 2]], np.uint8), "t": np.array([True, False])}
    left = octave.run("c = {class(v), class(u), class(t)}; s = size(v); m = ['ab'; 'cd'];", **given).variables
    assert left["c"].tolist() == [["double", "uint8", "logical"]]
    assert left["s"].tolist() == [[3, 1]]
    assert (left["u"].dtype, left["t"].dtype) == (np.uint8, bool)
    assert left["m"].tolist() == [["a", "b"], ["c", "d"]]


def test_structs_are_plain_dicts_and_objects_are_marked(octave):
    left = octave.run("s.a = 1; s.f = {containers.Map()};").variables["s"]
    assert type(left) is dict
    assert left["f"][0, 0] == Opaque("containers.Map object")


def test_errors_name_the_file_and_the_line(octave, write):
    write("inner", "y = 1;\ny = x(7);")
    with pytest.raises(octnn.OctaveError, match="out of bound") as raised:
        octave.call(write("outer", "y = inner(x);"), [1, 2])
    assert (raised.value.file.name, raised.value.line) == ("inner.m", 3)
    with pytest.raises(octnn.OctaveError, match=r"broken\.m:3: syntax error"):
        octave.call(write("broken", "y = 1;\ny = (;"), 1)
    with pytest.raises(octnn.OctaveError, match=r"deep\.m.*max_recursion_depth"):
        octave.call(write("deep", "y = deep(x);"), 1)


@pytest.mark.parametrize(
    ("code", "rejected_from", "advice"),
    [("y = x .+ 1;", 9, r"reject `\.\+`: write `\+`"), ("y = 2 * ones(size(x), 1)(1);", 8, r"size\(x, 1\)")],
)
def test_code_that_only_a_newer_octave_rejects_gets_advice(octave, write, code, rejected_from, advice):
    if int(octave.version().split(".")[0]) < rejected_from:
        assert octave.call(write("old", code), 1) == 2
    else:
        with pytest.raises(octnn.OctaveError, match=advice):
            octave.call(write("old", code), 1)


@pytest.mark.parametrize(
    ("code", "kind"), [("y = input('? ');", "input"), ("keyboard", "input"), ("exit(1)", "exit")]
)
def test_waiting_and_exiting_are_errors_at_once(octave, write, code, kind):
    with pytest.raises(octnn.OctaveError, match=r"f\.m:2") as raised:
        octave.call(write("f", code), 1)
    assert raised.value.kind == kind


def test_pauses_and_plots_do_nothing(octave, write):
    code = "pause; figure; h = plot(x); set(h, 'Color', 'r'); hist(x); y = hist(x, 2);"
    assert octave.call(write("f", code), [1, 1, 5]).tolist() == [[2, 1]]


def test_a_printing_loop_times_out_and_a_crash_is_survived(write, tmp_path):
    write("chatter", "while true, disp(x); end")
    write("crash", "kill(getpid(), 9);")
    before = set(psutil.Process().children(recursive=True))
    with octnn.Octave(tmp_path, timeout=0.5) as octave:
        with pytest.raises(octnn.OctaveError, match=r"within 0\.5 s"):
            octave.chatter(1)
        octave.timeout = 60
        with pytest.raises(octnn.OctaveError, match="ended"):
            octave.crash(1)
        assert octave.plus(1, 2) == 3
    assert set(psutil.Process().children(recursive=True)) == before
    assert sorted(os.listdir(tmp_path)) == ["chatter.m", "crash.m"]


def test_ctrl_c_is_not_swallowed(octave, write):
    octave.pi()
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        octave.call(write("spin", "while true, end"), 1)
    assert octave.plus(1, 1) == 2


def test_the_callers_process_and_folder_are_left_alone(tmp_path):
    (tmp_path / "octave-workspace").write_text("a crash dump")
    (tmp_path / ".octaverc").write_text("fclose(fopen(fullfile(getenv('HOME'), 'ran'), 'w'));")
    code = """
        import os, sys, octnn
        print(octnn.Octave().plus(1, 2), os.environ["TERM"], "oct2py" in sys.modules)
    """
    done = python(code, tmp_path, TERM="xterm", HOME=str(tmp_path), TMPDIR=str(tmp_path))
    assert (done.stdout, done.stderr) == ("3.0 xterm False\n", "")
    assert sorted(os.listdir(tmp_path)) == [".octaverc", "octave-workspace"]


def test_a_killed_caller_leaves_no_octave(write, tmp_path):
    write("spin", "fclose(fopen('spinning', 'w')); while true, end")
    caller = subprocess.Popen([sys.executable, "-c", "import octnn; octnn.Octave().spin(1)"], cwd=tmp_path)
    while caller.poll() is None and not (tmp_path / "spinning").exists():
        time.sleep(0.05)
    family = psutil.Process(caller.pid).children(recursive=True)
    caller.kill()
    caller.wait()
    assert len(family) == 2
    assert all(map(has_ended, family))


def test_without_octave_the_error_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(octnn.OctnnError, match="octnn doctor --install"):
        octnn.Octave()


def test_a_name_is_never_run_as_code(octave):
    with pytest.raises(octnn.OctnnError, match="not a name"):
        octave.call("disp(1); exit")


def test_only_the_calls_own_result_counts_as_unpacked(octave):
    first, second = list(map(octave.max, ([1, 5], [7, 2])))
    assert (first, second) == (5, 7)
    with pytest.raises(octnn.OctnnError, match="nout="):
        _U, *_rest = octave.svd(np.eye(3))


def test_a_refused_argument_leaves_no_other_folder_in_use(octave, write):
    first, second = write("a/f", "y = 'a';"), write("b/f", "y = 'b';")
    assert octave.call(first, 0) == "a"
    with pytest.raises(octnn.OctnnError, match="63"):
        octave.call(second, {"long" * 20: 1})
    assert octave.call(second, 0) == "b"


def test_an_edit_of_a_private_function_is_seen(octave, write):
    file = write("f", "y = helper(x);")
    for value in 1, 22:
        write("private/helper", f"y = {value};")
        assert octave.call(file, 0) == value
