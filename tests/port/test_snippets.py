"""How a few lines are read, and NumPy's own functions against Octave's."""

import numpy as np
import pytest

from octnn.files.values import as_argument
from octnn.port.snippets import listing
from octnn.syntax import SourceError
from octnn.translate import snippet

READINGS = {
    "X = [ones(m, 1) X]": "X = np.column_stack([np.ones(m), X])",
    "[~, p] = max(h, [], 2)": "p = np.argmax(h, axis=1) + 1",
    "J = y' * log(h)": "J = y @ np.log(h)",
    "a2 = sigmoid(a1 * Theta1')": "a2 = sigmoid(a1 @ Theta1.T)",
    "a2 = [1; sigmoid(z2)]": "a2 = np.concatenate([[1], sigmoid(z2)])",
    "[J, g] = cost(theta, X)": "J, g = cost(theta, X)",
    "% why\nx = 1": "# why\nx = 1",
    "labels(idx)": "labels[idx - 1]",
    "image(:, :, 1)": "image[:, :, 0]",
    "d = sum((X - c) .^ 2, 2)": "d = np.sum((X - c) ** 2, axis=1)",
    "z = exp(i * pi)": "z = np.exp(1j * np.pi)",
    "for i = 1:m, s = s + x(i); end": "for i in range(m):\n    s = s + x[i]",
    "if c > 0, y = 1; end": "if c > 0:\n    y = 1",
    r"fprintf('cost %f\n', J)": "print(f'cost {J:f}')",
    "plot(t, y)": "plt.plot(t, y)",
    "p = randperm(m)": "p = np.random.permutation(m) + 1",
    "W = rand(m, n + 1)": "W = np.random.rand(m, n + 1)",
    "f = @(x) x .^ 2": "# Assumes x any\ndef f(x):\n    return x ** 2",
}
DRAWS = np.random.default_rng(0)
VARIABLES = {
    "A": DRAWS.normal(size=(3, 3)),
    "X": DRAWS.normal(size=(5, 3)),
    "y": DRAWS.normal(size=5),
    "v": np.array([0.5, 2.5, 0.25, 2.5]),
    "dt": 0.1,
}
IDIOMS = [
    r"r = A \ y(1:3)",
    r"r = X \ y",
    r"r = X' \ A",
    "r = pinv(X) * y + inv(A) * y(1:3)",
    "r = [det(A), rank(X)]",
    "r = chol(X' * X)",
    "r = cov(X)",
    "r = [norm(y), norm(y, 1), norm(y, 'inf'), norm(X), norm(X, 1), norm(X, 'fro'), norm(X, 'inf')]",
    "r = sort(eig(X' * X))",
    "[V, D] = eig(X' * X); r = V * D * V'",
    "r = svd(X)",
    "[U, S, V] = svd(X); r = U * S * V'",
    "[~, r, ~] = svd(X')",
    "[U, S, V] = svd(X, 'econ'); r = U * S * V'",
    "[v, k] = max(v); r = [v, k]",
    "[~, r] = min(X)",
    "r = max(X, [], 2)",
    "[v, k] = sort(v, 'descend'); r = [v, k]",
    "[~, r] = sort(X, 2)",
    "r = sort(X, 'descend')",
    "r = unique(v)",
    "r = any(X .* (X > 1))",
    "r = log(v) + sqrt(v) + asin(v / 3)",
    "r = [linspace(0, dt), logspace(0, dt, 3)]",
    "r = [0:0.1:0.3, 0:0.3:1, 0:dt:0.3, 1:-dt:0.75]",
]


@pytest.mark.parametrize(("line", "code"), READINGS.items())
def test_the_likeliest_reading_is_plain_numpy(line, code):
    assert snippet(line).code == code


@pytest.mark.parametrize("line", IDIOMS)
def test_an_idiom_gives_octaves_value(octave, line):
    result = snippet(line, {name: as_argument(value) for name, value in VARIABLES.items()})
    assert not result.runtime_calls
    left = dict(VARIABLES)
    exec(listing(result), left)
    expected = octave.run(f"{line};", **VARIABLES).variables["r"]
    np.testing.assert_allclose(np.asarray(left["r"], float), np.squeeze(expected).astype(float), atol=1e-12)
    assert np.shape(left["r"]) == np.squeeze(expected).shape


def test_an_idiom_states_its_proviso_and_the_exact_code_needs_none():
    assert "# Assumes x (m,) or row; no NaN\n" in listing(snippet("r = max(x)"))
    exact, left = snippet("r = max(x)", idiomatic=False), {"x": np.array([np.nan, 1])}
    exec(listing(exact), left)
    assert (left["r"], exact.provisos) == (1, [])


def test_functions_are_translated_on_their_own():
    left = {}
    exec(listing(snippet("function y = twice(x)\n  y = 2 * x;\nend")), left)
    assert left["twice"](4) == 8
    with pytest.raises(SourceError, match="2: a snippet holds functions or lines, not both"):
        snippet("function f, end\nf")


def test_a_data_file_in_the_working_folder_gives_its_variables(octave, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    octave.run("X = magic(3); save('-v7', file, 'X');", file=str(tmp_path / "d.mat"))
    left = {}
    exec(listing(snippet("load d.mat\nr = X(2, 3)")), left)
    assert left["r"] == 7
