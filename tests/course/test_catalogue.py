import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from octnn.course import FUNCTIONS, find

seeds = st.integers(0, 2**32)


def named(name):
    return next(function for function in FUNCTIONS if function.name == name)


def test_it_holds_35_functions_that_find_tells_apart():
    assert len(FUNCTIONS) == 35
    for function in FUNCTIONS:
        assert find(function.name, [parameter.name for parameter in function.parameters]) is function


@pytest.mark.parametrize(
    ("name", "parameters", "exercise"),
    [
        ("lr_cost_function", "theta x y lambda_", "ex3"),
        ("costFunctionReg", "theta X y lmd", "ex2"),
        ("sigmoid", "x", "ex2"),
        ("predict", "model X", None),
        ("costFunction", "X y theta", None),
        ("costFunction", "thetaVec layers X y lambda", None),
    ],
)
def test_find_allows_renaming_but_not_another_function(name, parameters, exercise):
    assert getattr(find(name, parameters.split()), "exercise", None) == exercise


@given(seeds)
def test_inputs_have_the_stated_shapes_and_kinds(seed):
    for function in FUNCTIONS:
        for case in function.inputs(np.random.default_rng(seed)):
            pairs = [pair for pair in zip(function.parameters, case, strict=True) if pair[0].kind != "text"]
            sizes = {parameter.name: value for parameter, value in pairs if parameter.kind == "count"}
            stated = [
                pair for each, value in pairs for pair in zip(each.shape or (), value.shape, strict=False)
            ]
            sizes = {size: length for size, length in stated if str(size).isidentifier()} | sizes
            assert all(eval(str(size), {}, sizes) == length for size, length in stated), function.name
            for parameter, value in pairs:
                assert parameter.shape is None or value.ndim == len(parameter.shape)
                if parameter.kind == "binary":
                    assert set(value.flat) == {0, 1}
                if parameter.highest:
                    assert 1 <= value.min() <= value.max() <= eval(str(parameter.highest), {}, sizes)
                if parameter.name == "X":
                    assert value.shape[0] > value.shape[1]


@given(seeds)
def test_inputs_keep_what_solutions_rely_on(seed):
    rng = np.random.default_rng(seed)
    for _, idx, K in named("computeCentroids").inputs(rng):
        assert np.bincount(idx.astype(int).ravel(), minlength=int(K) + 1)[1:].min() >= 2
    for _, Y, R, *_ in named("cofiCostFunc").inputs(rng):
        assert np.array_equal(Y > 0, R) and R.any(axis=0).all() and R.any(axis=1).all() and not R.all()
    theta, X = named("predict").inputs(rng)[-1]
    assert (X[:, 0] == 1).all() and (X @ theta == 0).any()


def test_the_bias_mask_marks_each_matrix_s_first_column():
    function = named("nnCostFunction")
    case = function.inputs(np.random.default_rng(0))[0]
    assert case[1:4] == (2, 4, 3)
    assert np.flatnonzero(function.outputs[1].bias(case)).tolist() == [0, 1, 2, 3, 12, 13, 14]


@pytest.mark.parametrize(
    ("name", "answer", "complaint"),
    [
        ("randInitializeWeights", lambda rng, a, b: [rng.uniform(-0.1, 0.1, (int(b), int(a) + 1))], None),
        ("randInitializeWeights", lambda rng, a, b: [rng.random((int(b), int(a) + 1))], "about zero"),
        ("randInitializeWeights", lambda rng, a, b: [rng.normal(0, 9, (int(b), int(a) + 1))], "small"),
        ("randInitializeWeights", lambda rng, a, b: [rng.random((int(b), int(a)))], "must be"),
        ("kMeansInitCentroids", lambda rng, X, K: [rng.permutation(X)[: int(K)]], None),
        ("kMeansInitCentroids", lambda rng, X, K: [rng.choice(X, int(K))], "twice"),
        ("kMeansInitCentroids", lambda rng, X, K: [X[: int(K)] + 1], "one of the examples"),
        ("dataset3Params", lambda rng, *case: [1, 0.1], None),
        ("dataset3Params", lambda rng, *case: [1, 0.3], "validation set wrong"),
        ("dataset3Params", lambda rng, *case: [[1, 3], [0.1, 0.1]], "keep one"),
    ],
)
def test_free_form_answers_are_judged_by_their_properties(name, answer, complaint):
    rng, function = np.random.default_rng(1), named(name)
    case = function.inputs(rng)[-1]
    complaints = function.properties(case, answer(rng, *case))
    assert complaint in complaints[0] if complaint else not complaints
