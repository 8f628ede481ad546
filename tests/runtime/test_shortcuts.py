"""The quick branches give what the general ones do."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from octnn import runtime as rt

SUBSCRIPTS = st.lists(st.integers(-1, 7) | st.just(rt.ALL), min_size=1, max_size=2)
MATRICES = st.tuples(st.integers(0, 3), st.integers(0, 3)).map(
    lambda shape: np.arange(1.0, shape[0] * shape[1] + 1).reshape(shape)
)
SCALARS = st.floats().map(np.float64) | st.floats() | st.integers(-3, 3) | st.booleans()


def outcome(function, *arguments):
    try:
        result = function(*arguments)
    except rt.Error as error:
        return error.message
    return type(result), np.shape(result), str(np.asarray(result).tolist())


def boxed(values):
    return [each if each is rt.ALL else np.array([[each]], float) for each in values]


@given(MATRICES, SUBSCRIPTS)
def test_whole_subscripts_read_and_write_as_arrays_of_them_do(x, subscripts):
    assert outcome(rt.index, x, *subscripts) == outcome(rt.index, x, *boxed(subscripts))
    one = np.float64(4)
    assert outcome(rt.index, one, *subscripts) == outcome(rt.index, one, *boxed(subscripts))
    assert outcome(rt.assign, x, 9.5, *subscripts) == outcome(rt.assign, x, 9.5, *boxed(subscripts))


@pytest.mark.parametrize("shape", [(0, 0), (3, 0), (3, 1), (3, 2)])
def test_a_column_is_new_or_out_of_bound(shape):
    x = np.ones(shape, order="F")
    if shape[1]:
        assert not np.shares_memory(rt.index(x, rt.ALL, 1), x)
    with pytest.raises(rt.Error, match="out of bound"):
        rt.index(x, rt.ALL, shape[1] + 1)


@pytest.mark.filterwarnings("error")
@given(st.sampled_from([rt.plus, rt.minus, rt.times, rt.mtimes, rt.lt, rt.ge, rt.eq]), SCALARS, SCALARS)
def test_scalars_combine_as_1x1_arrays_do(operator, x, y):
    assert outcome(operator, x, y) == outcome(operator, *boxed([x, y]))


def test_a_tall_narrow_argument_lies_by_columns_and_keeps_its_values():
    @rt.shapes(X="(m, n)")
    def same(X):
        return X

    tall, wide = np.arange(900.0).reshape(300, 3), np.ones((300, 20))
    assert same(tall).flags.f_contiguous
    assert np.array_equal(same(tall), tall)
    assert same(wide) is wide


def test_sizes_may_have_brackets():
    @rt.shapes(v="(h * (n + 1) + 2 * (h + (n + 1)),)", h="int", n="int")
    def length(v, h, n):
        return len(v)

    assert length(np.ones(20), 2, 3) == 20
    with pytest.raises(rt.ShapeError):
        length(np.ones(19), 2, 3)


PATHS = [(".v", (1,)), (".c", [1], (2,)), (".c", [2], ".v", (1,)), (".p", (2,), ".v", (2,))]


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from([*PATHS, "copy", "view"])), max_size=12))
def test_a_nested_write_changes_no_other_variable(steps):
    row = np.array([[1.0, 2]])
    first = {"v": row, "c": rt.cell_of([row, {"v": row}]), "p": rt.struct("v", rt.cell_of([row, row]))}
    variables = [first, rt.copy(first), rt.copy(first)]
    models, views = [copy.deepcopy(first) for _ in variables], []
    for number, (which, step) in enumerate(steps):
        if step == "copy":
            variables[which], models[which] = rt.copy(variables[which - 1]), copy.deepcopy(models[which - 1])
        elif step == "view":
            views.append((variables[which]["v"].T, models[which]["v"].T.copy()))
        else:
            variables[which] = rt.put_path(variables[which], -number, *step)
            models[which] = rt.assign_path(copy.deepcopy(models[which]), -number, *step)
        assert all(map(rt.isequal, variables, models))
    assert all(np.array_equal(*pair) for pair in views) and row.tolist() == [[1, 2]]


def test_a_part_that_nothing_else_holds_is_written_in_place():
    s = rt.put_path(None, np.zeros((1, 9)), ".v")
    address = s["v"].ctypes.data
    assert rt.put_deep(s, 1, ".v", (3,))["v"].ctypes.data == address


NUMBERS = SCALARS | st.sampled_from([0.1, 0.3, -0.0, 6.0, 97, 123.456, 99999.99999, 1e-5])
SQUARES = st.lists(st.integers(-3, 3).map(float), min_size=9, max_size=9).map(lambda a: np.reshape(a, (3, 3)))
QUICK = {
    **dict.fromkeys(["mod", "rem"], st.tuples(NUMBERS, NUMBERS)),
    **dict.fromkeys(["num2str", "char"], st.tuples(NUMBERS)),
    "inv": st.tuples(SQUARES),
    **dict.fromkeys(["isspace", "isalpha"], st.tuples(st.text("a 1Z\t", max_size=3))),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", QUICK)
@given(data=st.data())
def test_a_quick_form_gives_what_the_builtin_does(name, data):
    entry, arguments = rt.BUILTINS[name], data.draw(QUICK[name])
    if entry.quick(*arguments) is not None:
        with np.errstate(all="ignore"):
            general = entry.function.__wrapped__(*arguments)
        first = general[0] if isinstance(general, tuple) else general
        assert outcome(entry.quick, *arguments) == outcome(rt.value, first)


@pytest.mark.parametrize("unit", [1, 1j])
@pytest.mark.parametrize("form", [np.triu, np.tril, lambda a: (a + a.conj().T) / 2])
def test_a_large_matrix_of_a_special_kind_has_its_inverse(form, unit):
    a = form(unit * np.random.default_rng(0).random((60, 60)) + 60 * np.eye(60))
    for held in a, np.asfortranarray(a):
        np.testing.assert_allclose(rt.inv(held) @ a, np.eye(60), atol=1e-14)
        np.testing.assert_allclose(rt.mldivide(held, a), np.eye(60), atol=1e-14)
        np.testing.assert_allclose(a @ rt.mldivide(held, rt.diag(a[0] + 1)), np.diag(a[0] + 1), atol=1e-12)
        if np.array_equal(a, a.conj().T):
            np.testing.assert_allclose(rt.chol(held), np.linalg.cholesky(a, upper=True), atol=1e-14)
            np.testing.assert_allclose(rt.chol(held, "lower"), np.linalg.cholesky(a), atol=1e-14)


def test_an_element_of_pages_is_found_as_in_octave():
    a = np.arange(24.0).reshape((2, 3, 4), order="F")
    assert [rt.index(a, *place) for place in [(2, 3, 4), (2, 3), (2, 4), (1.0, 1.0, 2.0)]] == [23, 5, 7, 6]
    assert rt.put(a.copy(), -1, 2, 3, 2)[1, 2, 1] == rt.put(a.copy(), -1, 2, 6)[1, 2, 1] == -1
    for place in (0, 1, 1), (1.5, 1, 1), (1, 1, 5), (3, 1):
        with pytest.raises(rt.Error):
            rt.index(a, *place)
