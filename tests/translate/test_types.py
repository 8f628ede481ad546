"""The types of values, their joins, and the notation in which a port states them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from octnn import runtime as rt
from octnn.runtime.shapes import parse_shape
from octnn.translate.types.lattice import join
from octnn.translate.types.notation import generalised, shape_of
from octnn.translate.types.observed import type_of_value


@st.composite
def arrays(draw):
    shape = draw(st.lists(st.integers(0, 3), min_size=2, max_size=3))
    return rt.value(np.full(shape, draw(st.sampled_from([0.0, 2.0, -1.5, np.nan, True, np.uint8(7)]))))


values = st.recursive(
    arrays() | st.sampled_from(["a", "word", "é"]),
    lambda inner: (
        st.dictionaries(st.sampled_from("abc"), inner, max_size=2)
        | st.lists(inner, min_size=1, max_size=2).map(rt.cell_of)
    ),
    max_leaves=4,
)


def stated(type):
    return str(shape_of(generalised(type.erased(), lambda path: False)))


@given(values)
def test_the_notation_reads_back_as_it_was_written(value):
    text = stated(type_of_value(value))
    assert str(parse_shape(text)) == text


@given(values, values)
def test_a_join_admits_both_its_values(a, b):
    both = join(type_of_value(a), type_of_value(b))
    for value in a, b:
        checked = rt.shapes(x=stated(both))(lambda x: x)(value)
        assert isinstance(checked, list | dict) or rt.numel(checked) == rt.numel(value)


@given(values, values)
def test_joining_again_changes_nothing(a, b):
    first, second = type_of_value(a), type_of_value(b)
    both = join(first, second)
    assert stated(join(both, first)) == stated(join(both, second)) == stated(both)
