"""`rt.fminunc` calls the cost function where real Octave's does, and gives the same outputs."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from octnn import runtime as rt
from octnn.runtime.minimising.hessian import Hessian
from tests.runtime.evaluator import Evaluator
from tests.runtime.oracle import FOLDER, watch

ROSENBROCK = """f = @(x) 100 * (x(2) - x(1) ^ 2) ^ 2 + (1 - x(1)) ^ 2 + 1; x0 = [-1.2; 1];
    g = @(x) [-400 * x(1) * (x(2) - x(1) ^ 2) - 2 * (1 - x(1)); 200 * (x(2) - x(1) ^ 2)];"""
BOWL = """k = @(x) reshape(1:numel(x), size(x)); x0 = [3; -2; 0];
    f = @(x) sum(cosh(vec(x - k(x) / numel(x))) .* vec(k(x))); g = @(x) sinh(x - k(x) / numel(x)) .* k(x);"""
LOGISTIC = """X = [ones(40, 1), 3 * sin((1:40)' * (1:4))]; y = cos((1:40)' .^ 2) < X(:, 2); x0 = zeros(5, 1);
    h = @(x) 1 ./ (1 + exp(-X * x)); g = @(x) X' * (h(x) - y) / 40;
    f = @(x) -mean(y .* log(h(x)) + (1 - y) .* log(1 - h(x)));"""
WELLS = (
    "f = @(x) sum(x .^ 4 - 9 * x .^ 2) + prod(x); g = @(x) 4 * x .^ 3 - 18 * x + flipud(x); x0 = [0.1; 0.02];"
)
LOGARITHM = "f = @(x) 60 * x - log(x) - 5; g = @(x) 60 - 1 / x; x0 = 0.07;"
UPHILL = "f = @(x) sum(x); g = @(x) -ones(size(x)); x0 = [1; 2];"
CLIFF = "f = @(x) merge(x(1) > 1.2, {}, sumsq(x - 1) + 1); g = @(x) 2 * (x - 1) - [1; 0]; x0 = [-3; 4];"


def options(*pairs):
    return f"options = optimset({', '.join(map(repr, pairs))});"


def with_gradient(*pairs):
    return options("GradObj", "on", *pairs)


def our_trace(setup, count):
    """The twin of trace_fminunc.m."""
    names, calls, reports = Evaluator(watch).run(f"options = struct(); stop = @(v) false; {setup}"), [], []

    def logged(x, *, nargout=1):
        calls.append([nargout, *rt.vector(rt.size(x)), *rt.vector(x)])
        return tuple(rt.feval(names[name], x) for name in "fg"[:nargout])

    def report(x, v, state):
        step = rt.row(v["searchdirection"])
        reports.append(
            rt.horzcat(state == "iter", v["iter"], v["funccount"], v["fval"], rt.transpose(x), step)
        )
        assert step.size == np.size(x)
        return rt.feval(names["stop"], v)

    settings = names["options"] | {"OutputFcn": report}
    outputs = watch(rt.fminunc, False, logged, names["x0"], settings, nargout=count)
    return np.array(calls), np.vstack(reports), outputs


def assert_close(ours, theirs, tolerance):
    assert np.shape(ours) == np.shape(theirs)
    size = np.abs(theirs, where=np.isfinite(theirs), out=np.zeros(np.shape(theirs))).max(initial=0)
    np.testing.assert_allclose(ours, theirs, tolerance, tolerance * min(size, 1))


def same_run(octave, setup, count=6, tolerance=1e-7):
    """Octave's `info`, once the two runs are seen to be the same."""
    calls, reports, outputs = our_trace(setup, count)
    their_calls, their_reports, theirs = octave.call(FOLDER / "trace_fminunc.m", setup, count)
    assert_close(calls, their_calls, tolerance)
    assert_close(reports, their_reports, tolerance)
    for place, (ours, expected) in enumerate(zip(outputs, theirs.flat, strict=True)):
        if isinstance(ours, dict):
            assert list(ours.items()) == list(expected.items())
        else:  # The gradient and its changes are small differences of large numbers.
            assert_close(ours, expected, tolerance * (1e3 if place > 3 else 1))
    return theirs.flat[2]


@pytest.mark.parametrize("problem", [ROSENBROCK, BOWL, LOGISTIC, WELLS, LOGARITHM])
@pytest.mark.parametrize(
    "more", [(), ("AutoScaling", "on"), ("TypicalX", 7), ("FunValCheck", "off", "Display", "iter")]
)
def test_the_points_are_octaves(octave, capsys, problem, more):
    # Rosenbrock's valley magnifies rounding: two versions of Octave drift 3e-5 apart in it.
    same_run(octave, problem + with_gradient(*more), tolerance=1e-3 if problem is ROSENBROCK else 1e-7)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("start", ["[3; -2; 0]", "[-3, 2, 0]", "[0, -2, 5]", "-4", "cat(3, 2, -3)"])
@pytest.mark.parametrize("more", [(), ("FinDiffType", "Central"), ("TypicalX", 2.5), ("AutoScaling", "ON")])
def test_finite_differences_take_octaves_steps(octave, start, more):
    # Differences magnify the last bit of a cost, so this one is plain arithmetic.
    setup = f"f = @(x) sum(vec(x .* x .* x .* x - x)) + x(1) * x(end); x0 = {start} / 0.7;"
    same_run(octave, setup + options("MaxIter", 2, *more), count=4, tolerance=1e-13)
    same_run(octave, setup + options("MaxIter", 8, *more), count=4, tolerance=1e-4)


@pytest.mark.parametrize("start", ["[1, -2, 3]", "[1, 2, 3; 4, 5, -6]", "reshape(1:8, 2, 2, 2) / 3", "2"])
def test_x_keeps_its_shape(octave, start):
    same_run(octave, f"{BOWL} x0 = {start};" + with_gradient())


@pytest.mark.parametrize("count", [3, 6])
@pytest.mark.parametrize(
    ("setup", "info"),
    [
        (BOWL + with_gradient("TolFun", 0.01) + "x0 = [1; 2; 3] / 3 + 1e-3;", 1),
        (BOWL + with_gradient("TolX", 0.05), 2),
        (BOWL + with_gradient("TolFun", 1e-3), 3),
        (ROSENBROCK + with_gradient("MaxIter", 13), 0),
        (ROSENBROCK + with_gradient("MaxFunEvals", 11), 0),
        (ROSENBROCK + with_gradient("MaxFunEvals", 12), 0),
        (ROSENBROCK + options("MaxFunEvals", 2), 0),
        (UPHILL + with_gradient("MaxIter", 4), 0),
        (UPHILL + with_gradient(), -3),
        (UPHILL + with_gradient() + "x0 = 0;", -3),
        (ROSENBROCK + with_gradient() + "stop = @(v) v.iter > 6;", -1),
        (UPHILL + with_gradient() + "stop = @(v) v.iter > 2;", -1),
        ("f = @(x) exp(-x); g = @(x) -f(x); x0 = 0;" + with_gradient("TolFun", 0, "MaxIter", "100"), 0),
        ("f = @(x) exp(-x); g = @(x) -f(x); x0 = 0;" + with_gradient("TolFun", 0), 0),
    ],
)
def test_each_reason_to_stop(octave, setup, info, count):
    assert same_run(octave, setup, count) == info


def test_a_run_may_end_before_its_first_step(octave):
    assert same_run(octave, BOWL + options("MaxIter", 1), count=5) == 0
    assert same_run(octave, BOWL + "x0 = [1, 2]; stop = @(v) true;", count=3) == -1


@pytest.mark.parametrize("bad", ["NaN", "Inf", "-Inf", "1e3i"])
def test_a_trial_step_may_have_no_cost(octave, bad):
    same_run(octave, CLIFF.format(bad) + with_gradient("MaxIter", 25))


@pytest.mark.parametrize("bad", ["NaN", "Inf", "-Inf"])
def test_the_start_or_a_gradient_may_have_no_value(octave, bad):
    same_run(octave, CLIFF.format(bad) + with_gradient("MaxIter", 25) + "x0 = [1.3; 4];")
    same_run(octave, f"{BOWL} g = @(x) merge(x(1) < 2, [1; {bad}; 1], g(x));" + with_gradient(), count=4)


@pytest.mark.parametrize(("iterations", "scaling"), [(30, "off"), (30, "on"), (90, "off")])
def test_many_parameters(octave, iterations, scaling):
    """The updates are kept as a list at first; 90 of them no longer are."""
    setup = f"{BOWL} x0 = 3 * sin(1:110)';" + with_gradient(
        "MaxIter", iterations, "AutoScaling", scaling, "TolFun", 0
    )
    assert same_run(octave, setup, tolerance=1e-6) == 0


hundredths = st.integers(-400, 400).map(lambda n: n / 100)


@given(
    st.lists(hundredths, min_size=1, max_size=4),
    hundredths,
    hundredths,
    st.integers(2, 16),
    st.sampled_from(["on", "off"]),
    st.sampled_from([1e-7, 1e-3, 0.03]),
    st.sampled_from([1e-7, 1e-3, 0.03]),
)
def test_any_rough_landscape(octave, start, ripple, floor, iterations, scaling, tol_x, tol_fun):
    """The gradient ignores the ripple, so steps do worse and better than foreseen."""
    setup = f"""{BOWL} x0 = {start}' + 0.003; f = @(x) f(x) + {ripple} * sin(3 * sum(x)) + 10 * {floor};
        {with_gradient("MaxIter", iterations, "AutoScaling", scaling, "TolX", tol_x, "TolFun", tol_fun)}
        options.TypicalX = (1:numel(x0))';"""
    same_run(octave, setup, tolerance=1e-6)


@given(st.sampled_from([1, 4, 101]), st.integers(1, 60), st.integers(0, 2**32 - 1))
def test_the_hessians_forms_stay_one_matrix(size, updates, seed):
    generator, hessian = np.random.default_rng(seed), Hessian(size)
    curvatures = generator.uniform(0.1, 10, size)
    for step in generator.normal(size=(updates, size)):
        hessian.update(step, curvatures * step)
    matrix, v = hessian.full(), generator.normal(size=size)
    np.testing.assert_allclose(matrix @ hessian.solve(v), v, atol=1e-10)
    np.testing.assert_allclose(hessian.diagonal(), np.diag(matrix))
    np.testing.assert_allclose(hessian.length(v) ** 2, v @ matrix @ v)


@pytest.mark.parametrize("gradient", ["on", "off"])
def test_memory_is_linear_while_the_iterations_are_few(gradient):
    size = 3000
    settings = rt.optimset("GradObj", gradient, "MaxIter", 20 if gradient == "on" else 3)
    tracemalloc.start()
    _, cost = rt.fminunc(lambda x: (np.cosh(x).sum(), np.sinh(x)), np.ones((1, size)), settings, nargout=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cost < 0.9 * size * np.cosh(1) and peak < 300 * size * 8


def test_a_function_may_be_named():
    name = rt.named("shifted", lambda x: (x - 3) ** 2)
    assert rt.fminunc(name, 0) == pytest.approx(3)


@pytest.mark.parametrize(
    "call",
    [
        "fminunc(@sumsq, single(1))",
        "fminunc(@sumsq, 1i)",
        "fminunc(@(x) single(x ^ 2), 1)",
        "fminunc(@(x) x + 1i, 1)",
        "fminunc(@(x) 30 * x - log(x), 0.07)",
        "fminunc(@sumsq, [1; 2], optimset('TypicalX', [1, 2]))",
        "fminunc(@sumsq, 1, optimset('TolX', [1, 2]))",
        "fminunc(@sumsq, 1, optimset('GradObj', {'on'}))",
        "optimset('fzero')",
    ],
)
def test_what_cannot_be_matched_is_refused(call):
    with pytest.raises(rt.Unsupported):
        Evaluator(watch).run(f"x = {call};")
