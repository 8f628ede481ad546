"""Imports run one way, and nothing heavy is imported before it is needed."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import octnn
from octnn.course import FUNCTIONS

PACKAGE = Path(octnn.__file__).parent
# Each part may import those of the layers below its own.
LAYERS = [
    {"__main__"},
    {"cli", "notebook"},
    {"exercises", "mixed", "port", "testing"},
    {"compare"},
    {"loading", "translate"},
    {"bridge"},
    {"runtime", "training"},
    {"lecture", "course", "syntax"},
    {"files"},
    {"errors", "locations", "wording", "threads", "__init__"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def statements_in(node):
    for field in "body", "orelse", "handlers", "finalbody", "cases":
        for each in getattr(node, field, []):
            yield each
            yield from statements_in(each)


SOURCES = {file: ast.parse(file.read_text(encoding="utf-8")) for file in PACKAGE.rglob("*.py")}


def imports_of(file):
    for node in statements_in(SOURCES[file]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    upward, importers_of_oct2py = [], []
    for file in SOURCES:
        own = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for name in imports_of(file):
            root, part, *_ = [*name.split("."), None]
            if root == "octnn" and part in DEPTH and part != own and DEPTH[part] <= DEPTH[own]:
                upward.append(f"{file.relative_to(PACKAGE)} imports {name}")
            importers_of_oct2py += [file.name] * (root == "oct2py")
    assert (upward, importers_of_oct2py) == ([], ["host.py"])


def module_of(name):
    """The file that an import names, or that holds the name."""
    for path in (PACKAGE.parent.joinpath(*name.split(".")[:end]) for end in (None, -1)):
        if found := next(
            (each for each in (path.with_suffix(".py"), path / "__init__.py") if each in SOURCES), None
        ):
            return found
    return None


def test_no_files_import_each_other():
    graph = {
        file: {module_of(name) for name in imports_of(file) if name.startswith("octnn.")} - {file, None}
        for file in SOURCES
    }
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(SOURCES)


def test_only_the_course_and_the_exercises_name_the_courses_functions():
    own = {*octnn.__all__, *(file.stem for file in (PACKAGE.parent / "octave").glob("*.m"))}
    names = {each.name for each in FUNCTIONS if not each.name.islower()} - own | {"svmTrain", "displayData"}
    general = [file for file in SOURCES if file.relative_to(PACKAGE).parts[0] not in ("course", "exercises")]
    words = {file: set(re.findall(r"\w+", file.read_text(encoding="utf-8"))) for file in general}
    assert (
        "oneVsAll" in names and {file: found & names for file, found in words.items() if found & names} == {}
    )


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from octnn.cli import main; main(['--help'], standalone_mode=False)", {"numpy", "rich"}),
        ("import octnn; octnn.unroll([[1, 2]]); octnn.costFunction", {"oct2py", "matplotlib", "click"}),
        (
            "from octnn import runtime as rt; rt.fminunc(rt.sumsq, [1, 2], rt.optimset('MaxIter', 9))",
            {"scipy", "octnn.lecture"},
        ),
    ],
)
def test_nothing_heavy_is_imported_early(code, absent):
    words = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    assert absent & set(subprocess.check_output(words, text=True).split()) == set()
