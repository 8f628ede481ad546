"""The translator's port of one piece of the Octave code, in the names of the user's Python."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from octnn.compare.diagnosis.original import Original, Piece
from octnn.compare.diagnosis.twins import Variables
from octnn.compare.python.calling import from_python
from octnn.errors import OctnnError
from octnn.syntax import nodes
from octnn.translate.lower.rewriting import rewritten
from octnn.translate.lower.unparse import unparse
from octnn.translate.snippets import Snippet, snippet

_MOST_INLINED = 6
# The user's names may be Octave's functions, or the translator may respell them. These are neither.
_STAND_IN = re.compile(r"\boctnn(in|out)(\d+)\b")


@dataclass(frozen=True)
class Bound:
    """An Octave expression over stand-ins, and the Python variable and an example value for each."""

    text: str
    names: tuple[str, ...]
    examples: tuple[Any, ...]
    has_counter: bool  # one of them may count from 0 in Python


@dataclass(frozen=True)
class Port:
    """Statements that set the results; `expression` is their value, where one expression does it."""

    code: str
    expression: str | None
    imports: tuple[str, ...]
    assumptions: str


class _NoTwinError(Exception):
    pass


class Porter:
    def __init__(self, original: Original) -> None:
        self._original = original
        self._snippets: dict[object, Snippet | None] = {}

    def bind(
        self, piece: Piece, node: nodes.Node, variables: Variables, from_0: bool = False
    ) -> Bound | None:
        """A variable that Python lacks gives way to its definition. With `from_0`, counters are one less."""
        examples: dict[str, Any] = {}
        counters: set[str] = set()

        def substituted(part: Any, depth: int = 0) -> Any:
            if not (isinstance(part, nodes.Name) and piece.is_variable(part.name)):
                return part
            if (twin := variables.twin_of(part.name, piece, self._original)) is None:
                if (definition := piece.routine.definition(part.name)) is None or depth == _MOST_INLINED:
                    raise _NoTwinError
                return nodes.Paren(rewritten(definition, lambda each: substituted(each, depth + 1)))
            seen = self._original.values_of(piece, part.name)
            examples.setdefault(
                twin, _example(variables.values.get(twin), seen, twin in variables.parameters)
            )
            stand_in = nodes.Name(f"octnnin{list(examples).index(twin)}")
            if variables.may_count_from_0(twin, seen):
                counters.add(twin)
                if from_0:
                    return nodes.Paren(nodes.Binary("+", stand_in, nodes.Number(1.0, "1")))
            return stand_in

        try:
            text = unparse(rewritten(node, substituted))
        except _NoTwinError:
            return None
        return Bound(text, tuple(examples), tuple(examples.values()), bool(counters))

    def ports(self, bound: Bound, results: list[str]) -> Iterator[Port]:
        """In NumPy's own words and, if those hold only with a proviso, exactly.

        `results` has the Python variable for each of the expression's values, or "" for none.
        """
        targets = [f"octnnout{place}" if name else "~" for place, name in enumerate(results)]
        left = targets[0] if len(targets) == 1 else f"[{', '.join(targets)}]"
        for idiomatic in True, False:
            if made := self._translated(f"{left} = {bound.text};", bound.examples, idiomatic):
                yield _in_own_names(made, {"in": bound.names, "out": results})
            if not (made and made.provisos):
                return

    def _translated(self, text: str, examples: tuple[Any, ...], idiomatic: bool) -> Snippet | None:
        kinds = tuple((np.shape(each), str(getattr(each, "dtype", type(each)))) for each in examples)
        if (key := (text, kinds, idiomatic)) not in self._snippets:
            given = {f"octnnin{place}": value for place, value in enumerate(examples)}
            try:
                self._snippets[key] = snippet(text, given, idiomatic=idiomatic)
            except OctnnError:
                self._snippets[key] = None
        return self._snippets[key]


def _in_own_names(made: Snippet, names: dict[str, Sequence[str]]) -> Port:
    code, assumptions = (
        _STAND_IN.sub(lambda found: names[found[1]][int(found[2])], text).strip()
        for text in (made.code, "; ".join(filter(None, [made.assumptions, *made.provisos])))
    )
    match ast.parse(code).body:
        case [ast.Assign(targets=[ast.Name()], value=value)]:
            expression = ast.get_source_segment(code, value)
        case _:
            expression = None
    return Port(code, expression, tuple(made.imports), assumptions)


def _example(own: Any, seen_in_octave: list[Any], is_parameter: bool) -> Any:
    """Octave's value, which knows a row from a column, if it is of the size of Python's."""
    value = from_python(own)
    alike = [each for each in seen_in_octave if own is None or np.size(each) == np.size(value)]
    example = alike[0] if alike else value
    if isinstance(example, np.ndarray | np.generic) and example.dtype == np.int64:
        example = example.astype(float)
    # That the caller's number is whole this once must not be taken for granted.
    is_whole = isinstance(example, float) and example.is_integer()
    return example + 0.5 if is_whole and is_parameter else example
