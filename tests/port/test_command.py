import hashlib
import json
import re
import subprocess

import pytest
from ruff import find_ruff_bin

from octnn.port import port
from octnn.syntax.cursor import MAX_CHAIN, MAX_NESTING
from tests.port.folders import lay_out, ported, run_script

TWICE = "function y = twice(x)\n  y = 2 * x;\nend\n"
POSTS = "function send()\n  if false, urlread('', 'post', {}); end\nend"


@pytest.fixture
def source(tmp_path):
    return lay_out(
        tmp_path / "m",
        twice=TWICE,
        main="data = load('numbers.txt');\ndisp(sum(twice(data)))",
        numbers_txt="1\n2\n",
    )


@pytest.fixture
def out(tmp_path):
    return tmp_path / "py"


def test_a_folder_is_ported_with_its_data_and_without_the_grader(cli, source, out):
    lay_out(source, hand_in="addpath lib\nsend", again="hand_in", unread_txt="not needed")
    lay_out(source / "lib", send=POSTS, helper="function helper()")
    done = cli("port", source, "-o", out, "--no-verify")
    assert done.exit_code == 0
    assert sorted(each.name for each in out.glob("[!.]*")) == ["main.py", "numbers.txt", "twice.py"]
    assert "again.m, hand_in.m, lib/: it sends data to a server" in done.stdout
    assert run_script(out / "main.py").stdout == "6\n"
    for words in ["check", "--select", "E9,F"], ["format", "--check"]:
        subprocess.run([find_ruff_bin(), *words, "--isolated", "--no-cache", out], check=True)


def test_a_file_brings_what_it_calls_and_nothing_else(source, out):
    lay_out(source, broken="x = (")
    report = port(source / "main.m", out, verify=False)
    assert [(each.name, each.verdict) for each in report.results] == [
        ("main", "unverified"),
        ("twice", "unverified"),
    ]


def test_a_refusal_names_its_place_and_the_other_files_go_on(cli, source, out):
    lay_out(source, broken="x = 1;\ny = (2 +;", odd="x = 1;\nz = 1 + no_such_thing(x);")
    code, results = ported(cli, source, out, "--no-verify")
    assert code == 2
    places = {
        name: (each["line"], each["column"], each["source_line"])
        for name, each in results.items()
        if "line" in each
    }
    assert places == {"broken": (2, 9, "y = (2 +;")}
    assert (results["odd"]["verdict"], results["broken"]["verdict"]) == ("partial", "refused")
    assert sorted(each.name for each in out.glob("*.py")) == ["main.py", "odd.py", "twice.py"]


@pytest.mark.parametrize("code", ["load absent.mat", "x = csvread('absent.csv');", "x = reader();"])
def test_a_missing_data_file_is_reported_before_anything_runs(cli, source, out, code):
    lay_out(source, main=f"disp(1)\n{code}", reader="function x = reader()\nx = load('absent.txt');")
    said = cli("port", source / "main.m", "-o", out, "--no-verify").stdout
    assert re.search(r"main .*\n?.*'absent\.\w+' is missing", said)


def test_code_that_is_ready_for_a_missing_file_is_ported(cli, source, out):
    lay_out(source, main="x = 0;\nif exist('cache.txt', 'file')\n x = load('cache.txt');\nend\ndisp(x)")
    code, results = ported(cli, source, out, "--no-verify")
    assert code == 0
    assert results["main"]["notes"] == []


def test_files_with_built_names_are_copied(source, out):
    lay_out(
        source, main="for k = 1:2\n disp(load(sprintf('part%d.txt', k)))\nend", part1_txt="7", part2_txt="8"
    )
    assert port(source, out, verify=False).copied == ["part1.txt", "part2.txt"]


def test_nothing_is_written_outside_the_output_folder(source, tmp_path):
    lay_out(source / "inner", main="x = load('../numbers.txt');")
    [result] = port(source / "inner", tmp_path / "a" / "b", verify=False).results
    assert [each.name for each in (tmp_path / "a").iterdir()] == ["b"]
    assert "not copied" in result.notes[0]


def test_an_edited_file_is_kept_unless_forced(cli, source, out):
    ported(cli, source, out, "--no-verify")
    (out / "main.py").write_text("# mine\n")
    (out / "numbers.txt").write_text("5\n")
    lay_out(source, twice=TWICE.replace("2", "3"))
    code, results = ported(cli, source, out, "--no-verify")
    assert (code, results["main"]["kept"], results["twice"]["kept"]) == (0, True, False)
    assert "--force" in results["main"]["notes"][0]
    assert ((out / "main.py").read_text(), (out / "numbers.txt").read_text()) == ("# mine\n", "5\n")
    assert "3" in (out / "twice.py").read_text()
    assert ported(cli, source, out, "--no-verify", "--force")[0] == 0
    assert run_script(out / "main.py").stdout == "9\n"


@pytest.mark.parametrize(
    ("record", "replaced"), [('{"files": {"twice.py": "DIGEST"}, "version": 1}', True), ("[", False)]
)
def test_a_record_of_version_1_is_read_and_a_damaged_one_protects_all(source, out, record, replaced):
    out.mkdir()
    (out / "twice.py").write_bytes(b"# older\n")
    (out / ".octnn-port.json").write_text(record.replace("DIGEST", hashlib.sha256(b"# older\n").hexdigest()))
    port(source / "twice.m", out, verify=False)
    assert ((out / "twice.py").read_bytes() != b"# older\n") == replaced


def test_names_that_python_needs_do_not_break_the_ports(tmp_path, out):
    names = ["random", "numpy", "test", "code", "time", "lambda"]
    source = lay_out(tmp_path / "m", **{name: f"function y = {name}(x)\ny = sum([x 1]);" for name in names})
    lay_out(source, main=f"disp({'('.join(names)}(0{')' * len(names)})")
    assert port(source, out, verify=False).exit_code == 0
    assert run_script(out / "main.py").stdout == "6\n"
    assert (out / "test.py").exists()


@pytest.mark.parametrize(
    "code",
    [
        "x = rand; y = x" + " + x" * (MAX_CHAIN - 1),
        "x = rand; y = " + "abs(" * (MAX_NESTING - 2) + "x" + ")" * (MAX_NESTING - 2),
        "x = rand;\nif x > 1\n" + "elseif x > 2\n" * 300 + "end",
    ],
    ids=["sum", "calls", "elseif"],
)
def test_the_largest_code_within_the_limits_is_ported(tmp_path, out, code):
    assert port(lay_out(tmp_path / "m", main=code), out, verify=False).exit_code == 0
    run_script(out / "main.py")


def test_more_nested_loops_than_python_takes_are_a_gap(tmp_path, out):
    [result] = port(lay_out(tmp_path / "m", main="while 0\n" * 25 + "end\n" * 25), out, verify=False).results
    assert result.verdict == "partial" and "loops nest more than 20" in result.gaps[0].cause


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.m", "no such file"),
        ("numbers.txt", "expected a .m"),
        ("submit.m", "grader"),
        ("empty", "holds no .m file"),
    ],
)
def test_what_cannot_be_ported_gives_one_json_error(cli, source, out, name, cause):
    lay_out(source, submit=POSTS)
    lay_out(source / "empty")
    done = cli("port", source / name, "-o", out, "--json")
    assert done.exit_code == 2
    assert cause in json.loads(done.stdout)["error"]
    assert not out.exists()
