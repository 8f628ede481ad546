import numpy as np

from octnn.files.values import is_int64, is_sparse


def assert_same(actual, expected, marks=True):
    """Equal in type, class, size and every element, down to the sign of a zero."""
    if marks or not is_int64(actual):
        assert (type(actual), is_int64(actual)) == (type(expected), is_int64(expected))
    if isinstance(expected, dict):
        assert list(actual) == list(expected)
        for name in expected:
            assert_same(actual[name], expected[name], marks)
    elif isinstance(expected, str):
        assert actual == expected
    elif is_sparse(expected):
        assert_same(actual.toarray(), expected.toarray())
    else:
        assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
        if expected.dtype.names is not None:
            for name in expected.dtype.names:
                assert_same(actual[name], expected[name])
        elif expected.dtype == object:
            for pair in zip(actual.flat, expected.flat, strict=True):
                assert_same(*pair, marks)
        elif expected.dtype.kind in "fc":
            for part in (np.real, np.imag):
                np.testing.assert_array_equal(part(actual), part(expected))
                assert (np.signbit(part(actual)) == np.signbit(part(expected)))[part(expected) == 0].all()
        else:
            np.testing.assert_array_equal(actual, expected)


def cell(*rows):
    array = np.empty((len(rows), len(rows[0])), object)
    for index in np.ndindex(array.shape):
        array[index] = rows[index[0]][index[1]]
    return array
