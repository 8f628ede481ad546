import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import octnn
from octnn.errors import InputError
from octnn.files.table import parse_table
from octnn.files.table.labels import labels_of

CLEAN = [[1.5, -2, 0], [1234.25, 4, 1]]


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return octnn.load(tmp_path / "t.csv")

    return load


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2,0\n1234.25,4,1",
        "\ufeffa,b,c\r\n1.5,-2,0\r\n\r\n1234.25,4,1\r\n,,\r\n",
        "1.5,-2,0\r1234.25,4,1\r",
        "  1.5   -2\t0\n1234.25 4 1 \n",
        "1.5 -2 0;\n1234.25 4 1;\n",
        "1.5 , -2 , 0\n1234.25 , 4 , 1\n",
        "a|b|c\n1.5|-2|0\n1234.25|4|1\n",
        "size, in m;b;c\n1,5;-2;0\n1234,25;4;1\n",
        "```csv\na,b,c\n1.5,-2,0\n1234.25,4,1\n```\n",
        "sep=;\n1,5;\u22122;0\n1.234,25;4;1\n",
        "1,5\t-2\t0\n1 234,25\t4\t1\n",
        '"a","b\nb","c"\n"1.5","-2","0"\n"1,234.25","4","1"\n',
        '"1,5",-2,0\n"1234,25",4,1\n',
        "Exam scores of 2024\nExported,2024\n\na,b,c\n1.5,-2,0\n1234.25,4,1\n\nSource: the school\n",
        "Scores,,\n,,\na,b,c\n1.5,-2,0\n1234.25,4,1\n",
        "% made by hand\n1.5,-2,0 % first\n# 9,9,9\n1234.25,4,1\n",
        "# a,b,c\n1.5,-2,0\n#9,9,9\n#8,8,8\n1234.25,4,1\n",
        "# 2 3\n#rows 2 3\n1.5 -2 0 #first\n1234.25 4 1 #second\n%9 9 9\n%9 9 9\n%9 9 9\n",
        "1.5,-2,0 #ok\n1234.25,4,1 #ok\n",
        ",a,b,c,\n,1.5,-2,0,\n,1234.25,4,1,\n",
        "a,b,c\n1.5,-2,0,\n1234.25,4,1,\n",
        "a,b,c\n1.5,-2,0\na,b,c\n1234.25,4,1\n",
        "a,b,c\n1.5,-2,FALSE\n1.23425E+03,+4,TRUE\n",
    ],
)
def test_a_table_as_people_save_it(load, text):
    assert load(text).tolist() == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [("7", [[7]]), ("1,5\n2,5\n", [[1, 5], [2, 5]]), ("y\n1\n2\n", [[1], [2]]), ("0,1,2\n", [[0, 1, 2]])],
)
def test_small_tables(load, text, expected):
    assert load(text).tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n\n3,\n", r"t\.csv:4: column 2 \(b\) is empty"),
        ("1,x,3\n4,5,6\n7,8,9\n", ":1: column 2 holds 'x'"),
        ("x,2,3\n4,5,6\n7,8,9\n", ":1: column 1 holds 'x'"),
        ("?,?\n4,5\n7,8\n", r":1: column 1 holds '\?'"),
        ("1,2\n#N/A,4\n5,6\n", ":2: column 1 holds '#N/A'"),
        ("1,2\n4,5,6\n7,8,9\n", ":1: this row has 2 cells, but the others have 3"),
        ("1,2,3\n4,5,6\n7,8", ":3: this row has 2 cells"),
        ("1,2\n3,4\nTotal,6\n", ":3: column 1 holds 'Total'"),
        ("1,234;2\n3,456;4\n", ":1: '1,234' may mean 1.234 or 1234"),
        ("1,5;2\n3.5;4\n", ":2: column 1 holds '3.5'"),
        ('1,2\n3,"4\n5,6\n7,8\n', ":2: a quote is opened"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", ":1: this header has 2 names, but the rows have 4 cells"),
        ("a,b\nabc,\n1,2\n3,4\n", ":2: column 1 .a. holds 'abc'"),
        ("a,kind\nabc,x\n1,x\n2,y\n", ":2: column 1 .a. holds 'abc'"),
        (",,y\n1,2,x\n3,4,y\n", ":1: column 1 is empty"),
        ("1,2,x\n3,4,y\nfoo,,z\n", ":3: column 1 holds 'foo'"),
        ("k,a,b\n#f00,1,2\n#f00,3\nred,5,6\n", ":3: this row has 2 cells"),
        ("a,b\n", "no rows of numbers"),
    ],
)
def test_a_faulty_table_is_refused_with_line_and_cause(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ('1,2,big cat\n3,4,"dog"\n', None),
        ("Pets\nx;y;kind\n1;2,0; big  cat\n3;4;dog\n", ["x", "y", "kind"]),
        ("0,1,kind\n1,2,big cat\n3,4,dog\n", ["0", "1", "kind"]),
        ("x,y,kind\nkg,m,\n1,2,big cat\n3,4,dog\n", ["x", "y", "kind"]),
        ("x,y,kind\n(kg),[m],-\n1,2,big cat\n3,4,dog\n", ["x", "y", "kind"]),
        ('"y","kind"\n"1",2,big cat\n"3",4,dog\n', ["", "y", "kind"]),
        ("x,y,\n1,2,big cat\n3,4,dog\n", ["x", "y", ""]),
        ('1 2 "big cat"\n3 4 dog\n', None),
    ],
)
def test_a_column_of_words(text, header):
    table = parse_table(text, "t.csv")
    assert table.header == header
    assert table.numbers([0, 1]).tolist() == [[1, 2], [3, 4]]
    assert labels_of(table, 2).tolist() == ["big cat", "dog"]


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("column", [0, 1, 2])
@pytest.mark.parametrize(
    "labels",
    [
        "#ff0000 red #ff0000 blue",
        "#000000 #112233 #ff0000 #000000",
        "%high low %high #",
        "1 #a 2 #a",
        "007 010 007 12",
        "1.10 1.20 2.0 1.10",
        "3E5 4E1 3E5 2",
        "9007199254740992 9007199254740993 1 1",
    ],
)
@pytest.mark.parametrize("has_header", [False, True])
def test_every_row_and_every_label_is_kept_as_typed(labels, column, separator, has_header):
    rows = [[*["0.5", "7"][:column], label, *["0.5", "7"][column:]] for label in labels.split()]
    text = "\n".join(map(separator.join, [["a", "b", "c"]] * has_header + rows))
    assert labels_of(parse_table(text, "t.csv"), column).tolist() == labels.split()


@pytest.mark.parametrize("labels", ["1.1 1.10", "7 007", "AA Aa", "EU NA", "1 NA", "a ?", "St St."])
def test_doubtful_labels_name_the_option_that_takes_them(labels):
    table = parse_table("x,label\n" + "\n".join(f"0.5,{label}" for label in labels.split() * 2), "t.csv")
    with pytest.raises(InputError, match=r"t\.csv:3: .*--exact-labels"):
        labels_of(table, 1)
    assert labels_of(table, 1, exact=True).tolist() == labels.split() * 2


def test_plain_numbers_are_numbers_however_a_program_wrote_them():
    table = parse_table("0,1\n0,1.0\n0,+1\n0,1.00000000e+00\n0,-2.5\n", "t.csv")
    assert labels_of(table, 1).tolist() == [1, 1, 1, 1, -2.5]


def test_a_faulty_row_does_not_pass_for_a_comment():
    table = parse_table("kind,a,b\n#f00,about 1,2\nred,3,4\nred,5,6\n", "t.csv")
    with pytest.raises(InputError, match=r"2: column 2 .a. holds 'about 1'"):
        table.numbers([1, 2])


def test_a_row_that_may_be_commented_out():
    rows = "cat,1,2\ndog,3,4\n{},5,6\n".format
    assert len(parse_table(rows("# cat"), "t.csv").values) == 2
    assert parse_table(rows('"# cat"'), "t.csv").texts(0) == ["cat", "dog", "# cat"]
    for cell in "#cat", "% fat":
        with pytest.raises(InputError, match="may be a comment or an example"):
            parse_table(rows(cell), "t.csv")


@pytest.mark.parametrize(("first", "name"), [("# a", "a"), ("#", "#"), ("% fat", "% fat")])
def test_a_header_may_start_with_a_mark(first, name):
    assert parse_table(f"# notes\n{first},b\n1,2\n3,4\n", "t.csv").header == [name, "b"]


@given(
    arrays.arrays(float, st.tuples(st.integers(1, 5), st.integers(2, 5)), elements=st.floats()),
    st.sampled_from([",", ";", "\t", " ", "|", ", "]),
    st.booleans(),
)
def test_any_matrix_is_read_exactly(matrix, separator, has_header):
    rows = [["name"] * matrix.shape[1]] * has_header + matrix.tolist()
    table = parse_table("\n".join(separator.join(map(str, row)) for row in rows), "t.csv")
    np.testing.assert_array_equal(table.numbers(range(table.width)), matrix, strict=True)


@pytest.mark.parametrize(
    ("text", "line"),
    [("x\n12kg\n13\n14\n", 2), ("x,y\n-,-\n3,4\n5,6\n", 2), ("0,1,cat\n1,2,dog\n2,2,dog\n", 1)],
)
def test_a_doubtful_first_row_is_not_dropped(tmp_path, text, line):
    (tmp_path / "data.csv").write_text(text)
    with pytest.raises(octnn.OctnnError) as raised:
        octnn.load(tmp_path / "data.csv")
    assert raised.value.line == line
