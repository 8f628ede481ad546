"""Functions that are proven on recorded calls with function handles or globals."""

import pytest

from octnn.compare import replay
from tests.port.folders import lay_out, ported
from tests.port.test_proof import spoil

STEPPER = """function y = heun(f, y, h)
  for t = 0:h:1
    slope = f(t, y);
    y = y + h * (slope + f(t + h, y + 1.0 * h * slope)) / 2;
  end
  y = y + 30;"""
DECAY = """function d = decay(y, rate)
  fprintf('asked\\n');
  d = -rate * y + rand(size(y)) / 100 + 20;"""
STEPS = """rate = 3; g = @(y) decay(y, rate);
  a = heun(@(t, y) g(y) + t, [1; 2], 0.25);
  b = heun(@plus, [1 2], 0.5);"""


@pytest.fixture
def prove(cli, tmp_path):
    def run(**files):
        return ported(cli, lay_out(tmp_path / "m", **files), tmp_path / "py", "--from", "main.m")[1]

    return run


@pytest.mark.parametrize(
    ("old", "new", "verdict", "reason"),
    [
        ("", "", "verified", "on 2 inputs"),
        ("20", "21", "verified", "on 2 inputs"),  # a fault behind the handle is not this function's
        ("30", "31", "different", "y: "),
        ("1.0", "0.5", "different", "its call 2 of a handle, @(t, y) g (y) + t, differs in argument 2"),
        ("1.0", "1.00000001", "unverified", "rounding may be why its call 2"),
    ],
)
def test_a_stepper_must_ask_what_octave_asked(prove, monkeypatch, old, new, verdict, reason):
    spoil(monkeypatch, old, new)
    result = prove(heun=STEPPER, decay=DECAY, main=STEPS)["heun"]
    assert result["verdict"] == verdict and reason in result["reason"]


@pytest.mark.parametrize(("turns", "reason"), [("2", "makes 2 calls of a handle"), ("4", "one more than")])
def test_a_handle_must_be_called_as_often_as_in_octave(prove, monkeypatch, turns, reason):
    spoil(monkeypatch, "3", turns)
    poll = "function y = poll(f)\nk = 0;\nwhile k < 3\n  k++;\n  try, y = f(); catch, y = 1; end\nend"
    result = prove(poll=poll, main="y = poll(@() 1);")["poll"]
    assert result["verdict"] == "different" and reason in result["reason"]


MODELS = {
    "train": """function model = train(x, kernel)
      if strcmp(func2str(kernel), 'plus'), model.w = sum(x) + 40; else, model.w = kernel(x, rand()); end
      model.kernels = {kernel, 50};""",
    "apply": "function [low, at] = apply(m, x)\nf = m.kernels{1};\n[low, at] = min(f(m.w, x) + 60);",
    "main": "m = train([1 2 3], @plus); apply(m, [3 1 2]); m = train([1; 2], @(a, b) a .* b); apply(m, 2);",
}


@pytest.mark.parametrize(("old", "wrong"), [("", ""), ("40", "train"), ("50", "train"), ("60", "apply")])
def test_handles_in_structs_and_their_text(prove, monkeypatch, old, wrong):
    spoil(monkeypatch, old, old and "7")
    results = prove(**MODELS)
    for name in "train", "apply":
        assert results[name]["verdict"] == ("different" if name == wrong else "verified")


def test_a_handle_gives_several_outputs_or_raises(prove):
    guarded = "function r = guarded(f, x)\ntry, [a, b] = f(x); r = a * b; catch e, r = e.message; end"
    result = prove(guarded=guarded, main="guarded(@max, [1 5 2]); guarded(@(x) error('no %d', x), 4);")
    assert (result["guarded"]["verdict"], result["guarded"]["inputs"]) == ("verified", 2)


def test_what_is_kept_of_a_handle_is_bounded(prove, monkeypatch):
    monkeypatch.setattr(replay, "MOST_QUESTIONS", 20)
    total = "function s = total(f, n)\ns = 0;\nfor k = 1:n, s += f(k); end"
    result = prove(total=total, main="total(@sqrt, 5); total(@sqrt, 11);")["total"]
    assert (result["verdict"], result["inputs"]) == ("verified", 1)
    assert any(note.startswith("Left out: 1 input") for note in result["notes"])
    result = prove(total=total, main="total(@sqrt, 21);")["total"]
    assert result["verdict"] == "unverified" and "more than can be kept" in result["reason"]


def test_of_many_calls_a_few_are_taken_with_each_handle_among_them(prove):
    main = "for k = 1:30, if k == 9, at(@cos, k); else, at(@sin, k); end; end"
    result = prove(at="function y = at(f, x)\ny = f(x);", main=main)["at"]
    assert (result["verdict"], result["inputs"]) == ("verified", replay.MOST_CASES)


def test_a_handle_that_gives_a_handle_proves_nothing(prove):
    result = prove(twice="function y = twice(f)\ng = f(1);\ny = g(2);", main="y = twice(@(a) @(b) a + b);")
    assert result["twice"]["verdict"] == "unverified" and "@(b) a + b" in result["twice"]["reason"]


def test_a_handle_to_a_subfunction_cannot_be_made_again(prove):
    outer = "function y = outer()\ny = at(@inner);\nend\nfunction y = inner(x)\ny = x;\nend"
    results = prove(
        at="function y = at(f)\ntry, y = f(1); catch, y = 0; end", outer=outer, main="y = outer();"
    )
    assert results["at"]["verdict"] == "unverified" and "only its own file" in results["at"]["reason"]
    assert results["outer"]["verdict"] == "verified"


@pytest.mark.parametrize(("new", "verdict"), [("40", "verified"), ("41", "different")])
def test_a_call_is_made_again_with_the_globals_that_it_had(prove, monkeypatch, new, verdict):
    spoil(monkeypatch, "40", new)
    scaled = "function y = scaled(x)\nglobal G F\nG(1) += 1;\ny = F(G * x) + 40;"
    results = prove(
        scaled=scaled, main="global G F\nG = [1 2]; F = @sqrt; a = scaled([3; 4]); b = scaled(5);"
    )
    assert (results["scaled"]["verdict"], results["main"]["verdict"]) == (verdict, verdict)


@pytest.mark.parametrize(
    ("body", "call", "old", "new"),
    [
        ("e = [1e-8; 0]; y = f(x + e) - f(x - e);", "@(v) sum(log(v)), [2104; 3]", "x - e", "x + e"),
        ("y = f(x');", "@(v) v * [1; 2], [4; 5]", "x[None, :]", "x"),
        ("y = f(x > 0);", "@(k) [10 20](k), [4 5]", "x > 0", "1.0 * (x > 0)"),
    ],
)
def test_a_question_that_is_nearly_octaves_proves_nothing(prove, monkeypatch, body, call, old, new):
    spoil(monkeypatch, old, new)
    result = prove(ask=f"function y = ask(f, x)\n{body}\nend", main=f"y = ask({call});")["ask"]
    assert result["verdict"] != "verified" and "of a handle" in result["reason"]


def test_an_error_that_the_port_never_raises_is_a_difference(prove, monkeypatch):
    spoil(monkeypatch, "rt.error(", "max(")
    assert prove(main="try, error('a:b', 'no'); catch err, end\nx = 1;")["main"]["verdict"] == "different"
