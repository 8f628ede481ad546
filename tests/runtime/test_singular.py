import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st

from octnn import runtime as rt
from octnn.runtime.singular import LARGE, _by_gesdd


def covariance(n, rank):
    draw = np.random.default_rng(n).normal
    X = draw(size=(500, rank)) / np.arange(1, rank + 1) @ draw(size=(rank, n))
    return X.T @ X


@pytest.mark.parametrize(("n", "rank"), [(LARGE + 20, LARGE + 20), (LARGE + 50, 30)])
def test_a_large_matrix_has_octaves_leading_vectors_with_their_signs(octave, n, rank):
    A = covariance(n, rank)
    expected = octave.run("[U, S, V] = svd(A);", A=A).variables
    U, S, V = rt.svd(A, nargout=3)
    assert np.allclose(U[:, :30], expected["U"][:, :30]) and np.allclose(V[:, :30], expected["V"][:, :30])
    assert _by_gesdd(A), "this should go the quick way"
    assert np.allclose(U @ S @ V.T, A) and np.allclose(U.T @ U, np.eye(n))


@settings(max_examples=10)
@given(st.integers(0, 1000), st.sampled_from([1e-200, 1.0, 1e200]), st.booleans())
def test_the_quick_way_gives_what_gesvd_gives(seed, scale, repeats):
    draw = np.random.default_rng(seed).normal
    A = scale * (np.kron(np.eye(2), draw(size=(LARGE // 2,) * 2)) if repeats else draw(size=(LARGE, LARGE)))
    left, _, right = scipy.linalg.svd(A, lapack_driver="gesvd")
    U, _, V = rt.svd(A, nargout=3)
    assert np.allclose(U, left, atol=1e-6) and np.allclose(V.T, right, atol=1e-6)


@pytest.mark.parametrize("scale", [10, 1e3, 1e7])
def test_a_feature_of_another_scale_leaves_the_small_values_their_digits(octave, scale):
    X = np.random.default_rng(0).normal(size=(500, LARGE)) * np.r_[scale, np.ones(LARGE - 1)]
    expected = octave.run("[U, S] = svd(A);", A=X.T @ X).variables
    U, S = rt.svd(X.T @ X, nargout=2)
    assert np.allclose(S, expected["S"], rtol=1e-9) and np.allclose(
        U[:, :20], expected["U"][:, :20], atol=1e-7
    )
