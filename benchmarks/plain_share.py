"""`python -m benchmarks.plain_share FOLDER`: how much of the ported graded functions is plain NumPy.

FOLDER holds solved exercises anywhere below it. A statement is one Python statement in the function's body,
or the opening line of a block. Docstrings and the entry check are not counted. `--list` prints the others.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from octnn.course import FUNCTIONS
from octnn.translate import translate
from octnn.translate.project import Project
from octnn.translate.translation import Translation


def statements(text: str) -> Iterator[str]:
    for function in ast.parse(text).body:
        for node in ast.walk(function) if isinstance(function, ast.FunctionDef) else ():
            is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if isinstance(node, ast.stmt) and node is not function and not is_docstring:
                yield ast.unparse(node).partition("\n")[0]


def graded_ports(root: Path) -> Iterator[tuple[str, str]]:
    for script in sorted(root.rglob("ex[1-8].m")):
        project = Project(script.parent)
        results = translate(project, project.starts)
        for function in FUNCTIONS:
            result = results.get(project.root / f"{function.name}.m")
            if function.exercise == script.stem and isinstance(result, Translation):
                yield function.name, result.text


if __name__ == "__main__":
    found = [(name, line) for name, text in graded_ports(Path(sys.argv[1])) for line in statements(text)]
    helped = [(name, line) for name, line in found if "rt." in line]
    if "--list" in sys.argv:
        print(*(f"{name}: {line}" for name, line in sorted(helped)), sep="\n")
    print(f"{1 - len(helped) / len(found):.1%} of {len(found)} statements use no runtime helper")
