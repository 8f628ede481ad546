"""Each page's examples run, in order, in an empty folder, and print what the page shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def steps_of(page):
    """The page as one Python program, whose Python blocks share a namespace."""
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            yield f"_write({title!r}, {text!r})"
        elif language == "sh":
            yield f"_subprocess.run(['bash', '-ec', {text!r}], check=True)"
        elif language == "ipython":
            yield "from IPython.core.interactiveshell import InteractiveShell as _Shell"
            yield f"_Shell.instance(ipython_dir='.').run_cell({text!r}).raise_error()"
        elif language == "python":
            yield text


PRELUDE = """
import pathlib as _pathlib, subprocess as _subprocess
def _write(name, text):
    _pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
    _pathlib.Path(name).write_text(text, encoding="utf-8")
"""


def run(words, folder):
    """All that a command prints, with single spaces."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "COLUMNS": "110"}
    done = subprocess.run(words, cwd=folder, env=environment, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return " ".join((done.stdout + done.stderr).split())


def missing_from(printed, shown):
    """The shown lines that were not printed. Three dots stand for anything."""
    pieces = [" ".join(piece.split()) for piece in re.split(r"\n|\.\.\.", shown)]
    return [piece for piece in pieces if piece not in printed]


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps_of(page))], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    printed = run([sys.executable, "-c", "\n".join([PRELUDE, *steps_of(page)])], tmp_path)
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    shown = "".join(text for language, _, text in blocks if language == "output")
    assert missing_from(printed, shown) == [], printed


def test_the_readme_shows_a_real_port(tmp_path):
    _, _, block = BLOCK.findall((ROOT / "README.md").read_text(encoding="utf-8"))[0]
    *rows, command, verdict = block.splitlines()
    octave, python = zip(*(row.split("│ ") for row in rows), strict=True)
    (tmp_path / "cost.m").write_text("\n".join(octave))
    printed = run(["bash", "-ec", command.removeprefix("$ ")], tmp_path)
    assert (tmp_path / "py" / "cost.py").read_text().endswith("\n".join(python) + "\n")
    # The search for inputs has a time budget, so their number may vary.
    assert missing_from(printed, re.sub(r"\d+ inputs", "... inputs", verdict)) == [], printed


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`.*?`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"
