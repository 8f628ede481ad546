import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from octnn.compare.texts import Text, TextComparison

WIDE = "A =\n\n Columns 1 through 2:\n\n 1 2\n 4 5\n\n Column 3:\n\n 3\n 6\n\nb = 7\n"
numbers = st.lists(st.floats(1e-3, 1e6), min_size=1, max_size=6)


def agree(octave, python, decimals=()):
    compared = TextComparison(Text(octave), Text(python), decimals=frozenset(decimals)).as_printed()
    return not compared.complaints and compared.has_twins


@pytest.mark.parametrize(
    ("octave", "python", "verdict"),
    [
        ("x = 3.1416", "x = 3.141592653589793", True),
        ("x = 3.1416", "x = 3.1417", False),
        ("x = 3.1416", "x = 3.14", False),
        ("n: 50", "n: 50.0", True),
        ("n: 50", "n: 50.4", False),
        ("n: 1000000", "n: 1000001", False),
        ("ok = 1, NaN", "ok = True, nan", True),
        ("a 1\nb 2", "b np.float64(2.0)\na array([1])", True),
        ("a 1\na 2", "a 1", False),
        ("v: 1 2 3", "v: 1 2", False),
        ("d -0.5", "d 0.5", False),
        (WIDE, "A = [[1 2 3]\n [4 5 6]]\nb = 7", True),
        (WIDE, "A = [[1 2 4]\n [5 3 6]]\nb = 7", False),
        ("total = 25", "26", False),
    ],
)
def test_printed_lines(octave, python, verdict):
    assert agree(octave, python) == verdict


def test_few_decimals_are_rounded_only_where_the_code_rounds():
    assert agree("x = 3.1416", "x = 3.14", decimals=[2])
    assert not agree("x = 3.1416", "x = 3.15", decimals=[2])


@given(numbers, st.sampled_from(["#.5g", ".6f", ".4e", ""]), st.sampled_from(["#.7g", ".8f", ""]))
def test_any_two_formats_of_the_same_numbers_agree(values, one, other):
    assert agree(*(f"v {' '.join(format(each, form) for each in values)}" for form in (one, other)))


@given(numbers, st.data())
def test_one_changed_number_is_found(values, data):
    changed = np.array(values)
    changed[data.draw(st.integers(0, len(values) - 1))] *= 1.001
    assert not agree("v =\n" + "\n".join(f"{each:.4e}" for each in values), f"v = {changed.tolist()}")
