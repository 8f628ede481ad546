"""Generated lines of indexing, assignment, concatenation and arithmetic, held against real Octave."""

import math

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.runtime.oracle import disagreements

SIZES = st.sampled_from([1, 2, 3, 1, 2, 3, 0])
SHAPES = st.tuples(SIZES, SIZES) | st.tuples(SIZES, SIZES) | st.tuples(SIZES, SIZES, st.just(2))
NUMBERS = st.sampled_from([0, 1, -1, 2, 3, 0.5, -2.5, 100, 300])


@st.composite
def arrays(draw, classes=("double", "double", "single", "int8", "uint8", "logical"), shapes=SHAPES):
    shape = draw(shapes)
    elements = [draw(NUMBERS) for _ in range(math.prod(shape))]
    return f"{draw(st.sampled_from(classes))}(reshape({elements}, {list(shape)}))"


SUBSCRIPT = (
    st.sampled_from(
        [":", ":", "end", "end + 1", "1:end", "2:end", "end:-1:1", "[]", "[2; 1]", "[1 2; 2 1]", "0"]
    )
    | st.integers(1, 4).map(str)
    | st.lists(st.integers(1, 3), min_size=2, max_size=3).map(str)
    | st.lists(st.sampled_from(["true", "false"]), min_size=1, max_size=3).map(
        lambda words: f"[{' '.join(words)}]"
    )
)
# With three subscripts that pick nothing, whether Octave minds a mismatch varies from run to run.
SOME = st.sampled_from([":", "1", "2", "end", "[2 1]"])
ONE_OR_TWO = st.lists(SUBSCRIPT, min_size=1, max_size=2).map(", ".join)
SUBSCRIPTS = ONE_OR_TWO | st.tuples(SOME, SOME, SOME).map(", ".join)
FILLED = arrays(shapes=SHAPES.filter(all))
OPERATORS = st.sampled_from(["+", "-", ".*", "./", "<", ">=", "==", "!="])
BOUNDS = st.integers(-300, 300).map(lambda n: n / 100)

# Each example is a batch, as a call to Octave costs far more than a line.
batched = settings(max_examples=8)


def lines(template, *parts):
    return st.lists(st.builds(template.format, *parts), min_size=30, max_size=30)


@batched
@given(lines("x = {}; a = x({});", arrays(), SUBSCRIPTS))
def test_indexing(octave, sources):
    assert not disagreements(octave, sources)


@batched
@given(lines("x = {}; x({}) = {};", FILLED, SUBSCRIPTS, FILLED | NUMBERS))
def test_assignment(octave, sources):
    assert not disagreements(octave, sources)


@batched
@given(lines("x = {}; x({}) = [];", FILLED, ONE_OR_TWO))
def test_deletion(octave, sources):
    assert not disagreements(octave, sources)


@batched
@given(lines("a = [{}{} {}];", arrays(), st.sampled_from(",;"), arrays()))
def test_concatenation(octave, sources):
    assert not disagreements(octave, sources)


@batched
@given(lines("a = {} {} {};", arrays(), OPERATORS, arrays()))
def test_operators(octave, sources):
    assert not disagreements(octave, sources)


@batched
@given(lines("a = {}:{}:{};", BOUNDS, st.sampled_from([0.1, -0.1, 0.05, 0.3, -0.07, 1]), BOUNDS))
def test_ranges(octave, sources):
    assert not disagreements(octave, sources)
