"""`octnn port -e` and `octnn port -`."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from octnn.cli import main


def test_a_line_gives_numpy_with_what_it_assumes(cli):
    result = cli("port", "-e", "h = X(:, 2:end) * theta")
    comment, line = result.stdout.splitlines()
    assert (result.exit_code, line) == (0, "h = X[:, 1:] @ theta")
    assert comment.startswith("# Assumes X (") and "theta (" in comment


def test_stdin_as_windows_saves_it_gives_the_same(cli):
    piped = CliRunner().invoke(
        main, ["port", "-", "--json"], input=b"\xef\xbb\xbfy = x + 1;\r\nz = exp(y)\r\n"
    )
    assert json.loads(piped.stdout) == json.loads(
        cli("port", "-e", "y = x + 1;\nz = exp(y)", "--json").stdout
    )
    assert json.loads(piped.stdout)["results"][0]["imports"] == ["import numpy as np"]


def test_arg_pins_the_reading(cli):
    code = cli(
        "port", "-e", "s = v * w", "--arg", "n=3", "--arg", "v=ones(n, 1)", "--arg", "w=ones(1, 2)"
    ).stdout
    variables = {"v": np.array([1.0, 2, 3]), "w": np.array([1.0, 10])}
    exec(code, variables)
    assert variables["s"].tolist() == [[1, 10], [2, 20], [3, 30]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-e", "y = ("], "1:6: syntax error"),
        (["-e", " "], "no code"),
        (["-e", "y = x", "--arg", "z=1"], "names z, which the code does not use"),
        (["-e", "y = x", "--arg", "x"], "not NAME=EXPRESSION"),
        (["-e", "y = x", "-o", "out"], "takes no --out"),
        (["-e", "y = x", "f.m"], "not both"),
        (["f.m"], "-o FOLDER"),
    ],
)
def test_bad_input_is_named(cli, words, message):
    result = cli("port", *words)
    assert result.exit_code == 2 and message in result.stderr
