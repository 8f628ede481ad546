"""`octnn run`: a script in real Octave, with Python in the place of some functions."""

import json
import os
import re
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from octnn.files.values import as_argument, normalise
from octnn.mixed.forms import in_form_of


@pytest.fixture
def run(tmp_path):
    """In a process of its own, as the user's modules are imported into it."""

    def run(files, words, typed=""):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text), encoding="utf-8")
        command = [sys.executable, "-m", "octnn", "run", *words.split()]
        wide = os.environ | {"COLUMNS": "200"}
        return subprocess.run(command, cwd=tmp_path, env=wide, input=typed, capture_output=True, text=True)

    return run


def function(head, body):
    return f"function {head}\n{body}\nend\n"


def rows(table):
    found = re.findall(r"(?m)^ *(\w+) +(Octave|Python).* ([\d,]+) +[\d.]+ *$", table)
    return {name: (language, int(calls)) for name, language, calls in found}


PROGRAM = {
    "work/main.m": """
        clear all; fclose all; addpath('../lib');
        v = [3 1 2];
        printf('before\\n');
        [k, mask] = bigOnes(v(:));
        clear all; v = [3 1 2];
        [k, mask] = bigOnes(v(:));
        printf('%s %s %s\\n', mat2str(k), class(mask), mat2str(v(mask)));
        printf('%s\\n', mat2str(twice(@(x) [x, 0](2:end), v)));
        s = words('a b'); printf('%s %s\\n', mat2str(size(s)), s{2});
        printf('%g %d\\n', outer(2), input('n? '));
        try, half(-1); catch e, disp('caught'); end
        half(4)
        x = noisy(3); greet('é');
    """,
    "work/bigOnes.m": function("[k, mask] = bigOnes(v)", "mask = v' > 1; k = find(mask);"),
    "work/twice.m": function("y = twice(f, x)", "y = f(f(x));"),
    "work/words.m": function("c = words(s)", "c = strsplit(s)';"),
    "work/outer.m": function("y = outer(x)", "y = half(x) + half(x);"),
    "work/noisy.m": function("y = noisy(n)", "y = rand(1, n);"),
    "work/greet.m": function("greet(s)", "printf('hello %s\\n', s);"),
    "lib/half.m": function("y = half(x)", "if x < 0, error('negative'); end\ny = x / 2;"),
    "py/mine.py": """
        import numpy as np

        def big_ones(v):
            return np.flatnonzero(v > 1) + 1, 1 * (v > 1)

        def twice(f, x):
            return f(f(x))

        def words(s):
            return s.split()

        def noisy(n):
            return np.random.rand(n)

        def greet(s):
            print("hello", s)
    """,
    "py/cells.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "code", "source": "def half(x):\n    assert x >= 0\n    return x / 2"},
                {"cell_type": "code", "source": "open('never', 'w')"},
            ]
        }
    ),
}


@pytest.mark.parametrize("option", ["", "--check"])
def test_the_script_prints_what_it_does_in_octave_alone(run, tmp_path, option):
    done = run(PROGRAM, f"work/main.m --use py {option}", typed="3 + 4\n")
    expected = "before\n[1 3] logical [3 2]\n[2 0 0]\n[2 1] b\nn? 2 7\ncaught\nans = 2\nhello é\n"
    assert (done.returncode, done.stdout) == (0, expected), done.stderr
    in_python = {"bigOnes": 2, "twice": 1, "words": 1, "half": 4, "noisy": 1, "greet": 1}
    in_octave = {"main": ("Octave", 1), "outer": ("Octave", 1)}
    assert rows(done.stderr) == {name: ("Python", n) for name, n in in_python.items()} | in_octave
    assert ("agreed with Octave in all 10 calls" in done.stderr) == bool(option)
    assert "Warning" not in done.stderr
    assert not list(tmp_path.rglob("never"))


LOOP = {
    "main.m": "for k = 1:4\n try, printf('%g\\n', f([1; 2] * k)); end\nend\n",
    "f.m": function("y = f(v)", "y = sum(v) / 2;"),
}


def test_a_check_stops_at_the_first_call_that_differs_and_names_the_line(run):
    port = "def f(v):\n    y = v.sum() / 2\n    if y > 4:\n        y = v.sum() // 2\n    return y\n"
    done = run(LOOP | {"p.py": port}, "main.m --use p.py --check")
    assert done.returncode == 1
    assert done.stdout.startswith("1.5\n3\n\nPython and Octave differ in call 3 of f.")
    assert "p.py, line 4" in done.stdout and "--fix" not in done.stdout


def test_what_python_keeps_between_calls_does_not_pass_for_agreement(run):
    port = "seen = []\ndef f(v):\n    seen.append(v.sum())\n    return seen[0] / 2\n"
    done = run(LOOP | {"p.py": port}, "main.m --use p.py:f --check")
    assert done.returncode == 1 and "call 2 of f: y: expected 3, got 1.5" in done.stdout


def test_a_global_that_only_the_twin_changes_is_a_difference(run):
    twin = function("y = f(v)", "global n; n = 1; y = sum(v) / 2;")
    done = run(
        LOOP | {"f.m": twin, "p.py": "def f(v):\n    return v.sum() / 2\n"}, "main.m --use p.py --check"
    )
    assert done.returncode == 1 and "changes the global n" in done.stdout


def test_a_file_that_differs_in_a_later_call_is_a_difference(run):
    twin = function("y = f(v)", "y = sum(v) / 2; csvwrite('y.csv', y);")
    port = "def f(v):\n    print(1.5, file=open('y.csv', 'w'))\n    return v.sum() / 2\n"
    done = run(LOOP | {"f.m": twin, "p.py": port}, "main.m --use p.py --check")
    assert done.returncode == 1 and "call 2 of f" in done.stdout and "y.csv" in done.stdout


def test_allowed_conventions_are_converted(run):
    files = {
        "main.m": "disp(mat2str([top([1 9; 8 2]), firstRow((1:4)')]))",
        "top.m": function("k = top(A)", "[~, k] = max(A, [], 2);"),
        "firstRow.m": function("r = firstRow(v)", "A = reshape(v, 2, 2); r = A(1, :)';"),
        "p.py": "def top(A):\n    return A.argmax(axis=1)\ndef firstRow(v):\n    return v.reshape(2, 2)[0]\n",
    }
    done = run(files, "main.m --use p.py --allow labels-from-0 --allow row-major")
    assert (done.stdout, "Warning" in done.stderr) == ("[2 1;1 3]\n", False)
    done = run(files, "main.m --use p.py:top")
    assert done.stdout == "[1 1;0 3]\n" and "`--allow labels-from-0` accepts that" in done.stderr


def test_an_exception_names_both_sides_lines(run):
    done = run(
        LOOP | {"main.m": "x = 1;\nf(x)\n", "p.py": "def f(v):\n    return {}[v]\n"}, "main.m --use p.py"
    )
    assert done.returncode == 2
    assert re.search(r"Error: \S*main\.m:2: KeyError: 1 \(\S*p\.py:2\)", done.stderr)


def test_a_check_of_no_call_is_no_agreement(run):
    done = run(LOOP | {"main.m": "disp(1); exit", "p.py": "def f(v): pass"}, "main.m --use p.py --check")
    assert (done.returncode, done.stdout) == (2, "1\n")
    assert "never called Python's f" in done.stderr and "no call was checked" in done.stderr


def test_output_comes_before_the_script_ends(tmp_path):
    (tmp_path / "main.m").write_text("printf('ready'); while ! exist('go', 'file'), end; exit(3)")
    words = [sys.executable, "-m", "octnn", "run", "main.m"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        try:
            assert command.stdout.read(5) == b"ready"
        finally:
            (tmp_path / "go").touch()
        assert b"ended with exit(3)" in command.stderr.read()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("f.m --use p.py", "this is a function"),
        ("p.py --use main.m", "the script comes first"),
        ("main.m --use none.py", "none.py: no such file"),
        ("main.m --use p.py:g", "g is not named as one of main.m's .m functions: f"),
        ("main.m --use p.py q.py", "p.py and q.py both define f"),
        ("main.m --check", "--use"),
        ("broken.m", "broken.m:2: syntax error"),
    ],
)
def test_bad_input_is_named(cli, tmp_path, monkeypatch, words, message):
    for name, text in (LOOP | dict.fromkeys(["p.py", "q.py"], "def f(v): pass")).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "broken.m").write_text("x = 1;\ny = (;\n")
    monkeypatch.chdir(tmp_path)
    result = cli("run", *words.split())
    assert result.exit_code == 2 and message in result.stderr


NUMBERS = arrays(
    st.sampled_from([float, bool, np.uint8, np.float32]), array_shapes(min_dims=2, max_dims=2, max_side=3)
)


@given(NUMBERS, NUMBERS)
def test_taking_the_twins_form_changes_no_number(model, value):
    formed = in_form_of(normalise(model), normalise(value))
    np.testing.assert_array_equal(np.ravel(formed), value.ravel())


def test_a_list_of_dicts_becomes_the_twins_struct_array(octave):
    model = octave.run("s = struct('v', {[1 2]; [3 4]});").variables["s"]
    formed = in_form_of(model, as_argument([{"v": np.arange(3)}] * 3))
    assert octave.run("n = [size(s), size(s(3).v)];", s=formed).variables["n"].tolist() == [[3, 1, 1, 3]]


def test_a_slow_port_that_needs_integer_labels_is_given_them(run):
    files = {
        "main.m": "disp(pick([10.5; 20.25; 30.125], [3; 1]))",
        "pick.m": function("s = pick(v, y)", "tic; while toc < 0.05, end\ns = sum(v(y));"),
        "mine.py": """
            import time
            def pick(v, y):
                picked, start = v[y - 1], time.process_time()
                while time.process_time() < start + 0.15:
                    pass
                return picked.sum()
        """,
    }
    done = run(files, "main.m --use mine.py")
    assert done.stdout.split() == ["40.625"], done.stderr


def test_check_goes_on_past_rounding_and_still_stops_at_a_small_mistake(run):
    files = {
        "main.m": "for k = 1:4, rest(0.1 * k); end",
        "rest.m": function("r = rest(x)", "r = [1, (x + 0.2) + 0.3 - (x + 0.5 - 1e-9)];"),
        "mine.py": "def rest(x):\n    return [1, (x + 0.7) - 0.2 - (x + 0.5 - 1e-9) + 1e-11 * (x > 0.35)]",
    }
    done = run(files, "main.m --use mine.py --check")
    assert done.returncode == 1 and "differ in call 4 of rest" in done.stdout, done.stdout + done.stderr
