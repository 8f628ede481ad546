"""Sparse and diagonal matrices keep their size small, and arrays grow without being copied each time."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from octnn import runtime as rt
from tests.runtime.evaluator import Evaluator

N = 100_000  # A full matrix of this order would take 80 GB, and is refused.


def run(source):
    return Evaluator(lambda helper, _, *arguments, **options: helper(*arguments, **options)).run(source)


def test_a_large_sparse_matrix_is_never_made_full():
    left = run(
        f"n = {N}; A = 2 * speye(n) - sparse(2:n, 1:n-1, 1, n, n); A = A + tril(A, -1)'; u = A \\ ones(n, 1);"
        "B = [A(:, 1:2), abs(A) .^ 2 / 2]; B(1, :) = []; B(2, 3) = 7; B(:, 1) = 0; B(B > 6) = 1;"
        "C = kron(speye(2), diag(sparse(u))) * repmat(A, 2, 1); D = diag(1 ./ full(sum(abs(A), 2))) * A;"
        "[m, k] = max(A); r = [A; speye(n)] \\ [A * u; u]; v = reshape(flipud(A), [], 2 * n);"
        "a = full([nnz(B), size(C), D(2, 1), m(end), k(end), sum(mean(A)), norm(A, 1), issymmetric(A)]);"
    )
    assert np.allclose(left["a"], [[3 * N - 2, 2 * N, N, -0.25, 2, N, 2 / N, 4, 1]])
    assert left["v"].nnz == 3 * N - 2
    assert np.isclose(left["u"].max(), N / 2 * (N / 2 + 1) / 2, rtol=1e-6) and np.allclose(
        left["r"], left["u"]
    )


def test_a_large_diagonal_matrix_is_never_made_full():
    left = run(
        f"n = {N}; X = ones(n, 2); W = diag(1:n) + 2 * eye(n); W(1, 1) = 1;"
        "a = [(X' * W * X)(1), (W \\ X)(2), inv(W)(2, 2), (W ^ 2)(2, 2), trace(sqrt(W .' * W)), diag(W)(3)];"
    )
    total = N * (N + 1) / 2 + 2 * N - 2
    assert np.allclose(left["a"], [[total, 0.25, 0.25, 16, total, 5]])
    with pytest.raises(rt.Unsupported, match="without full"):
        rt.cumsum(left["W"])


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array, sparse.lil_array, sparse.dia_array])
def test_scipys_other_formats_are_sparse_matrices(form):
    dense = np.array([[1, 2], [0, 3]])
    product = rt.mtimes(form(dense), rt.transpose(form(dense)))
    assert type(product) is sparse.csc_array and np.array_equal(rt.full(product), dense @ dense.T)


MATRICES = st.lists(st.sampled_from([0.0, 0.0, 1.0, -2.0, 3.0]), min_size=12, max_size=12).map(
    lambda entries: np.reshape(entries, (3, 4))
)
SUBSCRIPTS = st.integers(1, 5) | st.just(rt.ALL) | st.lists(st.integers(1, 4), min_size=2, max_size=3)


def outcome(function, *arguments, **options):
    try:
        results = function(*arguments, **options)
    except rt.Error:
        return "error"
    return [rt.matrix(each).tolist() for each in (results if type(results) is tuple else [results])]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(MATRICES, MATRICES, st.lists(SUBSCRIPTS, min_size=1, max_size=2), st.sampled_from([1, 2]))
def test_a_sparse_matrix_gives_the_values_of_the_full_one(x, y, subscripts, dim):
    def outcomes(x, y):
        part = outcome(rt.index, y, *subscripts)
        return [
            part,
            *[outcome(rt.assign, x, new, *subscripts) for new in (0, 5, *part[: part != "error"])],
            *[outcome(f, x, y) for f in (rt.plus, rt.times, rt.lt, rt.ge, rt.or_, rt.max, rt.horzcat)],
            *[outcome(f, x, dim) for f in (rt.sum, rt.prod, rt.all, rt.mean, rt.circshift, rt.repmat)],
            *[outcome(f, x, [], dim, nargout=2) for f in (rt.max, rt.min)],
        ]

    assert outcomes(rt.sparse(x), rt.sparse(y)) == outcomes(x, y)


@pytest.mark.parametrize(
    ("start", "new", "subscripts"),
    [
        (rt.EMPTY, 1.0, lambda k: (k,)),
        (rt.cell(), "a", lambda k: (k,)),
        (rt.uint8([]), 7.0, lambda k: (k, 3)),
        (rt.EMPTY, np.ones((1, 3)), lambda k: (k, rt.ALL)),
        (rt.EMPTY, np.ones((3, 1)), lambda k: (rt.ALL, k)),
        (rt.EMPTY, np.ones((2, 2)), lambda k: (rt.ALL, rt.ALL, k)),
    ],
)
def test_an_array_that_grows_by_steps_is_seldom_copied(start, new, subscripts):
    x, moves = start, 0
    for k in range(1, 2001):
        before, x = x, rt.put(x, new, *subscripts(k))
        moves += k > 600 and not np.may_share_memory(before, x)
    assert moves <= 3
    expected = start
    for k in range(2000, 0, -1):
        expected = rt.put(expected, new, *subscripts(k))
    assert rt.isequal(x, expected) and rt.class_(x) == rt.class_(expected)


@settings(max_examples=30, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(1, 60), st.integers(1, 60), st.integers(1, 2)), min_size=1, max_size=20)
)
def test_growth_in_any_order_pads_with_zeros(places):
    x, model = np.zeros((25, 25), np.uint8), np.zeros((60, 60, 2), np.uint8)
    for number, place in enumerate(places):
        x = rt.put(x, number + 0.5, *place)
        model[tuple(np.subtract(place, 1))] = number + 1
    assert rt.isequal(x, model[tuple(map(slice, np.max([(25, 25, 1), *places], 0)))])
