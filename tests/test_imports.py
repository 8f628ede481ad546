"""Imports run one way, and nothing heavy is imported before it is needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import octnn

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


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    upward, importers_of_oct2py = [], []
    for file in PACKAGE.rglob("*.py"):
        own = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for name in imports_of(file):
            root, part, *_ = [*name.split("."), None]
            if root == "octnn" and part in DEPTH and part != own and DEPTH[part] <= DEPTH[own]:
                upward.append(f"{file.relative_to(PACKAGE)} imports {name}")
            importers_of_oct2py += [file.name] * (root == "oct2py")
    assert (upward, importers_of_oct2py) == ([], ["host.py"])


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
