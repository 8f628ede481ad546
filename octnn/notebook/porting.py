"""`%%octnn_port`: a cell of Octave beside its NumPy."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from octnn.bridge.opaque import leaves
from octnn.compare.workbench import Workbench
from octnn.files.values import as_argument
from octnn.notebook.variables import python_name
from octnn.port.snippets import Proof, listing, prove
from octnn.syntax import nodes, parse
from octnn.translate import Snippet, names, snippet
from octnn.translate.analysis import variables


@dataclass(frozen=True)
class PortedCell:
    """`code` runs on the notebook's variables as they are."""

    octave: str
    code: str
    proof: Proof

    def __repr__(self) -> str:
        return f"{self.code}\n\n{self.proof.verdict}: {self.proof.detail}"

    def _repr_html_(self) -> str:
        environment = Environment(loader=PackageLoader("octnn.notebook", "."), autoescape=True)
        return environment.get_template("cell.html").render(cell=self)


def port_cell(bench: Workbench, cell: str, mentioned: Mapping[str, Any]) -> PortedCell:
    body = parse(cell.rstrip(), "cell").body
    used = {each.name for each in nodes.walk(*body) if isinstance(each, nodes.Name)}
    given = {
        name: value
        for name, value in mentioned.items()
        if name in used and not any(map(callable, leaves(value)))
    }
    examples = {name: as_argument(value) for name, value in given.items()}
    usual = snippet(cell.rstrip(), examples)
    ported = _proven(bench, cell, usual, given)
    if ported.proof.verdict != "verified" and ported.proof.comparison:  # NumPy's own way may not hold here
        exact = snippet(cell.rstrip(), examples, idiomatic=False)
        return ported if exact.code == usual.code else _proven(bench, cell, exact, given)
    return ported


def _proven(bench: Workbench, cell: str, result: Snippet, given: Mapping[str, Any]) -> PortedCell:
    preparations = list(_preparations(result, given, variables.assigned(*parse(cell, "cell").body)))
    if any("np." in line for line in preparations) and "import numpy as np" not in result.imports:
        result = result._replace(imports=["import numpy as np", *result.imports])
    code = listing(result, preparations)
    return PortedCell(
        cell.strip("\n"), code, prove(bench, cell, code, given, {name: python_name(name) for name in given})
    )


def _preparations(result: Snippet, given: Mapping[str, Any], assigned: set[str]) -> Iterator[str]:
    """The lines that give the notebook's variables the names and the forms that the code takes."""
    for name, value in given.items():
        own, text = names.python_name(name), python_name(name)
        stated = re.search(rf"(?:^|, ){own} \(([^()]*)\)", result.assumptions)
        is_whole = isinstance(value, np.ndarray) and value.dtype == np.int64
        if stated and (type(value) is not np.ndarray or (is_whole and name in assigned)):
            text = f"np.array({text}{', float' * (as_argument(value).dtype == float)})"
        if stated and stated[1].endswith(",") and np.ndim(value) == 2:
            text += ".ravel()"
        if text != own and re.search(rf"\b{own}\b", result.code):
            yield f"{own} = {text}"
