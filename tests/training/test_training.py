import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import octnn
from octnn.errors import InputError
from octnn.lecture.digits import load_digits

X, y = load_digits()
ORDER = np.random.default_rng(0).permutation(len(X))
KNOWN, HELD_OUT = ORDER[:1400], ORDER[1400:]
SHORT = octnn.optimset("MaxIter", 40)
VERSION_1 = Path(__file__).with_name("model-version-1.mat")


def accuracy(features):
    return np.mean(octnn.train(features[KNOWN], y[KNOWN]).predict(features[HELD_OUT]) == y[HELD_OUT])


def stated_objective(model, rows, labels):
    first, *later = model.Thetas
    first[:, 1:] *= model.feature_scales
    scaled = rows / model.feature_scales
    return octnn.costFunction(octnn.unroll(first, *later), model.layers, scaled, labels, model.lambda_)


def peak_bytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize(
    ("features", "hidden"),
    [
        (X, [25]),
        (X, []),
        (X, [20, 20, 20, 20]),
        (X, [80]),
        ((X * 255).astype(np.uint8), [25]),
        (X * 1e-5, [25]),
        (X * 1e12, [25]),
        (X + 1e9, [25]),
        (np.c_[X, X, np.ones(len(X)), np.full(len(X), 1e6)], [25]),
    ],
)
def test_defaults_train_well_on_the_objective_that_the_model_states(features, hidden):
    model = octnn.train(features[KNOWN], y[KNOWN], hidden, options=SHORT)
    assert np.mean(model.predict(features[HELD_OUT]) == y[HELD_OUT]) > 0.9
    assert model.cost == pytest.approx(stated_objective(model, features[KNOWN], y[KNOWN])[0], rel=1e-6)


@pytest.mark.parametrize(
    "features",
    [X * 255, X * np.logspace(-4, 4, 64), X * np.logspace(-4, 4, 64) + 1e6, X * np.logspace(-6, 0, 64)],
)
def test_units_cost_no_accuracy_unless_lambda_is_given(features):
    assert accuracy(features) >= accuracy(X) - 0.01
    model = octnn.train(features, y, lambda_=1, options={"MaxIter": 3})
    assert model.cost == pytest.approx(octnn.costFunction(model.thetaVec, model.layers, features, y, 1)[0])


@pytest.mark.parametrize("one_in", [2, 8])
def test_one_tiny_feature_among_many_is_not_lost(one_in):
    labels = np.arange(600) % one_in == 0
    rows = np.c_[np.random.default_rng(0).normal(size=(600, 40)), labels * 1e-4]
    assert np.array_equal(octnn.train(rows[:400], labels[:400]).predict(rows[400:]), labels[400:])


def test_an_outlier_does_not_set_a_features_scale():
    features = X * 100
    features[KNOWN[:64], np.arange(64)] = 99_999
    assert accuracy(features) > 0.94


@pytest.mark.parametrize("features", [X, X + 1e6, np.random.default_rng(0).normal(size=(len(X), 3))])
def test_well_scaled_features_get_the_plain_objective(features):
    default, given = (octnn.train(features, y, [5], each, options={"MaxIter": 3}) for each in (None, 1))
    assert np.array_equal(default.thetaVec, given.thetaVec) and np.all(default.feature_scales == 1)


@pytest.mark.parametrize("columns", [1, 5, 600])
def test_the_default_finds_a_minimum_of_the_scaled_objective(tmp_path, columns):
    labels = np.arange(30) % 2
    rows = (np.random.default_rng(0).normal(size=(30, columns)) + labels[:, None]) * np.logspace(
        3, -3, columns
    )
    octnn.train(rows, labels, [3], options={"TolFun": 1e-12}).save(tmp_path / "model.mat")
    model = octnn.Model.load(tmp_path / "model.mat")
    jval, gradientVec = stated_objective(model, rows, labels)
    assert model.cost == pytest.approx(jval) and np.abs(gradientVec).max() < 1e-5


def test_training_ends_when_the_cost_levels_off_unless_more_is_asked():
    rows, labels = X[:600], y[:600]
    model, long = octnn.train(rows, labels), octnn.train(rows, labels, options={"MaxIter": 300})
    assert "levelled off" in model.message and len(model.costs) < 0.7 * len(long.costs)
    assert long.cost < model.cost < 1.01 * long.cost
    lowest = octnn.train(rows, labels, options={"TolFun": 1e-9, "MaxIter": 2000}).cost
    assert octnn.train(rows, labels, options={"ObjectiveLimit": lowest * (1 + 1e-7)}).info == 4
    assert octnn.train(rows[:50], labels[:50], [3], options={"ObjectiveLimit": 0}).info in (2, 3)


def test_a_slow_start_is_not_taken_for_the_end():
    turn, arm = np.linspace(0.5, 9, 800), np.arange(800) % 2
    spirals = turn[:, None] / 4 * np.c_[np.cos(turn + np.pi * arm), np.sin(turn + np.pi * arm)]
    assert np.mean(octnn.train(spirals, arm, lambda_=0.1).predict(spirals) == arm) > 0.95


@given(
    st.integers(2, 12),
    st.sampled_from([1, 3, 60]),
    st.lists(st.integers(1, 4), max_size=2),
    st.integers(0, 99),
)
def test_a_success_is_a_minimum_of_costfunction(m, features, hidden, seed):
    rows, labels = np.random.default_rng(seed).normal(size=(m, features)), np.arange(m) % 2
    model = octnn.train(rows, labels, hidden, 0.1, options={"TolFun": 1e-12, "TolX": 0}, seed=seed)
    jval, gradientVec = octnn.costFunction(model.thetaVec, model.layers, rows, labels, 0.1)
    assert model.info > 0 and model.cost == pytest.approx(jval, rel=1e-9)
    assert np.abs(gradientVec).max() < 1e-5


def test_four_rows_of_xor_are_learnt_but_a_given_lambda_stands():
    corners, labels = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert octnn.train(corners, labels).predict(corners).tolist() == labels
    assert octnn.train(corners, labels, lambda_=1).cost == pytest.approx(np.log(2), abs=1e-4)
    assert octnn.train(X, y, options={"MaxIter": 1}).lambda_ == 1


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_objective_limit_is_reached_in_few_evaluations(dtype):
    start = octnn.unroll(octnn.randInitializeWeights(64, 25, 1), octnn.randInitializeWeights(25, 10, 2))
    model = octnn.train(X, y, [25], 1, start, {"ObjectiveLimit": 0.5, "MaxFunEvals": 40}, dtype)
    assert model.info == 4 and model.thetaVec.dtype == dtype
    assert octnn.costFunction(model.thetaVec, model.layers, X, y, 1)[0] <= 0.5 < model.costs[-2]
    assert model.costs[0] == pytest.approx(octnn.costFunction(start, model.layers, X, y, 1)[0], rel=1e-6)


def test_a_seed_repeats_on_any_number_of_threads_and_the_settings_stay():
    def weights(seed):
        return octnn.train(np.tile(X, (4, 2)), np.tile(y, 4), options={"MaxIter": 3}, seed=seed).thetaVec

    with threadpool_limits(1):
        alone = weights(1)
    before = threadpool_info()
    first, second, other = map(weights, [1, 1, 2])
    with ThreadPoolExecutor(3) as pool:
        for overlapping in pool.map(weights, [1, 1, 1]):
            np.testing.assert_allclose(overlapping, first, atol=0.01)
    assert threadpool_info() == before
    assert np.array_equal(alone, first) and np.array_equal(first, second) and not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("shape", "dtype"), [((20_000, 400), float), ((300, 20_000), float), ((60_000, 784), np.uint8)]
)
def test_large_data_is_not_copied(shape, dtype):
    rows = np.random.default_rng(0).integers(0, 256, shape, np.uint8).astype(dtype, copy=False)
    labels = np.arange(shape[0]) % 3
    with threadpool_limits(2):
        assert peak_bytes(lambda: octnn.train(rows, labels, options={"MaxIter": 2})) < 0.5 * rows.nbytes


@pytest.mark.parametrize(
    "labels", [[False, True], [3, 2**60 + 1], [-1, 1], [0.5, 0, 7], ["", "x"], np.array(["é", "no"], object)]
)
def test_labels_of_any_kind_survive_saving(tmp_path, labels):
    rows = np.repeat(np.eye(len(labels)), 10, axis=0)
    names = [f"column {index}" for index in range(len(labels))]
    model = octnn.train(rows, np.repeat(labels, 10), feature_names=names)
    model.save(tmp_path / "model.mat")
    opened = octnn.Model.load(tmp_path / "model.mat")
    assert opened.predict(rows[::10]).tolist() == list(labels)
    assert opened.labels.dtype == model.labels.dtype and opened.feature_names == tuple(names)


def test_a_version_1_model_opens():
    model = octnn.Model.load(VERSION_1)
    assert model.predict([[-3, 0], [3, 0]]).tolist() == ["left", "right"]
    assert model.feature_names == ("across", "up")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"formatVersion": 2}, "newer octnn"),
        ({"modelFormat": 0}, "not a model"),
        ({"thetaVec": np.ones(3)}, "damaged"),
        ({"labels": ("a", "b", "c")}, "damaged"),
    ],
)
def test_other_files_are_refused(tmp_path, change, cause):
    octnn.save(tmp_path / "odd.mat", **octnn.load(VERSION_1) | change)
    with pytest.raises(InputError, match=rf"odd\.mat: .*{cause}"):
        octnn.Model.load(tmp_path / "odd.mat")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": [[1, np.nan], [3, 4]]}, "NaN at row 1, column 2"),
        ({"X": [[1, 1e200], [3, 4]]}, "column 2"),
        ({"y": np.array([1, np.nan])}, "NaN"),
        ({"y": ["a", None]}, "None in row 2"),
        ({"y": ["a", np.nan]}, "nan in row 2"),
        ({"y": [1, 1]}, "two labels"),
        ({"y": [1, 2, 1]}, "2 rows, but y has 3"),
        ({"hidden": [0]}, "hidden"),
        ({"hidden": [10**5, 10**5]}, "limit"),
        ({"initialTheta": np.ones(3)}, "initialTheta has 3 entries"),
        ({"dtype": "int8"}, "dtype"),
        ({"options": {"MaxItre": 1}}, "MaxIter"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        octnn.train(**{"X": [[1, 2], [3, 4]], "y": [1, 2]} | change)


def test_a_symmetric_start_is_no_success():
    X, y = np.tile([[0, 0], [0, 1], [1, 0], [1, 1.0]], (10, 1)), np.tile([0, 1, 1, 0], 10)
    model = octnn.train(X, y, hidden=[3], lambda_=0, initialTheta=np.zeros(13))
    assert (model.info, "random weights" in model.message) == (-3, True)
