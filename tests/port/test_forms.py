"""A form of a call that the runtime lacks is refused at its line, before anything runs."""

import pytest

from octnn import runtime as rt
from tests.port.translating import translated

DATA = "x = rand(4, 1); y = x .^ 2; name = 'out.txt'; mode = 'r+';\n"


@pytest.fixture
def python(tmp_path):
    return lambda code: translated(tmp_path, {"main": DATA + code})["main"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("cov(x, y)", "cov of two arrays"),
        ("std(x, 0, 'omitnan')", "'omitnan'"),
        ("unique(x, 'other')", "'other'"),
        ("perms([3 1 2])", "unsorted"),
        ("fgetl(stdin)", "on stdin"),
        ("fscanf(0, '%d')", "on stdin"),
        ("sscanf(name, '%d', 'D')", "'D'"),
        ("s = load('-hdf5', name);", "'-hdf5'"),
        ("regexprep(name, '\\p{L}', '')", "regular expression"),
        ("cellfun('nonesuch', {1})", "'nonesuch'"),
        ("str2func('nonesuch')", "'nonesuch'"),
        ("rng(1, 'v5uniform')", "'v5uniform'"),
        ("format bank", "'bank'"),
        ("interp1(x, y, 'linear', 'pp')", "'pp'"),
        ("str2num('1 + 2')", "plain numbers"),
        ("imwrite(x, gray(4), 'out.png')", "colour map"),
        ("[p, s] = polyder(x, y);", "at most 1 output"),
        ("circshift(x)", "at least 2 arguments"),
        ("round(x, 2)", "at most 1 argument"),
        ("f = @(v) unique(v, 'other');", "'other'"),
        ("f = @(v) max(v, 1, 2, 3);", "at most 3 arguments"),
    ],
)
def test_it_is_refused_at_its_line(python, code, cause):
    [refusal] = python(code).gaps
    assert refusal.line == 2
    assert cause in refusal.cause


@pytest.mark.parametrize(
    "code",
    [
        "a = cov([x y], 1); b = cov(x); n = 1; c = cov(x, n);",
        "a = mean([x y], 'all'); b = unique('legacy'); c = ismember('a', 'abc');",
        "c = {'a', 'stable'}; a = unique(x, c{2}); b = strsplit('a b', c{1}); d = perms(1:3);",
        "a = cellfun('isclass', {1}, 'double'); b = cellfun('sqrt', {4}); [q, r] = qr(x, 0);",
        "c = {x, 1}; a = circshift(c{:}); b = cov(c{:}); format LONG; format",
    ],
)
def test_its_neighbours_are_ported_and_run(python, code):
    variables = {}
    exec(python(code).text, variables)
    assert not rt.isempty(variables["a"])


def test_a_form_that_only_the_values_show_raises_when_it_is_reached(python):
    with pytest.raises(rt.Unsupported, match="'other'"):
        exec(python("c = {'other'}; unique(x, c{:})").text, {})


def test_a_picture_that_the_script_writes_is_not_missing(python, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    translation, variables = python("imwrite([0 0.5], 'own.png'); a = imread('own.png');"), {}
    exec(translation.text, variables)
    assert not translation.data_files
    assert variables["a"].tolist() == [[0, 128]]
