import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import octnn
from octnn.errors import InputError
from octnn.lecture.unrolling import theta_shapes

sizes = st.lists(st.integers(1, 5), min_size=2, max_size=5)


def network(layers, m, seed=0):
    rng = np.random.default_rng(seed)
    Thetas = [rng.normal(size=shape) for shape in theta_shapes(layers)]
    return Thetas, rng.normal(size=(m, layers[0])), rng.integers(int(layers[-1] > 1), layers[-1] + 1, m)


def test_the_lectures_slices():
    Theta1, Theta2, Theta3 = network([10, 10, 10, 1], 1)[0]
    thetaVec = octnn.unroll(Theta1, Theta2, Theta3)
    assert thetaVec[1] == Theta1[1, 0]
    assert np.array_equal(octnn.reshape(thetaVec[110:220], 10, []), Theta2)
    assert np.array_equal(octnn.reshape(thetaVec[220:231], [1, 11]), Theta3)
    assert np.array_equal(octnn.reshape(octnn.unroll(np.ones((10, 6)), Theta3)[60:71], -1, 11), Theta3)


@given(sizes)
def test_roll_undoes_unroll_and_shares_no_memory(layers):
    Thetas = network(layers, 1)[0]
    thetaVec = octnn.unroll(*Thetas)
    rolled = octnn.roll(thetaVec, theta_shapes(layers))
    for Theta, back, joined in zip(Thetas, rolled, octnn.joinTheta(*octnn.splitTheta(Thetas)), strict=True):
        assert np.array_equal(Theta, back) and np.array_equal(Theta, joined)
        assert not np.shares_memory(back, thetaVec)


@given(sizes, st.integers(1, 5))
def test_the_loop_gives_the_vectorised_columns(layers, m):
    Thetas, X, _ = network(layers, m)
    W, b = octnn.splitTheta(Thetas)
    for whole, looped in zip(octnn.forwardProp(W, b, X.T), octnn.forwardPropLoop(W, b, X.T), strict=True):
        assert [matrix.shape for matrix in whole] == [(units, m) for units in layers[1:]]
        np.testing.assert_allclose(octnn.unroll(*whole), octnn.unroll(*looped), atol=1e-13)


@given(sizes, st.integers(1, 5), st.sampled_from([0, 2.5]))
def test_the_gradient_is_the_costs_slope(layers, m, lambda_):
    Thetas, X, y = network(layers, m)
    assert octnn.checkGradient(
        lambda t: octnn.costFunction(t, layers, X, y, lambda_), octnn.unroll(*Thetas)
    ).ok


@pytest.mark.parametrize(
    "spoil", [lambda g: g * 1.0001, lambda g: 0 * g, lambda g: g[::-1], lambda g: g * np.nan]
)
def test_the_check_catches_wrong_gradients(spoil):
    report = octnn.checkGradient(lambda x: (np.sum(x**4), spoil(4 * x**3)), [1.0, 2.0, 3.0])
    assert not report.ok and "wrong" in str(report)


def test_the_check_passes_at_a_minimum_and_on_sharp_bends():
    assert octnn.checkGradient(lambda x: (1 + np.sum((x - 0.3) ** 2), 2 * (x - 0.3)), [0.3, 0.3]).ok
    assert octnn.checkGradient(lambda x: (np.exp(100 * x), 100 * np.exp(100 * x)), 0.0).ok


def test_saturated_units_keep_the_cost_finite():
    jval, gradientVec = octnn.costFunction([0, 1e4], [1, 1], [[1], [-1]], [0, 0])
    assert jval == 5000 and gradientVec.tolist() == [0.5, 0.5]
    assert octnn.sigmoid([-1e4, 0, 1e4]).tolist() == [0, 0.5, 1]
    assert octnn.predict([100, 200, 0, 0], [1, 2], [[0]]).tolist() == [2]


def test_integer_classes_do_not_wrap_around():
    pixels = np.array([[200]], np.uint8)
    assert octnn.forwardProp([pixels], [pixels], pixels)[0][0].item() == 40200
    assert octnn.sigmoid(np.uint8(3)) == octnn.sigmoid(3.0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"y": [0, 1, 2]}, "label 0 in row 1"),
        ({"y": [1, 1.5, 2]}, "label 1.5 in row 2"),
        ({"y": [1, 2]}, "3 rows, but y has 2"),
        ({"y": np.eye(3)}, "y must be a vector"),
        ({"X": [[1, 2], [3, np.nan], [5, 6]]}, "NaN at row 2, column 2"),
        ({"X": [[1, 2], [3, 4], [np.inf, 6]]}, "Inf at row 3, column 1"),
        ({"X": np.ones((3, 3))}, "3 columns, but the network takes 2"),
        ({"thetaVec": np.ones(16)}, "16 entries, but matrices of 3x3, 2x4 need 17"),
        ({"lambda_": -1}, "lambda"),
        ({"layers": [2]}, "input size and an output size"),
    ],
)
def test_bad_arguments_name_their_cause(change, cause):
    good = {"thetaVec": np.ones(17), "layers": [2, 3, 2], "X": np.ones((3, 2)), "y": [1, 2, 1], "lambda_": 1}
    with pytest.raises(InputError, match=cause):
        octnn.costFunction(**good | change)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (
            lambda: octnn.forwardProp([np.ones((4, 3))], [np.ones(4)], np.ones((7, 3))),
            "column for each example",
        ),
        (lambda: octnn.forwardProp([np.ones((4, 3))], [np.ones(3)], np.ones((3, 7))), "row for each unit"),
        (lambda: octnn.reshape(np.ones(10), 3, []), r"10 numbers to 3x\[\]"),
        (lambda: octnn.unroll([np.ones((2, 2)), np.ones((2, 2))]), r"unroll\(\*Thetas\)"),
        (lambda: octnn.predict([1, 1], [1, 1], [[np.nan]]), "NaN"),
    ],
)
def test_common_slips_are_explained(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_bare_matrix_is_not_taken_for_a_list_of_layers():
    with pytest.raises(InputError, match=r"write \[W\]"):
        octnn.forwardProp(np.ones((3, 1)), np.ones(3), np.ones((1, 5)))
