import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from octnn.compare.differences import difference, relative_gap

nan, inf = np.nan, np.inf
shapes = array_shapes(max_dims=3, max_side=4)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (np.array([[1.0, 2, 3]]), np.array([1, 2, 3])),
        (np.array([[1.0], [2], [3]]), np.array([[1, 2, 3]])),
        (np.array([nan, inf, -inf]), [nan, inf, -inf]),
        (np.array([True, False]), [1.0, 0.0]),
        (1e-18, 1e-18 * (1 + 1e-13)),
        (np.float32(0.1), 0.1),
        (np.zeros((0, 3)), []),
        (np.array([[2.0, 3.0]]), (2, 3)),
        ({"a": 1, "b": ("x", 2)}, {"b": ["x", 2], "a": True}),
        (np.array([list("ab "), list("cde")]), ["ab", "cde"]),
    ],
)
def test_the_same(expected, actual):
    assert difference(expected, actual) is None


@pytest.mark.parametrize(
    ("expected", "actual", "aspect"),
    [
        (1e-18, 2e-18, "values"),
        (0.0, 1e-300, "values"),
        ([1, 1e-18], [1, 2e-18], "values"),
        (1e12, 1e12 + 1, "values"),
        (np.int64(2**62), np.int64(2**62 + 1), "values"),
        (nan, 0.0, "values"),
        (1.0, nan, "values"),
        (inf, -inf, "values"),
        (inf, 1e308, "values"),
        (1.0, 1 + 1e-3j, "values"),
        (0.1, np.float32(0.1), "values"),
        (np.ones(3), 1.0, "shape"),
        (np.ones(3), np.ones((3, 3)), "shape"),
        (np.ones((2, 3)), np.ones((3, 2)), "shape"),
        (np.ones((2, 3)), np.ones(6), "shape"),
        (0.0, [], "shape"),
        ("1", 1.0, "type"),
        ("ab", "aB", "type"),
        ({"a": 1}, {"a": 1, "b": 2}, "type"),
        ({"a": ("x", 1)}, {"a": ("x", 2)}, "values"),
    ],
)
def test_different(expected, actual, aspect):
    assert difference(expected, actual).aspect == aspect


@given(arrays(float, shapes))
def test_every_array_equals_its_copy(array):
    assert difference(array, array.copy(order="F")) is None
    assert relative_gap(array, array) == 0


@given(arrays(float, shapes, elements=st.floats(1e-100, 1e100)), st.data())
def test_one_changed_entry_is_found_at_any_scale(array, data):
    changed, index = array.copy(), data.draw(st.integers(0, array.size - 1))
    changed.flat[index] *= 1 + 1e-8
    assert np.flatnonzero(difference(array, changed).wrong).tolist() == [index]
