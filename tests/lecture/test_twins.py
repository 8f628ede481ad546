"""The library against its twins in real Octave."""

import numpy as np
import pytest

import octnn
from octnn.compare.differences import relative_gap
from octnn.lecture.unrolling import theta_shapes
from octnn.locations import OCTAVE_FOLDER
from tests.lecture.test_network import network


@pytest.fixture(scope="module")
def twins():
    with octnn.Octave(OCTAVE_FOLDER) as session:
        yield session


def test_random_networks_agree_to_twelve_digits(twins):
    rng = np.random.default_rng(0)
    shapes = [([1, 1], 1), ([1, 1, 1], 1), ([300, 20, 10], 4000)]
    shapes += [(rng.integers(1, 6, rng.integers(2, 7)).tolist(), rng.integers(1, 8)) for _ in range(80)]
    cases = []
    for seed, (layers, m) in enumerate(shapes):
        Thetas, X, y = network(layers, m, seed)
        scale = 1000 if seed % 10 == 9 else 1
        cases.append({"Thetas": tuple(Thetas), "layers": layers, "X": X * scale, "y": y, "lambda": seed % 3})
    code = """
        for i = 1:numel(cases)
          c = cases{i};
          thetaVec = unroll(c.Thetas{:});
          [jval, gradientVec] = costFunction(thetaVec, c.layers, c.X, c.y, c.lambda);
          [W, b] = splitTheta(roll(thetaVec, thetaShapes(c.layers)));
          [Z, A] = forwardProp(W, b, c.X');
          [loopZ, loopA] = forwardPropLoop(W, b, c.X');
          answers{i} = {thetaVec, jval, gradientVec, predict(thetaVec, c.layers, c.X), ...
                        unroll(Z{:}, A{:}), unroll(loopZ{:}, loopA{:}), unroll(joinTheta(W, b){:})};
        end
    """
    answers = twins.run(code, cases=tuple(cases)).variables["answers"].ravel()
    for case, answer in zip(cases, answers, strict=True):
        Thetas, layers, X, y, lambda_ = case.values()
        thetaVec = octnn.unroll(*Thetas)
        Z, A = octnn.forwardProp(*octnn.splitTheta(Thetas), X.T)
        passes = octnn.unroll(*Z, *A)
        cost = octnn.costFunction(thetaVec, layers, X, y, lambda_)
        ours = thetaVec, *cost, octnn.predict(thetaVec, layers, X), passes, passes, thetaVec
        gaps = [relative_gap(*pair) for pair in zip(answer.ravel(), ours, strict=True)]
        assert max(gaps) < 1e-12, (layers, gaps)


def test_the_twins_gradient_check_tells_right_from_wrong(twins):
    code = """
        function [cost, gradient] = quartic(x, k)
          cost = sum(x .^ 4);
          gradient = k * x .^ 3;
        end
        ok = arrayfun(@(k) checkGradient(@(x) quartic(x, k), [1; 2]).ok, [4, 4.001, NaN]);
    """
    assert twins.run(code).variables["ok"].tolist() == [[True, False, False]]


def test_the_twin_refuses_label_zero(twins):
    with pytest.raises(octnn.OctaveError, match=r"labels must be 1\.\.2"):
        twins.costFunction(np.ones(4), [1, 2], np.ones((2, 1)), [0, 1], 0)


def test_the_training_script_runs_as_it_stands(twins):
    left = twins.run("rand('state', 1); trainNetwork").variables
    assert left["accuracy"] > 0.95
    assert [Theta.shape for Theta in left["Thetas"].ravel()] == theta_shapes([2, 8, 2])


@pytest.mark.parametrize("labels", [[0, 1], [-2.5, 0, 70], ["a", "b"], ["yes", "né", "don't know"]])
def test_octave_predicts_the_same_from_a_saved_model(twins, tmp_path, labels):
    X = np.random.default_rng(0).normal(size=(60, 3))
    model = octnn.train(X, np.array(labels)[X[:, : len(labels)].argmax(axis=1)], hidden=[4])
    model.save(tmp_path / "model.mat")
    left = twins.run("p = predictLabels(load(file), X);", file=str(tmp_path / "model.mat"), X=X).variables
    assert left["p"].ravel().tolist() == model.predict(X).tolist()
    assert set(model.predict(X)) == set(labels)


def test_the_demo_agrees(cli):
    result = cli("demo")
    assert result.exit_code == 0
    assert "agree at every step" in result.stdout and "Alpaydin" in result.stdout


def test_the_demo_exposes_a_row_major_unroll(cli, monkeypatch):
    monkeypatch.setattr(octnn, "unroll", lambda *Thetas: np.concatenate([Theta.ravel() for Theta in Thetas]))
    monkeypatch.setattr("octnn.cli.demo.ITERATIONS", 1)
    result = cli("demo")
    assert result.exit_code == 1 and "differ in: unroll" in result.stdout
