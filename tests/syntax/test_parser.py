import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from octnn.syntax import Signature, SourceError, nodes, parse, parse_expression, signature
from octnn.syntax.cursor import MAX_CHAIN, MAX_NESTING


def spelt(node):
    """Octave text for a tree, with every operation in parentheses."""
    match node:
        case nodes.Number(text=text) | nodes.Name(name=text):
            return text
        case nodes.String(value):
            return f"char({[ord(letter) for letter in value]})"
        case nodes.End():
            return "end"
        case nodes.Colon():
            return ":"
        case nodes.Paren(inner):
            return spelt(inner)
        case nodes.Unary(operator, operand):
            return f"({operator}{spelt(operand)})"
        case nodes.Transpose(operand):
            return f"({spelt(operand)}')"
        case nodes.Binary(operator, left, right):
            return f"({spelt(left)} {operator} {spelt(right)})"
        case nodes.Range(start, step, stop):
            return f"({':'.join(spelt(part) for part in (start, step, stop) if part)})"
        case nodes.Index(base, arguments):
            return f"{spelt(base)}({','.join(map(spelt, arguments))})"
        case nodes.Matrix(rows):
            return f"[{';'.join(','.join(map(spelt, row)) for row in rows)}]"


def readings(octave, texts):
    """What Octave makes of each text, and of our reading of it."""
    code = "a = 2; b = [3 5]; c = 0.5; found = {};"
    for text in texts:
        for each in text, spelt(parse_expression(text)):
            code += f"\nfound{{end+1}} = 'error'; try, found{{end}} = mat2str(double({each}), 12); end"
    found = list(octave.run(code).variables["found"].flat)
    return dict(zip(texts, found[::2], strict=True)), dict(zip(texts, found[1::2], strict=True))


OPERATORS = r"|| && | & < == ~= >= + - * / \ .* ./ .\ ^ .^ :".split()  # noqa: SIM905


def test_every_pair_of_operators_binds_as_in_octave(octave):
    texts = [f"7 {first} 3 {second} 2" for first in OPERATORS for second in OPERATORS]
    texts += [f"0 {first} 2 {second} 1" for first in OPERATORS[:8] for second in OPERATORS[:8]]
    for operator in OPERATORS:
        for sign in "-!":
            texts += [f"{sign}2 {operator} 2", f"2 {operator} {sign}3 ^ 2", f"2 {operator} {sign}b'"]
    theirs, ours = readings(octave, texts)
    assert ours == theirs


def test_whitespace_in_matrices_is_read_as_in_octave(octave):
    texts = [
        *("[a - 1]", "[a -1]", "[a- 1]", "[a - 1 -c]", "[a + c +c]", "[a (1)]", "[b(1) (2)]", "[b(1, 2) -1]"),
        *("[a' a']", "[a 'a']", "[a ']']", "[a .']", "[b' b']'", "[1 ! 2]", "[1 != 2]", "[1 ~2]", "[1 &2]"),
        *("[,1]", "[1,]", "[1;;2]", "[1. 2]", "[1 .5]", "[1 .*2]", "[(a -1) 2]", "[1:3 -1]", "[1 : 3]"),
        *(
            "[1 ...\n -2]",
            "[1 -...\n2]",
            "[1, 2 % one\n 3, 4]",
            "[1, ...\n% one\n2]",
            "[1\n\n2]",
            "b([end 1])",
        ),
        *("1./b", "1..^2", "1.'", "1d2", "1_000", "0x1F", "1.5i", "b(end)'", "[1 2](2)", "'it''s'"),
        '"\\x41\\101\\t\\"""\\\\"',
    ]
    theirs, ours = readings(octave, texts)
    assert ours == theirs
    assert "error" not in theirs.values()


def test_old_operators_get_their_modern_spelling():
    assert spelt(parse_expression("a .+ b ** 2 .- c .** 3 ~= ~d")) == "(((a + (b ^ 2)) - (c .^ 3)) != (!d))"


@pytest.mark.parametrize(
    ("text", "value", "integer_class"),
    [("0xFF", 255, "uint8"), ("0x0FF", 255, "uint16"), ("0xFFs8", -1, "int8")],
)
def test_hexadecimal_numbers_have_a_class(text, value, integer_class):
    number = parse_expression(text)
    assert (number.value, number.integer_class) == (value, integer_class)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hold on", ["on"]),
        ("close all; clc", ["all"]),
        ("save -ascii out.txt X % why", ["-ascii", "out.txt", "X"]),
        ("f 'a b' c'd e'f", ["a b", "cd ef"]),
        ("f a(1, 2) b, g", ["a(1, 2)", "b"]),
        ("f a ...\n b", ["a", "b"]),
    ],
)
def test_command_syntax(text, words):
    call = parse(text).body[0].value
    assert call.command
    assert [word.value for word in call.arguments] == words


@pytest.mark.parametrize("text", ["f - a", "f (1)", "pi -1", "x = 1; x -1", "f == 1"])
def test_what_only_looks_like_a_command(text):
    assert not getattr(parse(text).body[-1].value, "command", False)


def test_comments_and_blank_lines_are_kept():
    text = "%% Part\n\nA = [1 % one\n 2] + ... two\n 3; # three\n%{\nfour\n%}\nx = 1 %{\nfive\n%}\n"
    section, blank, assign, four, _, five = parse(text).body
    assert (section.marker, section.text, type(blank)) == ("%%", " Part", nodes.Blank)
    assert [(each.line, each.text) for each in assign.inner_comments] == [(3, " one"), (4, " two")]
    assert (assign.comment.text, four.text, five.text, five.line) == (" three", "four", "five", 10)


def test_the_test_of_an_elseif_may_stand_on_a_later_line():
    [_, branch] = parse("if a\nelseif % why\n\n b\n c\nend").body[0].branches
    assert (branch.test.name, [each.text for each in branch.inner_comments]) == ("b", [" why"])


def test_each_kind_of_statement():
    text = """1;
    global g h = 2
    [J grad] = f(x); [~, s.a{2}] = max(x); x(2) += 1; x++;
    if a, b, elseif c, d, else e, endif
    for (k = 1:3) continue, endfor
    while (x = f()) break, end
    do x, until x
    switch x, case {1, 2}, return, otherwise, y, endswitch
    try, x, catch err, y, end_try_catch
    unwind_protect, x, unwind_protect_cleanup, y, end_unwind_protect
    function inner, end"""
    tree = parse(text)
    kinds = "Declaration MultiAssign MultiAssign Assign Assign If For While DoUntil Switch Try UnwindProtect"
    assert " ".join(type(statement).__name__ for statement in tree.body[1:-1]) == kinds
    assert tree.is_script
    assert tree.body[-3].error_name == "err"


@pytest.mark.parametrize("closer", ["", "end", "endfunction"])
def test_subfunctions_with_and_without_end(closer):
    tree = parse(f"function a = f(x)\n if x, a = x(end); end\n{closer}\nfunction g\n disp(1)\n{closer}\n")
    assert [part.name for part in tree.body if isinstance(part, nodes.Function)] == ["f", "g"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark(line_end):
    tree = parse("\ufeff" + line_end.join(["x = 1;", "  y = 2;"]))
    assert [(statement.line, statement.column) for statement in tree.body] == [(1, 1), (2, 3)]


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("x = 1;\ny = (2 + ;", "2:10", "expected a value"),
        ("x = f(1;\ny = 2;", "1:8", "expected `)`"),
        ("x = [1 2\ny", "1:5", "is not closed"),
        ("x = 'abc", "1:5", "never closed"),
        ("\nif x\n y", "2:1", "has no `end`"),
        ("for k = 1:2\nendif", "2:1", "`for` on line 1"),
        ("x = 1 \u2212 2", "1:7", "no meaning"),
        ("1 = x", "1:1", "cannot be assigned"),
        ("x = 1;\nend", "2:1", "no open block"),
    ],
)
def test_a_syntax_error_shows_its_place_and_line(text, place, cause):
    with pytest.raises(SourceError) as raised:
        parse(text, "f.m")
    heading, shown, _ = str(raised.value).splitlines()
    assert heading.startswith(f"f.m:{place}: ")
    assert cause in heading
    assert shown.strip() == text.splitlines()[raised.value.line - 1].strip()


@pytest.mark.parametrize(
    ("opener", "closer"), [("(", ")"), ("[", "]"), ("f(", ")"), ("!", ""), ("@() ", ""), ("if 1\n", "\nend")]
)
def test_deep_nesting_is_refused(opener, closer):
    parse(opener * (MAX_NESTING - 1) + "1" + closer * (MAX_NESTING - 1))
    with pytest.raises(SourceError, match="levels deep"):
        parse(opener * 5000 + "1" + closer * 5000)


def test_long_chains_need_no_recursion():
    assert (
        sum(isinstance(node, nodes.Binary) for node in nodes.walk(parse("1" + "+1" * MAX_CHAIN))) == MAX_CHAIN
    )
    assert len(parse("if a\n" + "elseif b\n" * 3000 + "end").body[0].branches) == 3001
    with pytest.raises(SourceError, match="chains more than"):
        parse("1" + "+1" * (MAX_CHAIN + 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "% help\n\nfunction [J grad] = f(a, ... why\n ~, b = g(1, c))\n ) 'broken",
            ("f", "a ~ b", "J grad"),
        ),
        ("%{\nfunction no\n%}\nfunction y = f\ny = 1;", ("f", "", "y")),
        ("function f(x), y = 2; end", ("f", "x", "")),
        ("function [] = f, y = 2; end", ("f", "", "")),
    ],
)
def test_a_signature_is_read_from_the_head_alone(text, expected):
    name, parameters, outputs = expected
    assert signature(text) == Signature(name, tuple(parameters.split()), tuple(outputs.split()))


@pytest.mark.parametrize("text", ["", "% nothing", "1;\nfunction f\nend", "x = 'broken"])
def test_a_script_has_no_signature(text):
    assert signature(text) is None


PIECES = [
    *"()[]{},;'\"\n %#@.:=+-~\\^1x",
    "...",
    "if ",
    "end",
    "function ",
    "for ",
    "try ",
    "catch ",
    "%{\n",
    "%}\n",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_a_tree_or_a_located_error(text):
    signature(text)
    try:
        assert isinstance(parse(text), nodes.File)
    except SourceError as error:
        assert 1 <= error.line <= text.count("\n") + 1
