"""Python's callables in Octave, and Octave's handles in Python."""

import gc
import os
import signal
import stat
import threading
import weakref

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

import octnn
from octnn.bridge import mailbox
from octnn.bridge.session import MAX_DEPTH


def handle(octave, text, **variables):
    return octave.run(f"f = {text};", **variables).variables["f"]


@pytest.mark.parametrize("shape", [(3, 1), (1, 3)])
def test_octaves_fminunc_minimises_a_python_function(octave, shape):
    target = np.array([1.0, -2, 3])
    options = octave.optimset("GradObj", "on")
    x = octave.fminunc(lambda t: (np.sum((t - target) ** 2), 2 * (t - target)), np.zeros(shape), options)
    np.testing.assert_allclose(x, target.reshape(shape), atol=1e-6)


@given(arrays(float, array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=3)))
def test_what_is_given_back_arrives_as_it_left(octave, x):
    code = "y = f(x); same = isequaln(x, y) && isequal(signbit(x), signbit(y));"
    assert octave.run(code, f=lambda x: x, x=x).variables["same"]


def test_outputs_are_counted(octave):
    def counted(*, nargout=1):
        return nargout, "b"

    left = octave.run("a = f(); [b, c] = f(); g(1);", f=counted, g=lambda x: None).variables
    assert (left["a"], left["b"], left["c"]) == (1, 2, "b")
    with pytest.raises(octnn.OctaveError, match="for 3 outputs, and it returns 2"):
        octave.run("[a, b, c] = f();", f=counted)
    with pytest.raises(octnn.OctaveError, match="no value for a set"):
        octave.feval(lambda: {1})
    with pytest.raises(octnn.OctaveError, match="63"):
        octave.feval(lambda: {"long" * 20: 1})


def test_functions_cross_inside_values_and_come_back_as_themselves(octave):
    left = octave.run(
        "y = s.f{2}(3); g = s.f{1}; h = {@(x) k * x};", s={"f": [abs, np.square]}, k=5
    ).variables
    assert (left["y"], left["g"]) == (9, abs)
    times_5 = left["h"][0, 0]
    assert (times_5(2), octave.func2str(times_5)) == (10, "@(x) k * x")
    assert octave.run("y = make()(4);", make=lambda: times_5).variables["y"] == 20
    largest, place = handle(octave, "@max")([4, 9, 2])
    assert (largest, place) == (9, 2)


def test_calls_nest_to_the_stated_depth(octave):
    def down(n):
        return 1 + octave.feval(down, n - 1) if n else 0

    assert down(MAX_DEPTH) == MAX_DEPTH
    with pytest.raises(octnn.OctaveError, match=f"more than {MAX_DEPTH} deep"):
        down(MAX_DEPTH + 1)
    assert down(2) == 2


def test_a_nested_call_may_name_a_file_elsewhere(octave, tmp_path):
    (tmp_path / "far.m").write_text("function y = far()\n  y = 7;\nend\n")
    code = "before = {pwd, path}; y = f(); kept = isequal(before, {pwd, path});"
    left = octave.run(code, f=lambda: octave.call(tmp_path / "far.m")).variables
    assert (left["y"], left["kept"]) == (7, True)


def test_an_exception_can_be_caught_and_has_both_sides_lines(octave, tmp_path):
    def fail(x):
        raise ValueError("100%s wrong\\n")

    code = "try, f(1); catch e, id = e.identifier; message = e.message; end; e = 0;"
    left = octave.run(code, f=fail).variables
    place = f"({__file__}:{fail.__code__.co_firstlineno + 1})"
    assert (left["id"], left["message"]) == ("Python:ValueError", f"ValueError: 100%s wrong\\n {place}")
    (tmp_path / "use.m").write_text("function y = use(f)\n  y = 1;\n  y = f(2);\nend\n")
    with pytest.raises(octnn.OctaveError) as raised:
        octave.call(tmp_path / "use.m", fail)
    assert str(raised.value) == f"{tmp_path / 'use.m'}:3: {left['message']}"
    assert isinstance(raised.value.__cause__, ValueError)


def test_an_octave_error_keeps_its_identifier_through_python(octave):
    code = "try, f(@() error('my:id', 'no')); catch e, id = e.identifier; end; e = 0;"
    assert octave.run(code, f=lambda g: g(nout=0)).variables["id"] == "my:id"


def test_the_next_call_works_after_a_timeout_or_ctrl_c(tmp_path):
    with octnn.Octave(tmp_path) as octave:
        old = handle(octave, "@sin")
        octave.timeout = 0.5
        with pytest.raises(octnn.OctaveError, match=r"within 0\.5 s"):
            octave.run("while true, try, f(); end, end", f=lambda: octave.run("while true, end"))
        octave.timeout = None
        with pytest.raises(KeyboardInterrupt):
            octave.run("while true, try, f(); end, end", f=lambda: os.kill(os.getpid(), signal.SIGINT))
        assert octave.feval(lambda x: x + 1, 1) == 2
        with pytest.raises(octnn.OctaveError, match="sin has ended"):
            old(1)


def test_clear_all_and_fclose_all_break_nothing(octave):
    code = "setappdata(0, 'f', f); clear all; fclose all; y = getappdata(0, 'f')(1); rmappdata(0, 'f');"
    assert octave.run(code, f=lambda x: x + 1).variables["y"] == 2


def test_a_large_array_is_sent_once_and_every_change_is_seen(octave, monkeypatch):
    sent, seen, receive = [], [], mailbox.Mailbox.receive

    def counting(self):
        message = receive(self)
        sent.append(len(message["arrays"]["sent"].flat))
        return message

    def spoil(X):
        X = X["X"] if isinstance(X, dict) else X
        seen.append(repr(float(X[1, 0])))
        X[:] = 9

    monkeypatch.setattr(mailbox.Mailbox, "receive", counting)
    changes = (
        "",
        "",
        "X(2) = 0;",
        "",
        "X(2) = -0;",
        "X(2) = NaN;",
        "",
        "X(2) = 1;",
        "X = single(X);",
        "X = struct('X', X);",
    )
    octave.run("X = ones(300); " + " ".join(f"{change} f(X);" for change in changes), f=spoil)
    assert seen == ["1.0", "1.0", "0.0", "0.0", "-0.0", "nan", "nan", "1.0", "1.0", "1.0"]
    assert sent == [1, 0, 1, 0, 1, 1, 0, 0, 1, 0]


def test_each_side_lets_go_of_what_the_other_has_dropped(octave):
    class Function:
        def __call__(self):
            return 1

    function = Function()
    is_alive = weakref.ref(function)
    closure = handle(octave, "@() g() + 1", g=function)
    del function
    assert closure() == 2 and is_alive()
    del closure
    gc.collect()
    octave.pi()
    assert not is_alive()


def test_the_channel_is_private_and_leaves_nothing(tmp_path):
    me = psutil.Process()
    threads, files = set(threading.enumerate()), me.num_fds()
    with octnn.Octave(tmp_path) as octave:
        assert octave.feval(lambda: 1) == 1
        assert stat.S_IMODE(os.stat(octave.getenv("TMPDIR")).st_mode) == 0o700
        assert not psutil.Process(int(octave.getpid())).net_connections()
    for thread in set(threading.enumerate()) - threads:
        thread.join(20)
    assert me.num_fds() <= files


def test_callables_cross_without_named_pipes_as_on_windows(tmp_path, monkeypatch):
    monkeypatch.setattr(mailbox, "HAS_BELLS", False)
    with octnn.Octave(tmp_path, timeout=60) as octave:
        assert octave.arrayfun(lambda x: octave.plus(x, 1), [1, 2, 3]).ravel().tolist() == [2, 3, 4]
