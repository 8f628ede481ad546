import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import rosen, rosen_der

import octnn
from octnn.errors import InputError
from octnn.locations import OCTAVE_FOLDER

GRADIENT = octnn.optimset("GradObj", "on")


def bowl(x):
    return np.sum((x - 5) ** 2), 2 * (x - 5)


def valley(x):
    return rosen(x), rosen_der(x)


def naive_log_loss(scales):
    rng = np.random.default_rng(0)
    scores = rng.uniform(30, 100, (100, 2))
    y = 1.0 * (scores.sum(axis=1) + rng.normal(0, 10, 100) > 130)
    X = np.c_[np.ones(100), scores * scales]

    def cost(theta):
        h = 1 / (1 + np.exp(-X @ theta))
        return (-y @ np.log(h) - (1 - y) @ np.log(1 - h)) / 100, X.T @ (h - y) / 100

    return cost


def test_the_lectures_example():
    x, fval, info, output = octnn.fminunc(
        bowl, np.zeros((2, 1)), octnn.optimset("GradObj", "on", "MaxIter", "100")
    )
    np.testing.assert_allclose(x, [[5], [5]])
    assert fval < 1e-20 and info == 1 and 0 < output["iterations"] < output["funcCount"]


@pytest.mark.parametrize("options", [GRADIENT, None])
@pytest.mark.parametrize("shape", [(), (1,), (3,), (1, 3), (2, 3), (40,)])
def test_x_keeps_the_shape_of_x0(shape, options):
    target = np.arange(np.prod(shape)).reshape(shape) + 1
    result = octnn.fminunc(
        lambda x: (np.sum((x - target) ** 2), 2 * (x - target)), np.zeros(shape, int), options
    )
    assert result.x.shape == shape and result.info > 0
    np.testing.assert_allclose(result.x, target, atol=1e-5)


@given(st.floats(-2, 4), st.floats(-2, 4), st.sampled_from([GRADIENT, GRADIENT, None]))
def test_a_naive_log_loss_converges_at_any_scale(first, second, options):
    least = octnn.fminunc(naive_log_loss([0.01, 0.01]), np.zeros(3), GRADIENT).fval
    result = octnn.fminunc(naive_log_loss([10**first, 10**second]), np.zeros(3), options)
    if options or result.info > 0:
        assert result.info > 0 and abs(result.fval - least) < 1e-6


@pytest.mark.parametrize(("factor", "offset"), [(1, 0), (1e-14, 0), (1e14, 0), (1, 1e6), (1, -50)])
def test_the_size_of_the_cost_does_not_matter(factor, offset):
    result = octnn.fminunc(lambda x: (factor * rosen(x) + offset, factor * rosen_der(x)), [-1.2, 1], GRADIENT)
    assert result.info > 0
    np.testing.assert_allclose(result.x, 1, atol=1e-3)


HOPELESS = {
    "wrong sign": lambda x: (bowl(x)[0], -bowl(x)[1]),
    "zero gradient": lambda x: (bowl(x)[0], 0 * x),
    "penalty left out of the gradient": lambda x: (bowl(x)[0] + 0.01 * x @ x, bowl(x)[1]),
    "one entry forgotten": lambda x: (bowl(x)[0], np.r_[0, bowl(x)[1][1:]]),
    "a slope": lambda x: (x.sum(), np.ones(x.size)),
    "a faint slope": lambda x: (1e-12 * x.sum(), np.full(x.size, 1e-12)),
    "a dome": lambda x: (-((x - 1) @ (x - 1)), -2 * (x - 1)),
    "a logarithm": lambda x: (-np.log(x).sum(), -1 / x),
    "a cliff": lambda x: (np.nan if x[0] > 2 else bowl(x)[0], bowl(x)[1]),
}


@pytest.mark.parametrize("size", [1, 3, 200])
@pytest.mark.parametrize("name", HOPELESS)
def test_no_success_is_claimed_that_was_not_had(name, size):
    result = octnn.fminunc(HOPELESS[name], np.ones(size), GRADIENT)
    assert result.info <= 0 and result.output["message"].startswith("Not converged")
    assert result.fval == HOPELESS[name](result.x)[0]


def test_a_maximum_is_left():
    result = octnn.fminunc(lambda x: (np.cos(x), -np.sin(x)), 0.0, GRADIENT)
    assert result.info > 0 and result.fval == pytest.approx(-1)


@pytest.mark.parametrize("f", [bowl, lambda x: (np.sum((x - 5) ** 4), 4 * (x - 5) ** 3)])
def test_a_start_at_the_minimum_is_a_success(f):
    assert octnn.fminunc(f, [5.0, 5.0], GRADIENT).info == 1


def test_a_single_precision_cost_converges():
    def single(x):
        cost, gradient = bowl(x.astype(np.float32))
        return cost + np.float32(1), gradient

    result = octnn.fminunc(single, np.arange(20), GRADIENT)
    assert result.info > 0 and result.fval == pytest.approx(1)


def test_limits_and_tolerances():
    def run(**options):
        return octnn.fminunc(valley, np.zeros(10), octnn.optimset(GRADIENT, **options))

    for limit in 0, 3:
        assert (run(MaxIter=limit).info, run(MaxIter=limit).output["iterations"]) == (0, limit)
    assert (run(MaxFunEvals=7).info, run(MaxFunEvals=7).output["funcCount"]) == (0, 7)
    assert run(ObjectiveLimit=2).info == 4 and 1 < run(ObjectiveLimit=2).fval <= 2


@pytest.mark.parametrize(("loose", "info"), [({"TolFun": 1e-3}, (1, 3)), ({"TolX": 0.01}, (2,))])
def test_a_loose_tolerance_stops_sooner(loose, info):
    weights = np.logspace(0, 3, 50)

    def f(x):
        return weights @ (x - 5) ** 2, 2 * weights * (x - 5)

    tight, early = (octnn.fminunc(f, np.zeros(50), GRADIENT | options) for options in ({}, loose))
    assert early.info in info and early.output["iterations"] < tight.output["iterations"]


def test_output_fcn_and_display(capsys):
    seen = []

    def watch(x, values, state):
        seen.append((state, values["iter"]))
        assert values["fval"] == rosen(x)
        x[:] = np.nan
        return values["iter"] == 2

    result = octnn.fminunc(valley, [-1.2, 1], octnn.optimset(GRADIENT, OutputFcn=watch, Display="iter"))
    assert result.info == -1 and seen == [("init", 0), ("iter", 1), ("iter", 2)]
    assert capsys.readouterr().out.count("Iteration") == 3


def test_memory_is_linear_in_the_parameters():
    octnn.fminunc(bowl, np.zeros(2), GRADIENT)
    tracemalloc.start()
    result = octnn.fminunc(bowl, np.zeros(50_000), GRADIENT)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.info == 1 and peak < 200 * result.x.nbytes


def test_fmincg():
    x, costs, iterations = octnn.fmincg(valley, [-1.2, 1], octnn.optimset("MaxIter", 5))
    assert len(costs) == iterations == 5 and costs[-1] == rosen(x) and np.all(np.diff(costs) < 0)
    np.testing.assert_allclose(octnn.fmincg(valley, [-1.2, 1]).x, 1, atol=1e-4)
    loss = naive_log_loss([1, 1])
    least = octnn.fminunc(loss, np.zeros(3), GRADIENT).fval
    assert octnn.fmincg(loss, np.zeros(3), {"MaxIter": 400}).costs[-1] == pytest.approx(least, abs=1e-5)


@pytest.mark.parametrize(
    ("f", "options", "cause"),
    [
        (lambda x: np.nan, {}, "nan at the start"),
        (lambda x: (1, x * np.nan), GRADIENT, "gradient holds NaN"),
        (lambda x: x**2, {}, "one number"),
        (lambda x: None, {}, "returned None"),
        (lambda x: 1j, {}, "real numbers"),
        (rosen, GRADIENT, "the cost alone"),
        (lambda x: (1, np.ones(3)), GRADIENT, "size 3, but x has the size 2"),
        (bowl, {"MaxIters": 5}, "did you mean MaxIter"),
        (bowl, {"GradObj": "yes"}, "on, off"),
        (bowl, {"maxiter": -1}, "0 or more"),
    ],
)
def test_mistakes_are_refused_at_once(f, options, cause):
    with pytest.raises(InputError, match=cause):
        octnn.fminunc(f, [1.0, 2.0], options)


@pytest.mark.parametrize("cost", [np.sum, lambda x: -x @ x, lambda x: x[0] ** 2 - 3 * x[1]])
def test_an_endless_slope_is_not_blamed_on_maxiter(cost):
    result = octnn.fminunc(cost, [0, 0])
    assert result.info == -3 and "without bound" in result.output["message"]


def test_a_far_minimum_is_found_without_a_gradient():
    result = octnn.fminunc(lambda x: np.sum((x - 1e8) ** 2), [0, 0])
    assert result.info > 0 and result.x == pytest.approx([1e8, 1e8])


def test_a_gradient_is_judged_rightly_where_cost_and_slope_are_zero():
    assert octnn.checkGradient(valley, [1, 1]).ok
    assert not octnn.checkGradient(lambda x: (rosen(x), rosen_der(x) + 1e-9), [1, 1]).ok


def test_a_saddle_between_the_axes_is_no_success():
    assert octnn.fminunc(lambda x: (x[0] * x[1] - 1) ** 2, [0.0, 0.0]).fval < 1e-8
    assert octnn.fminunc(lambda x: x[0] ** 2 + x[1] ** 2 + 3 * x[0] * x[1], [1.0, 1.0]).info <= 0


@pytest.mark.parametrize(("sign", "ok"), [(1, True), (-1, False)])
def test_a_large_entry_hides_no_wrong_small_one(tmp_path, sign, ok):
    report = octnn.checkGradient(
        lambda x: (1e8 * x[0] ** 2 + x[1] ** 2, [2e8 * x[0], sign * 2 * x[1]]), [1, 1]
    )
    body = f"J = 1e8 * x(1)^2 + x(2)^2; g = [2e8 * x(1); {sign} * 2 * x(2)];"
    (tmp_path / "bowl.m").write_text(f"function [J, g] = bowl(x)\n{body}\nend")
    with octnn.Octave(tmp_path, OCTAVE_FOLDER) as octave:
        assert (report.ok, octave.run("ok = checkGradient(@bowl, [1; 1]).ok;").variables["ok"]) == (ok, ok)


@pytest.mark.parametrize("given", ["on", "off"])
def test_nout_gives_octaves_outputs(given):
    A, start = np.array([[3.0, 1], [1, 2]]), np.array([[4.0], [-3]])

    def bowl(x):
        return (x.T @ A @ x) / 2 + np.sum(x**4), A @ x + 4 * x**3

    options = octnn.optimset(GradObj=given, MaxIter=2, FunValCheck="on")
    x, fval, info, output, grad, hess = octnn.fminunc(bowl, start, options, nout=6)
    np.testing.assert_allclose(grad, bowl(x)[1], rtol=1e-6, strict=True)
    np.testing.assert_allclose(hess, A + np.diagflat(12 * x**2), rtol=1e-4)
    assert octnn.fminunc(bowl, start, options).output == output
    assert octnn.fminunc(bowl, start, options, nout=3)[1:] == (fval, info)
    assert octnn.fminunc(bowl, start, options, nout=1).tolist() == x.tolist()
    assert len(octnn.fmincg(bowl, start, options, nout=2)) == 2
    with pytest.raises(octnn.OctnnError, match="from 1 to 3"):
        octnn.fmincg(bowl, start, nout=4)


def test_fun_val_check_raises_where_nan_stops_the_search():
    assert octnn.fminunc(np.sqrt, 4.0).x < 1e-6
    with pytest.raises(octnn.OctnnError, match="FunValCheck"):
        octnn.fminunc(np.sqrt, 4.0, {"FunValCheck": "on"})
    assert np.isclose(octnn.fminunc(lambda x: x - np.log(x), 30.0, {"FunValCheck": "on"}).x, 1, atol=1e-3)
