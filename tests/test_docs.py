"""Each page's examples run, in order, in an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps_of(page))], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    words = [sys.executable, "-c", "\n".join([PRELUDE, *steps_of(page)])]
    done = subprocess.run(words, cwd=tmp_path, env=environment, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`.*?`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
