"""What the translator assumes, refuses and keeps, for one file and across a folder."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from octnn import runtime as rt
from octnn.port import intervals
from octnn.port.sizes import Size
from tests.port.folders import lay_out

COST = """function J = computeCost(X, y, theta)
  %COMPUTECOST Half the mean squared error.

  m = length(y);  % examples
  J = sum((X * theta - y) .^ 2) / (2 * m);
end"""
SIGMOID = "function g = sigmoid(z)\n g = 1 ./ (1 + exp(-z));\nend"
X = np.array([[1.0, 2], [1, 3], [1, 5]])


def body(function):
    return function.text.partition("\ndef ")[2]


def test_a_course_function_is_plain_numpy_with_its_comments(port):
    cost = port(computeCost=COST).computeCost
    assert "m = len(y)  # examples\n    J = np.sum((X @ theta - y) ** 2) / (2 * m)" in cost.text
    assert cost.__doc__.startswith("COMPUTECOST Half") and "X (m, n), y (m,), theta (n,)" in cost.__doc__


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((X, np.array([1, 2, 3]), np.array([1.0, 1])), 17 / 6),
        ((X, np.array([[1.0], [2], [3]]), [1, 1]), 17 / 6),
        ((X, np.array([True, True, False]), [0, 0]), 1 / 3),
        ((X[0], 1, np.ones(2)), 2),  # one example
        ((X[:, 1], np.zeros(3), 1), 38 / 6),  # one feature
        ((2, 1, 3), 12.5),
    ],
)
def test_arguments_are_taken_as_numpy_users_pass_them(port, arguments, expected):
    assert port(computeCost=COST).computeCost(*arguments) == pytest.approx(expected)


@pytest.mark.parametrize(
    "y", [np.ones(2), np.ones((1, 3)), np.ones((3, 2)), np.ones(3, np.uint8), np.ones(3) * 1j, "abc", None]
)
def test_an_argument_that_breaks_an_assumption_is_named(port, y):
    with pytest.raises(rt.ShapeError, match=r"computeCost was ported for .*y \(m,\)"):
        port(computeCost=COST).computeCost(X, y, np.ones(2))


def test_parameters_can_be_given_by_name(port):
    assert port(computeCost=COST).computeCost(X, theta=np.zeros(2), y=np.ones(3)) == 0.5


def test_a_call_with_other_shapes_widens_the_callee(port, octave, tmp_path):
    caller = "function J = caller()\n J = computeCost([1 2; 3 4], [1 2], [1; 1]);\nend"
    expected = octave.call(lay_out(tmp_path, computeCost=COST, caller=caller) / "caller.m")
    assert np.array_equal(port(computeCost=COST, caller=caller).caller(), expected)


def test_a_sibling_keeps_its_callers_shapes_and_bounds(port):
    cost = """function [J, grad] = costFunction(theta, X, y)
      h = sigmoid(X * theta); J = -y' * log(h) - (1 - y)' * log(1 - h); grad = X' * (h - y);
    end"""
    ports = port(costFunction=cost, sigmoid=SIGMOID)
    assert "rt." not in body(ports.costFunction) + body(ports.sigmoid)
    assert [np.shape(ports.sigmoid(np.zeros(shape))) for shape in [(), (3,), (2, 1, 2)]] == [
        (),
        (3,),
        (2, 1, 2),
    ]


def test_labels_are_assumed_only_where_they_are_subscripts(port):
    head = "function c = computeCentroids(X, idx, K)\n c = zeros(K, 1);\n"
    compared = port(computeCentroids=head + "for k = 1:K, c(k) = sum(idx == k); end\nend").computeCentroids
    assert list(compared(X, [0, 2, 2], 2)) == [0, 2]
    del sys.modules["computeCentroids"]
    indexed = port(computeCentroids=head + "for i = 1:rows(X), c(idx(i)) += 1; end\nend").computeCentroids
    assert list(indexed(X, [1, 2, 2], 2)) == [1, 2]
    with pytest.raises(rt.ShapeError, match=r"not one of 1\.\.2"):
        indexed(X, [0, 2, 2], 2)


def test_a_slice_that_turns_at_size_one_is_not_given_a_value(port):
    """In Octave a scalar's (2:end) is 1x0, so this product is [], not 0."""
    text = "function J = computeCost(X, y, theta)\n J = theta(2:end)' * theta(2:end);\nend"
    cost = port(computeCost=text).computeCost
    assert cost(X, np.ones(3), [5, 2]) == 4
    with pytest.raises(rt.ShapeError, match="n >= 2"):
        cost(X[:, :1], np.ones(3), 5)


def test_examples_give_shapes_but_no_more_than_helps(port):
    text = "function z = f(A, r, s)\n A(1, :) = s * r; z = A * r';\nend"
    f = port({"f": [(X, np.ones((1, 2)), np.float64(2))]}, f=text).f
    given = np.ones((5, 3))
    assert "rt." not in body(f)
    assert list(f(given, np.array([1, 2, 3]), 0.5)) == [7, 6, 6, 6, 6] and (given == 1).all()


def test_examples_leave_optional_parameters_optional(port):
    text = """function z = f(v, by, varargin)
      if ~exist('by', 'var'), by = 2; end
      z = by * (v' * v) + numel(varargin);
    end"""
    f = port({"f": [(X[:, :1],), (X[:, 1:], np.float64(3))]}, f=text).f
    assert "v @ v" in f.text and [f([1, 2]), f([1, 2], 1), f([1, 2], 1, "a", "b"), f(v=[1], by=7)] == [
        10,
        5,
        7,
        7,
    ]


def test_without_hints_any_class_and_shape_goes(port):
    f = port(f="function y = f(x)\n y = x' + x';\nend").f
    assert f(np.uint8(200)) == 255 and f("a") == 194 and f(1j) == -2j and f(np.ones(3)).shape == (1, 3)


@pytest.mark.parametrize(
    ("code", "column", "cause"),
    [
        ("y = 1 + mystery(x);", 9, "'mystery' is not defined"),
        ("y = eval(x);", 5, "which text"),
        ("load absent.mat", 1, "'absent.mat' is missing"),
        ("if x, global g; end", 7, "outside blocks"),
        ("y = x + (z(2) = 1);", 10, "statement of its own"),
        ("y = 1; if x, clear y; end", 14, "within a block"),
        ("while x, " * 21 + "end; " * 21, 181, "more than 20 deep"),
    ],
)
def test_a_refusal_has_its_place_and_takes_only_its_callers_along(port, code, column, cause):
    ports = port(f=f"function y = f(x)\n{code}\nend", g="function y = g(x)\n y = f(x);\nend", sigmoid=SIGMOID)
    assert (ports.f.file, ports.f.line, ports.f.column, ports.f.source_line) == ("f.m", 2, column, code)
    assert cause in ports.f.cause and "it calls 'f'" in ports.g.cause and ports.sigmoid(0) == 0.5


def test_files_may_call_each_other(port):
    ports = port(
        even="function y = even(n)\n y = n == 0 || odd(n - 1);\nend",
        odd="function y = odd(n)\n y = n != 0 && even(n - 1);\nend",
    )
    assert ports.even(4) and ports.odd(3) and not ports.even(3)


def test_a_function_named_like_a_python_builtin_keeps_its_name(port):
    assert port(filter="function y = filter(x)\n y = -x;\nend").filter(2) == -2


def test_a_script_checks_the_data_that_it_was_translated_for(port, tmp_path, monkeypatch):
    monkeypatch.chdir(lay_out(tmp_path, table_txt="1 2\n3 4\n"))
    script = port(main="load table.txt\nsetup\ntotal = sum(table * w);", setup="w = [1; 10];").main
    lay_out(tmp_path, table_txt="1 2\n3 4\n5 6\n")
    exec(script.text, variables := {})
    assert variables["total"] == 129 and "np.sum(table @ w)" in script.text
    lay_out(tmp_path, table_txt="1 2 3\n")
    with pytest.raises(rt.ShapeError, match=r"\(m, 2\)"):
        exec(script.text, {})


def test_what_feeds_a_learning_curve_rounds_as_octave_does(port, octave, tmp_path):
    text = """function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
      d = X * theta - y; J = d' * d + sum(d .^ 3) + mean(d); grad = X' * d + lambda * X' * d + (d' * X)';
    end"""
    cost = port(
        linearRegCostFunction=text, learningCurve="function learningCurve()\nend"
    ).linearRegCostFunction
    draw = np.random.default_rng(0).normal
    for m in 3, 9, 21:
        arguments = draw(size=(m, 9)), draw(size=m), draw(size=9), 0.3
        J, grad = octave.call(
            lay_out(tmp_path, linearRegCostFunction=text) / "linearRegCostFunction.m", *arguments
        )
        found = cost(*arguments)
        # Two builds of BLAS need not agree to the bit, so the test allows a little.
        assert found[0] == pytest.approx(J, rel=1e-14) and np.allclose(found[1], grad.ravel(), rtol=1e-12)
        assert np.array_equal(found[1], cost(np.asfortranarray(arguments[0]), *arguments[1:])[1])


small = st.integers(-3, 3)


@given(
    st.lists(st.tuples(small, st.integers(0, 2), st.integers(0, 2)), max_size=4), st.integers(1, 5), st.data()
)
def test_a_size_that_is_proven_not_negative_never_is(terms, m_value, data):
    m = Size.unknown(1)
    i = Size.unknown(1, m)
    size = Size.of(0)
    for factor, m_power, i_power in terms:
        term = Size.of(factor)
        for symbol in [m] * m_power + [i] * i_power:
            term *= symbol
        size += term
    values = {m.symbol: Size.of(m_value), i.symbol: Size.of(data.draw(st.integers(1, m_value)))}
    assert (m - i).never_negative() and not (i - 2).never_negative()
    assert size.substituted(values).constant >= 0 or not size.never_negative()


three = st.lists(st.floats(allow_nan=False), min_size=3, max_size=3).map(sorted)


@given(st.sampled_from("+-*/"), three, three)
def test_an_interval_holds_the_result(operator, a, b):
    span = intervals.combined(operator, intervals.Interval(a[0], a[2]), intervals.Interval(b[0], b[2]))
    with np.errstate(all="ignore"):
        result = eval(f"x {operator} y", {"x": np.float64(a[1]), "y": np.float64(b[1] + 0.0)})
    assert np.isnan(result) or span.low <= result <= span.high


def test_a_whole_example_is_an_int_only_where_it_counts_something(port):
    text = """function r = f(seed, n)
      m = n + 1; r = zeros(m, 1); r(1:2) = [mod(seed, 3); seed] .^ 2;
    end"""
    f = port({"f": [(np.float64(3), np.float64(4))]}, f=text).f
    assert "n int" in f.__doc__ and list(np.ravel(f(12345678901, 1))) == [1, 12345678901.0**2]


def test_powers_and_sums_of_a_long_range_do_not_overflow(port):
    text = "function r = f(n)\n v = 1:n; r = [max(v .^ 3), sum(v .^ 2)];\nend"
    n = 4 * 10**6
    assert np.ravel(port({"f": [(np.float64(5),)]}, f=text).f(n)) == pytest.approx([n**3, n**3 / 3])


def test_a_long_size_is_stated_with_its_brackets(port):
    text = """function [J, grad] = nnCostFunction(nn_params, input_layer_size, hidden_layer_size, ...
                                                  num_labels, X, y, lambda)
      count = hidden_layer_size * (input_layer_size + 1);
      Theta1 = reshape(nn_params(1:count), hidden_layer_size, input_layer_size + 1);
      J = sum(sum(X * Theta1(:, 2:end)')); grad = nn_params;
    end"""
    cost = port(nnCostFunction=text).nnCostFunction
    assert "nn_params (hidden_layer_size * (input_layer_size + 1) + num_labels * (" in cost.__doc__
    assert cost(np.ones(13), 2, 3, 1, X, np.ones(3), 0)[0] == 39
