"""A ported script as a Jupyter notebook."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_SHOW_FIGURES = "plotting.show_after_each_cell()"
_IMPORT = "from octnn.runtime import plotting"


def notebook_text(sections: list[str], draws: bool) -> str:
    """One cell for each section. The first holds the imports and the script's own functions."""
    head, *others = (section.strip() for section in sections)
    if draws:
        head = "\n\n".join(filter(None, [head, _IMPORT * (_IMPORT not in head), _SHOW_FIGURES]))
    # Fixed ids, so that the same script always gives the same file.
    cells = [
        new_code_cell(text, id=f"section-{number}") for number, text in enumerate([head, *others]) if text
    ]
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    return nbformat.writes(new_notebook(cells=cells, metadata=metadata)) + "\n"
