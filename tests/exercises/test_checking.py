"""What a learner is told about typical attempts."""

import numpy as np
import pytest

from octnn.exercises import sources
from octnn.exercises.signatures import for_practice
from octnn.exercises.tasks import exercise

PYTHON_PASS = """from sigmoid import sigmoid
def forwardVectorised(W1, b1, W2, b2, X):
    {}
    Z2 = W2 @ sigmoid(Z1) + b2.reshape(-1, 1)
    return Z1, sigmoid(Z1), Z2, sigmoid(Z2)
"""
OCTAVE_PASS = """function [Z1, A1, Z2, A2] = forwardVectorised(W1, b1, W2, b2, X)
  {}
  A1 = sigmoid(Z1); Z2 = W2 * A1 + b2; A2 = sigmoid(Z2);
end
"""


@pytest.mark.parametrize(
    "code",
    [
        PYTHON_PASS.format("Z1 = np.array([W1 @ x + b1 for x in X.T]).T"),
        PYTHON_PASS.format("Z1 = np.apply_along_axis(W1.dot, 0, X) + b1[:, None]"),
        PYTHON_PASS.format("Z1 = np.vectorize(lambda z: z)(W1 @ X + b1[:, None])"),
        PYTHON_PASS.format("Z1 = np.array(list(map(W1.dot, X.T))).T + b1[:, None]"),
        OCTAVE_PASS.format("for i = 1:columns(X), Z1(:, i) = W1 * X(:, i) + b1; end"),
        OCTAVE_PASS.format("Z1 = cell2mat(arrayfun(@(i) {W1 * X(:, i) + b1}, 1:columns(X)));"),
    ],
)
def test_a_loop_over_the_examples_is_refused_however_it_is_spelt(attempt, code):
    report = attempt("lectures/forwardVectorised", code)
    assert report.verdict == "fail"
    assert "loops over the examples" in report.reasons[0]


@pytest.mark.parametrize(
    "code",
    [
        PYTHON_PASS.format("Z1 = np.array([w @ X + b for w, b in zip(W1, b1)])"),
        OCTAVE_PASS.format("for j = 1:rows(W1), Z1(j, :) = W1(j, :) * X + b1(j); end"),
    ],
)
def test_a_loop_over_the_units_is_allowed(attempt, code):
    assert attempt("lectures/forwardVectorised", code).verdict == "pass"


def test_the_loop_exercise_asks_for_a_loop(attempt):
    code = OCTAVE_PASS.format("Z1 = W1 * X + b1;").replace("forwardVectorised", "forwardLoop")
    assert "asks for a loop" in attempt("lectures/forwardLoop", code).reasons[0]


def test_code_that_needs_columns_fails_on_the_promised_vectors(attempt):
    report = attempt("lectures/forwardVectorised", PYTHON_PASS.format("Z1 = W1 @ X + b1"))
    assert report.verdict == "fail"
    assert "forwardVectorised.py:4: ValueError" in report.reasons[0]
    assert "last axis" in report.reasons[0]


def test_a_regularised_bias_is_named_with_a_small_example(attempt):
    code = """function [J, grad] = costFunctionReg(theta, X, y, lambda)
      m = numel(y), h = sigmoid(X * theta);
      J = -mean(log(abs(1 - y - h))) + lambda * sumsq(theta(2:end)) / (2 * m);
      grad = (X' * (h - y) + lambda * theta) / m;
    end"""
    report = attempt("ex2/costFunctionReg", code)
    assert report.reasons == ["Only the bias entry of the gradient differs: is the bias regularised?"]
    for part in "theta  = [", "It printed: m = 6", "expected", "yours", "Right so far: J.":
        assert part in report.example


def test_two_mistakes_at_once_are_both_named(attempt):
    code = "def sliceQuiz(v, a, b, c, d):\n    return v[a * b + 1 : a * b + c * d + 1].reshape(c, d)"
    first, second = attempt("lectures/sliceQuiz", code).reasons
    assert "row by row" in first and "one entry late" in second


def test_the_small_example_is_whole_and_shows_the_first_wrong_entry(attempt):
    code = "def unrollThetas(*T): return np.r_[T[0].ravel('F'), T[1].ravel('F'), T[2].ravel()]"
    example = attempt("lectures/unrollThetas", code).example
    assert "Theta2 = 2x4\n" in example and "the part" not in example
    heading, expected, yours = example.split("\n")[-3:]
    assert heading == "thetaVec, entries 9 to 16 of 20"
    assert expected.split()[1:-1] == yours.split()[1:-1] and expected.split()[-1] != yours.split()[-1]


def test_labels_can_index_so_the_real_error_is_the_one_shown(attempt):
    code = "def networkCost(theta, hidden, K, X, y, lambda_):\n Y = np.eye(K)[y - 1]\n a, b = Y"
    assert attempt("lectures/networkCost", code).reasons[0].split("\n")[1:] == [
        "    a, b = Y",
        "Count the names before the `=`, and the values that the other side gives.",
    ]


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        ("lectures/sliceQuiz", "def sliceQuiz(v, *sizes): return v[60:71].reshape(1, -1)", "D2"),
        ("ex2/sigmoid", "function g = sigmoid(z)\n g = 1 / (1 + exp(-z));\nend", "Is a dot missing?"),
        ("ex2/sigmoid", "def sigmoid(z):\n z *= -1\n return 1 / (1 + np.exp(z))", "changes its caller's z"),
        ("ex2/sigmoid", "def sigmoid(z): return 3 / (1 + np.exp(-z))", "3 times the right value"),
        ("ex2/sigmoid", "def sigmoid(z): return (", "never closed\n    def sigmoid(z): return ("),
        ("ex2/predict", "def predict(theta, X): return X @ theta > 0", "exactly 0.5"),
        ("ex2/sigmoid", "def sigmoid(z): exit()", "exit"),
        ("ex2/sigmoid", "def other(z): pass", "no function named sigmoid"),
        ("ex2/costFunction", "def costFunction(t, X, y): return 1.0", "should return J, grad"),
        (
            "ex4/randInitializeWeights",
            "def randInitializeWeights(a, b): return np.ones((b, a + 1))",
            "repeat",
        ),
        ("ex7/kMeansInitCentroids", "def kMeansInitCentroids(X, K): return X[:K]", "at random"),
        ("lectures/trainNetwork", "def trainNetwork(start, *rest): return start, 1.0", "no minimum"),
    ],
)
def test_a_failure_gives_its_cause(attempt, name, code, cause):
    report = attempt(name, code)
    assert report.verdict == "fail"
    assert cause in report.reasons[0]


@pytest.mark.parametrize(
    ("name", "right", "wrong", "advice"),
    [
        ("forwardLoop", "W1 @ X[:, i]", "W1 * X[:, i]", "which is @ in NumPy"),
        ("sliceQuiz", 'order="F"', '"F"', "given by name"),
        ("unrollThetas", 'Theta.ravel(order="F")', "Theta[:]", "is the matrix as it is"),
        ("forwardLoop", "np.zeros((len(b1), m))", "np.zeros(len(b1), m)", "as one tuple"),
        ("forwardLoop", "    for i", "    A1 = Z1\n    A2 = Z2\n    for i", "share one array"),
        ("forwardVectorised", "sigmoid(Z1)", "Z1", "A1 is still Z1"),
        ("forwardLoop", "X[:, i]", "X(:, i)", "square brackets"),
        ("forwardLoop", "for i in range(m):", "for i = 1:m", "in range(m)"),
        ("forwardLoop", "X.shape[1]", "size(X, 2)", "X.shape[1]"),
        ("forwardVectorised", "W1 @ X", "W1' .* X", "`.T`"),
    ],
)
def test_octaves_habits_get_the_advice_that_fits(attempt, name, right, wrong, advice):
    code = sources.solution(exercise(f"lectures/{name}"), "python")
    assert advice in attempt(f"lectures/{name}", code.replace(right, wrong, 1)).reasons[0]


@pytest.mark.parametrize("sigma", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30])
def test_no_memorised_svm_setting_passes_in_practice(sigma):
    function = for_practice(exercise("ex6/dataset3Params").function)
    assert any(function.properties(case, [1, sigma]) for case in function.inputs(np.random.default_rng(0)))


@pytest.mark.parametrize("name", ["ex3/oneVsAll", "ex7/pca", "ex6/dataset3Params"])
@pytest.mark.parametrize(
    "value", ["'text'", "{'a': 1}", "np.full((3, 3), np.nan)", "1j * np.ones((3, 3))", "[]"]
)
def test_a_result_of_any_kind_gets_a_reason(attempt, name, value):
    function = exercise(name).function
    returned = ", ".join([value] * len(function.outputs))
    report = attempt(name, f"def {function.name}(*arguments): return {returned}")
    assert report.verdict == "fail" and report.reasons
