"""Differences that prove nothing either way, beside real ones that look like them."""

import threading

import pytest

from octnn.port import heartbeat
from tests.port.folders import lay_out, ported
from tests.port.test_proof import spoil


@pytest.fixture
def prove(cli, tmp_path):
    def run(*options, **files):
        options = options or ("--from", "main.m", "--timeout", "20")
        return ported(cli, lay_out(tmp_path / "m", **files), tmp_path / "py", *options)[1]

    return run


PCA = """rand('state', 1); X = rand({}, 120); X = X - mean(X); early = 1 + 40;
  [U, S, V] = svd(X' * X / 77); Z = X * U(:, 1:8) + 50;"""


@pytest.mark.parametrize(("examples", "verdict"), [(400, "verified"), (30, "unverified")])
def test_pca_is_no_difference(prove, examples, verdict):
    result = prove(main=PCA.format(examples))["main"]
    assert result["verdict"] == verdict
    assert verdict == "verified" or "svd is right to within rounding" in result["reason"]


@pytest.mark.parametrize(("old", "new"), [("+ 40", "+ 41"), ("+ 50", "+ 50.000001"), ("/ 77", "/ 77.000001")])
def test_a_free_null_space_excuses_nothing_else(prove, monkeypatch, old, new):
    spoil(monkeypatch, old, new)
    assert prove(main=PCA.format(30))["main"]["verdict"] == "different"


def test_each_decomposition_of_one_matrix_has_its_own_signs(prove):
    main = """rand('state', 1); X = rand(400, 120); X = X - mean(X); C = X' * X;
      [U, S, V] = svd(C); Z = X * U(:, 1:8); [U, S] = svd(C); [U, S, V] = svd(X, 'econ');"""
    assert prove(main=main)["main"]["verdict"] == "verified"


@pytest.mark.parametrize(
    ("main", "verdict"),
    [
        ("try, error('boom'); catch err, disp(err.message); end", "verified"),
        ("try, error('a:b', 'boom'); catch err, kept = {1, err}; s.last = err; end", "verified"),
        ("try, error('bang'); catch err, end", "unverified"),
        ("try, error('bang'); catch err, text = err.message; end", "different"),
        ("s.message = 'm'; s.stack = 'bang';", "different"),
    ],
)
def test_a_caught_error_is_compared_without_its_stack(prove, monkeypatch, main, verdict):
    spoil(monkeypatch, "bang", "bong")
    assert prove(main=main)["main"]["verdict"] == verdict


@pytest.mark.parametrize(
    ("data", "new", "verdict"),
    [
        ("0.7", "1e-16", "verified"),
        ("rand()", "1e-10", "different"),
        ("0.7", "1e-10", "different"),
    ],
)
def test_the_last_bit_of_a_cancellation(prove, monkeypatch, data, new, verdict):
    spoil(monkeypatch, "1e-99", new)
    main = f"rand('state', 3); v = [{data}; 1]; w = [v(1) * 1.0000001; 2] - v + 1e-99;"
    assert prove(main=main)["main"]["verdict"] == verdict


def test_shared_draws_lie_in_memory_as_a_ports_own_do(prove, monkeypatch):
    spoil(monkeypatch, "= 40", "= 40 * X.flags.f_contiguous")
    assert prove(main="X = rand(3, 4); y = 40;")["main"]["verdict"] == "verified"


def test_a_long_step_is_told_again(monkeypatch):
    monkeypatch.setattr(heartbeat, "SECONDS", 0.01)
    told, is_repeated = [], threading.Event()

    def progress(step):
        told.append(step)
        if len(told) > 1:
            is_repeated.set()

    with heartbeat.repeating(progress) as tell:
        tell("Running")
        assert is_repeated.wait(30)
    assert told[0] == "Running" and told[1].startswith("Running (")
