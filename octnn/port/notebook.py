"""A ported script as a Jupyter notebook."""

import ast

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from octnn.runtime import BUILTINS
from octnn.translate.project.imports import OWN_FOLDER

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_SHOW_FIGURES = "plotting.show_after_each_cell()"
_IMPORT = "from octnn.runtime import plotting"
_GIVE_NOTHING = {
    "print",
    _SHOW_FIGURES.removesuffix("()"),
    *(f"rt.{each.attribute}" for each in BUILTINS.values() if each.max_outputs == 0),
}


def _without_echo(section: str) -> str:
    """A notebook shows the value of a cell's last call, unless a semicolon follows it."""
    match ast.parse(section).body:
        case [*_, ast.Expr(ast.Call(called), end_lineno=int(line), end_col_offset=int(column))] if (
            ast.unparse(called) not in _GIVE_NOTHING
        ):
            lines = section.encode().split(b"\n")
            lines[line - 1] = lines[line - 1][:column] + b";" + lines[line - 1][column:]
            return b"\n".join(lines).decode()
    return section


def first_cell(imports_and_functions: str, draws: bool) -> str:
    added = [_IMPORT * (_IMPORT not in imports_and_functions), _SHOW_FIGURES] if draws else []
    return "\n\n".join(filter(None, [imports_and_functions.strip(), *added]))


def notebook_text(sections: list[str]) -> str:
    """One cell for each section. The first is the `first_cell`."""
    # A notebook has no __file__, and runs in its folder.
    head, *others = (section.strip().replace(OWN_FOLDER, "Path.cwd()") for section in sections)
    others = list(map(_without_echo, others))
    head = _without_echo(head)
    # Fixed ids, so that the same script always gives the same file.
    cells = [
        new_code_cell(text, id=f"section-{number}") for number, text in enumerate([head, *others]) if text
    ]
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    return nbformat.writes(new_notebook(cells=cells, metadata=metadata)) + "\n"
