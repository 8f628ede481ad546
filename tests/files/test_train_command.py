import json
from pathlib import Path

import numpy as np
import pytest

import octnn
from octnn.locations import OCTAVE_FOLDER

KINDS = np.repeat(["$5 [red]", "naïve_$x^$", "plain"], 30)
X = np.random.default_rng(0).normal(size=(90, 2)) * [100, 1] + np.repeat(
    [[0, 0], [900, 0], [0, 9]], 30, axis=0
)


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """Three clusters, sorted by label."""
    monkeypatch.chdir(tmp_path)
    rows = [f"{a},{b},{kind}" for (a, b), kind in zip(X, KINDS, strict=True)]
    Path("data.csv").write_text("\n".join(["mass,size,kind", *rows]), encoding="utf-8")


def train(cli, *words):
    result = cli("train", *words, "--iterations", 60, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_trains_on_a_table_and_predicts_with_or_without_labels(cli):
    result = cli("train", "data.csv", "-o", "m.mat", "--iterations", 60)
    assert "Held-out accuracy  100.0% of 18 rows" in result.stdout
    assert "labels from column 3 (kind)" in result.stdout

    labelled = cli("predict", "m.mat", "data.csv")
    assert labelled.stdout.splitlines() == KINDS.tolist()
    assert "Accuracy 100.0% of 90 rows" in labelled.stderr

    Path("new.csv").write_text("Size;Mass\r\n9,5;3\r\n0;880\r\n")
    report = json.loads(cli("predict", "m.mat", "new.csv", "--json").stdout)
    assert report == {"labels": [KINDS[-1], KINDS[30]], "accuracy": None}


def test_labels_come_back_as_they_were_typed(cli):
    kinds = np.repeat(["1.1", "1.10", "NA"], 30).tolist()
    rows = [f"{a},{b},{kind}" for (a, b), kind in zip(X, kinds, strict=True)]
    Path("data.csv").write_text("\n".join(["mass,size,label", *rows]))
    assert "--exact-labels" in cli("train", "data.csv", "-o", "m.mat").stderr
    train(cli, "data.csv", "-o", "m.mat", "--exact-labels")
    assert json.loads(cli("predict", "m.mat", "data.csv", "--json").stdout) == {
        "labels": kinds,
        "accuracy": 1,
    }
    Path("some.csv").write_text("\n".join(rows[30:60]))
    assert json.loads(cli("predict", "m.mat", "some.csv", "--json").stdout)["accuracy"] == 1


def test_octave_predicts_the_same_from_the_saved_model(cli, octave):
    train(cli, "data.csv", "-o", "m.mat")
    code = "addpath(twins); labels = predictLabels(load(file), X); rmpath(twins);"
    got = octave.run(code, twins=str(OCTAVE_FOLDER), file=str(Path("m.mat").resolve()), X=X).variables
    assert got["labels"].ravel().tolist() == cli("predict", "m.mat", "data.csv").stdout.splitlines()


def test_the_summary_says_what_was_minimised_and_how_it_ended(cli):
    default = cli("train", "data.csv", "-o", "a.mat").stdout
    assert "lambda 1 on scaled features" in default and "--iterations" not in default
    given = cli("train", "data.csv", "-o", "b.mat", "--lambda", 1, "--iterations", 2).stdout
    assert "scaled" not in given and "raise --iterations" in given


def test_held_out_rows_are_not_trained_on(cli):
    rng = np.random.default_rng(1)
    octnn.save("noise.mat", X=rng.normal(size=(200, 50)), y=np.repeat([1, 2], 100))
    report = train(cli, "noise.mat", "-o", "m.mat", "--holdout", 0.5, "--lambda", 0.01)
    assert report["training_accuracy"] == 1
    assert report["held_out_accuracy"] < 0.7


def test_number_labels_print_as_they_were_written(cli):
    octnn.save("data.mat", X=X, y=np.repeat([0.0, -1, 10], 30))
    report = train(cli, "data.mat", "-o", "m.mat", "--hidden", "6,4", "--holdout", 0, "--lambda", 0.01)
    assert (report["layers"], report["held_out_accuracy"]) == ([2, 6, 4, 3], None)
    assert cli("predict", "m.mat", "data.mat").stdout.split() == ["0"] * 30 + ["-1"] * 30 + ["10"] * 30


def test_a_label_that_occurs_once_is_pointed_out(cli):
    octnn.save("data.mat", X=X, y=[*KINDS[:-1].tolist(), "plian"])
    assert "one example each has the label 'plian'" in cli("train", "data.mat", "-o", "m.mat").stderr


def test_the_seed_decides_the_result(cli):
    costs = [train(cli, "data.csv", "-o", "m.mat", "--force", "--seed", seed)["cost"] for seed in (1, 1, 2)]
    assert costs[0] == costs[1] != costs[2]


def test_the_plot_shows_names_as_text(cli):
    train(cli, "data.csv", "-o", "m.mat", "--plot", "p.svg")
    picture = Path("p.svg").read_text(encoding="utf-8")
    for text in "Cost", "Held-out rows: 100.0% right", "Hidden units", "mass", KINDS[30]:
        assert text in picture


def test_square_inputs_are_drawn_as_images(cli):
    octnn.save("images.mat", X=np.tile(X, 32), y=KINDS)
    train(cli, "images.mat", "-o", "m.mat", "--hidden", 3, "--plot", "p.svg")
    assert "as 8x8 images" in Path("p.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "mine.png"], "mine.png: this file exists"),
        (["-o", "m.mat", "--plot", "mine.png"], "mine.png: this file exists"),
        (["-o", "data.csv", "--force"], "this is the data"),
        (["-o", "p.png", "--plot", "p.png"], "different names"),
        (["-o", "nowhere/m.mat"], "no folder nowhere"),
        (["-o", "m.mat", "--plot", "p.docx"], "must end in"),
        (["-o", "m.mat", "--hidden", "2.5"], "each layer's units"),
        (["-o", "m.mat", "--hidden", "99999,99999"], "the limit is"),
        (["-o", "m.mat", "--holdout", "nan"], "--holdout"),
        (["-o", "m.mat", "--label", "colour"], "no column 'colour'"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(cli, words, message):
    Path("mine.png").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = cli("train", "data.csv", *words)
    assert result.exit_code == 2
    assert message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_predict_refuses_what_is_no_model(cli):
    result = cli("predict", "data.csv", "data.csv")
    assert result.exit_code == 2
    assert "data.csv" in result.stderr
    assert "model" in result.stderr
