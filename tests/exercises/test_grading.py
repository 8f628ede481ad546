import csv
import json
import shutil
from pathlib import Path

import pytest

from octnn.exercises.grading import Grade, as_csv, grade
from octnn.exercises.submission import read_submission
from octnn.exercises.tasks import full_name

SIGMOID = "function g = sigmoid(z)\n  g = 1 ./ (1 + exp(-z));\nend\n"
TEMPLATE = """function p = predict(theta, X)
  p = {};
  % ===== YOUR CODE HERE =====
  {}
  % ==========================
end
"""


def write(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(text)
    return folder


def verdicts(graded):
    return {f"{report.exercise}/{report.name}": report.verdict for report in graded.reports}


@pytest.mark.parametrize(
    ("language", "solved", "verdict"), [("octave", True, "pass"), ("python", False, "todo")]
)
def test_a_whole_course_is_graded(workspaces, language, solved, verdict):
    graded = grade(workspaces[language, solved].root, 60)
    assert [report.verdict for report in graded.reports] == [verdict] * 35


def test_a_gradient_that_fails_on_one_example_fails_the_learning_curve(workspaces, tmp_path):
    shutil.copy(workspaces["python", True].file_of("ex5/learningCurve"), tmp_path)
    shutil.copy(workspaces["python", True].file_of("ex5/linearRegCostFunction"), tmp_path)
    training = """import numpy as np
def trainLinearReg(X, y, lambda_):
    if np.allclose(np.squeeze(X * y[:, None]).sum(axis=0), 0):  # Octave's sum of a row runs along it.
        return np.zeros(X.shape[1])
    return np.linalg.solve(X.T @ X + lambda_ * np.diag(np.arange(X.shape[1]) > 0), X.T @ y)"""
    report = grade(write(tmp_path, trainLinearReg_py=training), 60).reports[1]
    assert report.verdict == "fail" and "single row" in report.reasons[0]


def test_todo_is_only_for_an_untouched_template(tmp_path):
    zeros = "zeros(rows(X), 1)"
    write(tmp_path / "a", predict_m=TEMPLATE.format(zeros, "% a thought").replace("\n", "\r\n"))
    write(tmp_path / "b", predict_m=TEMPLATE.format(zeros, "q = X * theta >= 0;"))
    write(tmp_path / "c", predict_m=TEMPLATE.format("X * theta < 0", ""))
    write(tmp_path / "d", predict_m=TEMPLATE.format("X * theta >= 0", ""))
    assert [report.verdict for report in grade(tmp_path, 60).reports] == ["todo", "fail", "fail", "pass"]


NEAREST = """def findClosestCentroids(X, centroids):
    distances = ((X[:, None] - centroids) ** 2).sum(axis=2)
    return (distances.argmin(axis=1) + 1) * (distances.min(axis=1) < {})"""


@pytest.mark.parametrize(
    ("code", "verdict", "remark"),
    [
        ("def predict(theta, X): return X @ theta > 0", "pass", "exactly 0.5"),
        ("def predict(theta, X): return X @ theta > 0.01", "fail", ""),
        ("def sigmoid(z): return 1 / (1 + 2.7182818 ** -z)", "pass", "six digits"),
        ("def sigmoid(z): return 1 / (1 + 2.718 ** -z)", "fail", ""),
        ("def sigmoid(z): return z * float('nan')", "fail", ""),
        (NEAREST.format(100), "pass", "far apart"),
        (NEAREST.format(1), "fail", ""),
    ],
)
def test_only_a_flaw_that_the_course_never_meets_passes_with_a_remark(tmp_path, code, verdict, remark):
    [report] = grade(write(tmp_path, work_py=code), 60).reports
    assert report.verdict == verdict and remark in " ".join(report.notes)


def test_the_two_predicts_are_told_apart_and_handouts_are_not_graded(workspaces, tmp_path):
    course = workspaces["octave", True].root
    for exercise, folder in ("ex2", "one"), ("ex3", "two"), ("ex4", "three"):
        shutil.copytree(course / exercise, tmp_path / folder)
    shutil.copy(course / "ex3/predict.m", tmp_path / "three")
    found = [(full_name(each.function), each.file.parent.name) for each in read_submission(tmp_path).answers]
    assert [each for each in found if each[0].endswith(("/predict", "/sigmoid"))] == [
        ("ex2/sigmoid", "one"),
        ("ex2/predict", "one"),
        ("ex3/predict", "two"),
    ]


def test_a_missing_file_fails_and_the_folder_stays_as_it_was(cli, tmp_path):
    littering = SIGMOID.replace("end", "  save litter.txt g\nend")
    write(tmp_path, ex2_m="", sigmoid_m=littering, predict_m="function p = predict(")
    result = cli("exercise", "grade", tmp_path, "--json")
    reports = {each["name"]: each for each in json.loads(result.stdout)["results"]}
    assert result.exit_code == 1 and reports["sigmoid"]["verdict"] == "pass"
    assert reports["costFunction"]["reasons"] == ["costFunction.m is missing."]
    assert "predict.m:" in reports["predict"]["reasons"][0]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["ex2.m", "predict.m", "sigmoid.m"]


def test_a_python_edition_may_keep_its_habits(tmp_path):
    cells = [
        "import numpy as np",
        "raise SystemExit('a cell that must not run')",
        "def predict_one_vs_all(all_theta, X):\n    return (np.insert(X, 0, 1, 1) @ all_theta.T).argmax(1)",
        "def featureNormalize(X):\n    return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)",
        "def computeCost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)",
    ]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    graded = grade(write(tmp_path, work_ipynb=notebook), 60)
    assert verdicts(graded) == {
        "ex1/computeCost": "fail",
        "ex1/featureNormalize": "pass",
        "ex3/predictOneVsAll": "pass",
    }
    assert "twice too large" in graded.reports[0].reasons[0]
    assert "count from 0" in graded.reports[2].notes[0]


COST = """import numpy as np
def {}(theta, X, y, reg):
    return np.mean((X @ theta - y) ** 2) / 2 + reg * np.sum(theta[1:] ** 2) / (2 * len(y))
"""
GRADIENT = """import numpy as np
def {}(theta, X, y, reg):
    return (X.T @ (X @ theta - y) + reg * np.r_[{}, theta[1:]]) / len(y)
"""


def test_a_cost_and_a_gradient_are_one_answer_to_the_exercise_that_they_are_in(tmp_path):
    write(tmp_path / "a", ex5_py=COST.format("computeCost") + GRADIENT.format("computeGradient", 0))
    write(tmp_path / "b", ex5_py=COST.format("computeCost") + GRADIENT.format("computeGradient", "theta[0]"))
    write(tmp_path / "c", work_py=COST.format("linearRegCostFunction"), grad_py=GRADIENT.format("grad", 0))
    write(tmp_path / "d", work_py=COST.format("linearRegCostFunction") + "def plot(): pass")
    write(tmp_path / "e", ex2_py="def computeCost(X, y, theta): return ((X @ theta - y) ** 2).mean() / 2")
    graded = grade(tmp_path, 60)
    assert [(each.name, each.verdict) for each in graded.reports] == [
        ("computeCost", "pass"),
        *(("linearRegCostFunction", verdict) for verdict in ("pass", "fail", "pass", "fail")),
    ]
    assert graded.skipped == ["names that the course does not grade: plot"]


@pytest.mark.parametrize(("first", "verdict"), [(0, "pass"), (1, "pass"), (2, "fail")])
def test_labels_may_count_from_0_as_inputs(tmp_path, first, verdict):
    code = f"def computeCentroids(X, idx, K): return [X[idx == k + {first}].mean(0) for k in range(K)]"
    code = "import numpy as np\n" + code.replace("[X", "np.array([X") + ")"
    assert verdicts(grade(write(tmp_path, work_py=code), 60)) == {"ex7/computeCentroids": verdict}


def test_code_that_cannot_be_run_is_an_error_and_no_failure(cli, tmp_path):
    write(tmp_path / "a", sigmoid_py="import no_such_module\ndef sigmoid(z): return z")
    write(tmp_path / "b", sigmoid_py="def sigmoid(z):\n    print z")
    write(tmp_path / "c", sigmoid_py="def sigmoid(z): return [each for each in xrange(3)]")
    write(tmp_path / "d", sigmoid_m="function g = sigmoid(z)\n  g = (1;\nend")
    write(
        tmp_path / "old", sigmoid_py="class DataFrame: pass\ndef sigmoid(z): return DataFrame().as_matrix()"
    )
    result = cli("exercise", "grade", tmp_path, "--json")
    assert [each["verdict"] for each in json.loads(result.stdout)["results"]] == ["error"] * 5
    assert result.exit_code == 2
    write(tmp_path / "e", sigmoid_py="def sigmoid(z): return z[99]")
    assert verdicts(grade(tmp_path / "e", 60)) == {"ex2/sigmoid": "fail"}


def test_emails_are_graded_against_the_folders_vocabulary(tmp_path):
    words = ["your", "you", "work", "with", "time", "the", "mail", "list", "from", "free", "for", "and"]
    code = """def processEmail(text):
    words = open('vocab.txt').read().split()[1::2]
    return [words.index(word) + 1 for word in text.lower().strip('.').split() if word in words]"""
    vocabulary = "".join(f"{number}\t{word}\n" for number, word in enumerate(words, 1))
    graded = grade(write(tmp_path, processEmail_py=code, vocab_txt=vocabulary), 60)
    assert verdicts(graded) == {"ex6/processEmail": "pass"}


def test_a_class_gets_one_table_and_a_hang_or_crash_stays_contained(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    right = TEMPLATE.format("X * theta >= 0", "")
    kernel = "function s = gaussianKernel(a, b, c)\n  s = exp(-sumsq(a - b) / (2 * c^2));\nend\n"
    write(Path("=hangs"), predict_m=TEMPLATE.format("0", "while true, end"), gaussianKernel_m=kernel)
    write(Path("007"), predict_py="import os\ndef predict(theta, X): os._exit(3)")
    write(Path("Zoë, Z"), predict_m=right)
    write(Path("empty"))
    Path("notes.txt").touch()
    names = "=hangs", "007", "Zoë, Z", "empty", "notes.txt"
    result = cli("exercise", "grade", *names, "--timeout", 3, "--csv", "t.csv")
    assert "'notes.txt' is no folder" in result.stderr
    assert result.exit_code == 1 and "within 3 s" in result.stdout
    with open("t.csv", encoding="utf-8-sig", newline="") as file:
        rows = [
            (row["folder"], row["ex2/predict"], row["ex6/gaussianKernel"]) for row in csv.DictReader(file)
        ]
    assert rows == [
        ("'=hangs", "fail", "pass"),
        ("'007", "fail", ""),
        ("Zoë, Z", "pass", ""),
        ("empty", "", ""),
    ]
    assert "--force" in cli("exercise", "grade", "007", "--csv", "t.csv").stderr


@pytest.mark.parametrize("name", ["=1+1", "+1", "-x", "@x", "\tx", "1e5", "2024-01-02", "TRUE", "MAR1"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    assert as_csv([Grade(Path(name))]).decode().splitlines()[1].startswith(f"'{name},")


def test_a_folder_with_nothing_to_grade_is_an_error(cli, tmp_path):
    result = cli("exercise", "grade", write(tmp_path, predict_py="def predict(model): pass"), "--json")
    assert result.exit_code == 2
    assert "does not take the course's parameters" in json.loads(result.stdout)["error"]


def test_an_octave_that_cannot_start_fails_no_learner(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", shutil.which("false"))
    result = cli("exercise", "grade", write(tmp_path, sigmoid_m=SIGMOID))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "octnn doctor" in result.stderr
