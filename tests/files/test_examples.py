"""Which columns and variables are taken as features and labels."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csc_array

from octnn.errors import InputError
from octnn.files.examples.choose import to_predict, to_train_on
from octnn.files.examples.labelled import Trained, hold_out
from octnn.files.table import parse_table
from octnn.files.values import normalise

X = [[0.5, 7.0], [1.5, 8.0], [2.5, 9.5]]
Y = [1, 2, 1]
WORDS = ["cat", "dog", "cat"]
PATH = Path("data")


def table(header, row):
    """`row` is a template over a and b (the features), y and w (labels), and i (the row's number)."""
    rows = [row.format(a=a, b=b, y=Y[i], w=WORDS[i], i=i) for i, (a, b) in enumerate(X)]
    return parse_table("\n".join([header, *rows]), PATH)


@pytest.mark.parametrize(
    ("content", "options", "labels"),
    [
        (table("", "{a},{b},{y}"), {}, Y),
        (table("", "{y},{a},{b}"), {}, Y),
        (table("", "{a},{w},{b}"), {}, WORDS),
        (table("x,y,kind", "{a},{b},{w}"), {}, WORDS),
        (table("a,Class,b", "{a},{y},{b}"), {}, Y),
        (table("a,b,kind,remark", "{a},{b},{w},checked"), {}, WORDS),
        (table("a,b,kind\n-,-,", "{a},{b},{w}"), {}, WORDS),
        (table(",a,b,kind", "{i},{a},{b},{w}"), {}, WORDS),
        (table(",0,1,2", "{i},{a},{b},{y}"), {}, Y),
        (table("PetId,a,b,kind", "p{i},{a},{b},{y}"), {}, Y),
        (table("a,Kind,b", "{a},{y},{b}"), {"label": "kind"}, Y),
        (table("", "{w},{a},{b},{y}"), {"features": "2:3", "label": "4"}, Y),
        (table("b,n,a,kind", "{b},{i},{a},{w}"), {"features": "a, b"}, WORDS),
        ({"X": X, "y": Y, "Xval": [[0, 0]], "yval": 1}, {}, Y),
        ({"pixels": X, "digits": Y}, {}, Y),
        ({"X": np.transpose(X), "Y": [Y]}, {}, Y),
        ({"X": X, "Y": [[1, 0], [0, 1], [1, 0]]}, {}, Y),
        ({"X": csc_array(X), "y": WORDS}, {}, WORDS),
        ({"X": X, "y": np.array([list(word) for word in WORDS])}, {}, WORDS),
        ({"s": {"X": X, "y": Y}}, {}, Y),
        ({"data": np.column_stack([X, Y])}, {}, Y),
        ({"X": [[0, 0]], "y": [2, 2, 1], "Xtest": X, "ytest": Y}, {"features": "Xtest"}, Y),
    ],
)
def test_training_finds_features_and_labels(content, options, labels):
    content = normalise(content) if isinstance(content, dict) else content
    examples, y = to_train_on(content, PATH, options.get("features"), options.get("label"))
    assert (examples.X.tolist(), y.tolist()) == (X, labels)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,y\n1,2,0\n3,NaN,1\n", r"data:3: column 2 \(b\) is NaN"),
        ("1,2,cat\n3,4,\n5,6,dog\n", "data:2: column 3 is empty"),
        ("1,2,cat\n3,4,?\n5,6,dog\n", "data:2: column 3 has no label"),
        ("1,2,cat\n3,4,Cat\n5,6,dog\n", "data:2: column 3 has both 'cat' and 'Cat'"),
        ("1,2,cat\n3,4,cat.\n5,6,dog\n", "data:2: column 3 has both"),
        ("1,red,0\n3,blue,1\n", "may be in column 2 or column 3"),
        ("1,$5,0\n3,$6,1\n", "data:1: column 2 holds '.5'"),
        ("1,2,caf\ufffd\n5,6,tea\n", "data:1: column 3 is not UTF-8"),
        ("1,red,cat\n3,blue,dog\n", "may be in column 2 or column 3"),
        ("1.5,2,0\n3.5,4,0\n", "every example has the label 0"),
        ("\n".join(f"{n / 3},{n / 7}" for n in range(30)), "30 different labels"),
        ("1\n2\n", "at least one column of features"),
        ({"X": X, "y": [1, 2, 1, 2]}, "data: X has 3 rows, but y has 4 labels"),
        ({"X": [[1, 2], [np.nan, 4]], "y": [1, 2]}, r"X\(2, 1\) is NaN"),
        ({"X": X, "y": [1, np.inf, 2]}, r"y\(2, 1\) is infinite"),
        ({"X": X}, r"--label; it holds X \(3x2\)"),
        ({"A": X, "B": X, "y": Y}, "--features; it holds A"),
        ({"X": "text", "y": Y}, "X must hold real numbers"),
        ({"X": np.ones((3, 2, 2)), "y": Y}, "X is 3x2x2"),
    ],
)
def test_training_names_what_is_wrong(content, message):
    content = normalise(content) if isinstance(content, dict) else parse_table(content, PATH)
    with pytest.raises(InputError, match=message):
        to_train_on(content, PATH, None, None)


@pytest.mark.parametrize(
    ("content", "names", "labels"),
    [
        (table("B,note,A", "{b},{w},{a}"), ("a", "b"), None),
        (table("kind,b,a", "{y},{b},{a}"), ("a", "b"), Y),
        (table("a,b,kind", "{a},{b},"), ("a", "b"), None),
        (table("", "{a},{b}"), ("a", "b"), None),
        (table("", "{a},{b},{y}"), ("a", "b"), Y),
        (table("", "{a},{b},?"), ("a", "b"), None),
        (table("", "{y},{a},{b}"), (), Y),
        (table("id,p,q", "{i},{a},{b}"), (), None),
        (table("", "{a},{y},{b}"), ("column 1", "column 3"), Y),
        (table("", "{a},{b}"), ("column 1", "column 3"), None),
        ({"X": X, "y": Y}, (), Y),
        ({"Xtest": X, "y": Y}, (), None),
    ],
)
def test_predicting_finds_the_models_features(content, names, labels):
    content = normalise(content) if isinstance(content, dict) else content
    examples = to_predict(content, PATH, None, None, Trained(2, names, np.array([1.0, 2.0])))
    assert examples.X.tolist() == X
    assert (None if examples.y is None else examples.y.tolist()) == labels


@pytest.mark.parametrize(
    ("content", "names", "message"),
    [
        (table("a,c", "{a},{b}"), ("a", "b"), "lacks the model's columns b"),
        (table("p,label", "{a},{y}"), (), "takes 2 features, but this table gives 1"),
        (table("", "{y},{a},{y}"), (), "name it with --label"),
        (table("", "{a},{b},{a}"), (), "name it with --label"),
        ({"X": np.ones((2, 5))}, (), "takes 2 features, but X is 2x5"),
    ],
)
def test_predicting_never_guesses_at_columns(content, names, message):
    with pytest.raises(InputError, match=message):
        to_predict(content, PATH, None, None, Trained(2, names, np.array([1.0, 2.0])))


@given(st.lists(st.integers(0, 4), min_size=1), st.floats(0, 0.99), st.integers(0, 9))
def test_each_label_gives_its_share_and_keeps_a_row(labels, share, seed):
    y = np.array(labels)
    held = hold_out(y, share, seed)
    assert set(y[~held]) == set(y)
    for label in set(labels):
        assert abs(held[y == label].sum() - share * (y == label).sum()) <= 1
