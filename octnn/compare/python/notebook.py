"""A notebook as one Python text, so that lines, traces and patches work as they do for a file."""

import ast
import json
import re
import warnings
from pathlib import Path
from typing import Any

from octnn.errors import InputError
from octnn.files.source import read_source

_HEADING = "# %% notebook cell "
_HEADINGS = re.compile(rf"^{_HEADING}(\d+)\n", re.MULTILINE)
_NOT_PYTHON = "# (not Python) "
_MAGIC = re.compile(r"^(?=\s*(%[%a-zA-Z]|![^=]))", re.MULTILINE)
_BLOCK_START = re.compile(r"^(?=[^\s#)\]}])(?<!\\\n)", re.MULTILINE)
_DEFINES = re.compile(r"(def|class|import|from)\s")
_CHANGING_METHODS = {
    "append",
    "extend",
    "insert",
    "pop",
    "remove",
    "clear",
    "update",
    "sort",
    "fill",
    "reverse",
}
_MODULES = {"np", "numpy", "sys", "os", "plt", "pyplot", "matplotlib", "mpl", "pd"}
# What a constant may call: these only build values from their arguments.
_PURE = re.compile(
    r"(np|numpy|math)\.(?!load|save|fromfile|fromregex|genfromtxt|memmap|random|lib|ctypeslib|set|test)[\w.]+"
    r"|(np|numpy)\.random\.(default_rng|RandomState)"
    r"|abs|bool|dict|float|frozenset|int|len|list|max|min|range|round|set|slice|sorted|str|sum|tuple|zip"
)


def notebook_text(path: Path) -> str:
    """The code cells, each under a heading. Magics, and cells that are not Python, become comments."""
    return "".join(
        f"{_HEADING}{number}\n{_as_python(''.join(cell['source']))}\n"
        for number, cell in enumerate(_read(path)["cells"], 1)
        if cell["cell_type"] == "code"
    )


def with_text(path: Path, text: str) -> bytes:
    """The notebook's file, with the code of `text` in its cells."""
    notebook = _read(path)
    parts = _HEADINGS.split(text)[1:]
    for number, code in zip(parts[::2], parts[1::2], strict=True):
        cell = notebook["cells"][int(number) - 1]
        code = re.sub(f"(?m)^{re.escape(_NOT_PYTHON)}", "", code.removesuffix("\n"))
        if code != "".join(cell["source"]):
            cell["source"] = code.splitlines(keepends=True)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def cell_and_line(text: str, line: int) -> tuple[int, int]:
    """Where a line of `notebook_text` is in the notebook."""
    lines = text.split("\n")[:line]
    start = max(index for index, each in enumerate(lines) if each.startswith(_HEADING))
    return int(lines[start].removeprefix(_HEADING)), len(lines) - start - 1


def definitions(tree: ast.Module) -> list[ast.stmt]:
    """The imports, definitions and constants that a notebook's functions can rely on."""
    kept: list[ast.stmt] = []
    for statement in tree.body:
        if (
            isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
            or _is_constant(statement)
            or _only_imports(statement)
        ):
            kept.append(statement)
        elif unknown := stored_names(statement):
            # What a cell that is not run would have changed must not keep its earlier value.
            forgetting = ast.parse("; ".join(f"globals().pop({name!r}, None)" for name in unknown))
            kept += forgetting.body
    return kept


def _only_imports(statement: ast.stmt) -> bool:
    """As in `try: import a` and `except ImportError: import b as a`."""
    inner = (node for node in ast.walk(statement) if isinstance(node, ast.stmt))
    return all(isinstance(node, ast.Try | ast.Import | ast.ImportFrom | ast.Pass) for node in inner)


def _is_constant(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign) or statement.value is None:
        return False
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    return isinstance(statement.value, ast.Lambda) or all(
        _PURE.fullmatch(ast.unparse(call.func)) for call in calls
    )


def unreadable_functions(text: str, tree: ast.Module) -> list[str]:
    """The functions whose last definition is not Python 3, and so must not be taken from an earlier one."""
    readable = {node.name: node.lineno for node in tree.body if isinstance(node, ast.FunctionDef)}
    found = re.finditer(rf"(?m)^{re.escape(_NOT_PYTHON)}def +(\w+)", text)
    return [each[1] for each in found if text.count("\n", 0, each.start()) >= readable.get(each[1], 0)]


def stored_names(statement: ast.stmt) -> list[str]:
    """The names that a statement may bind, or whose values it may change."""
    names = []
    for node in ast.walk(statement):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
        elif (
            isinstance(getattr(node, "ctx", None), ast.Store)
            or getattr(node, "attr", None) in _CHANGING_METHODS
        ):
            while isinstance(node, ast.Subscript | ast.Attribute):
                node = node.value
            if isinstance(node, ast.Name) and node.id not in _MODULES:
                names.append(node.id)
    return names


def _as_python(code: str) -> str:
    """Of a cell that Python 3 cannot read, such as one with a `print x`, the readable blocks are kept."""
    for attempt in code, _MAGIC.sub(_NOT_PYTHON, code):
        if _parses(attempt):
            return attempt
    blocks = _BLOCK_START.split(code)
    return "".join(each if _parses(each) and _DEFINES.match(each) else _commented(each) for each in blocks)


def _commented(code: str) -> str:
    return re.sub(r"(?m)^(?=.)", _NOT_PYTHON, code)


def _parses(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except (SyntaxError, ValueError):
        return False
    return True


def _read(path: Path) -> dict[str, Any]:
    try:
        notebook = json.loads(read_source(path))
        for cell in notebook["cells"]:
            "".join([cell["cell_type"], *cell["source"]])
    except json.JSONDecodeError as error:
        raise InputError(f"not a notebook: {error.msg}", path, error.lineno) from None
    except (KeyError, TypeError, RecursionError):
        raise InputError("not a notebook of format 4: open it in Jupyter, and save it again", path) from None
    return notebook
