"""Holding a port to recorded calls that need more than their arguments: function handles, or globals.

Octave makes the call again, and notes what each handle is asked and what it answers. The port must ask the
same, in the same order, and is given Octave's answers. So no fault or rounding in a handle counts against it.
"""

from dataclasses import replace
from itertools import count as numbers
from typing import Any

import numpy as np

from octnn.bridge.opaque import Opaque, leaves, opaque_parts, replacing_opaque
from octnn.compare.describe import count
from octnn.compare.engine import compare
from octnn.compare.model import Case, Outcome, Result
from octnn.compare.octave_side import BRIDGE, OctaveFunction, rows
from octnn.compare.python.answers import Exchange, run_answered
from octnn.compare.python_side import PythonFunction
from octnn.compare.side import Side
from octnn.errors import OctnnError

MOST_CASES = 8  # of those with handles: they tend to be the long ones
# What is noted of the handles, over all the cases of one function.
MOST_QUESTIONS = 40_000
MOST_BYTES = 2**28


def compare_in_context(function: OctaveFunction, port: PythonFunction, cases: list[Case]) -> Result:
    for part in _all_opaque(tuple((case.arguments, case.globals) for case in cases)):
        if not part.recipe:
            raise OctnnError(f"its calls hold a {part.description}, which Python cannot be given")
    chosen = _sample(cases) if any(opaque_parts(case.arguments) for case in cases) else cases
    reference = _Watched(function, chosen)
    try:
        result = compare(reference, _Answered(port, reference), reference.cases, diagnose=False)
    finally:
        port.close()
    # `compare` can follow a free choice or a solver only in code that gets nothing but values.
    loose = min(function.free_choices - {function.name}, default=function.solver)
    if result.verdict == "different" and loose:
        result.verdict, result.error = "error", f"{loose} may be why it differs: {result.findings[0].message}"
    if asked := sum(map(len, reference.exchanges)):
        result.notes.append(
            f"It had to make Octave's {count(asked, 'call')} of a handle, and got Octave's answers."
        )
    if left_out := len(chosen) - len(reference.cases):
        result.notes.append(
            f"Left out: {count(left_out, 'input')}, on which it asks a handle too much to keep."
        )
    return result


def _all_opaque(value: Any) -> list[Opaque]:
    return [each for part in opaque_parts(value) for each in [part, *_all_opaque(part.recipe)]]


def _sample(cases: list[Case]) -> list[Case]:
    """First the calls that are unlike in their handles or sizes, then the latest."""

    def form(case: Case) -> tuple[Any, ...]:
        return tuple(each if isinstance(each, Opaque) else np.shape(each) for each in leaves(case.arguments))

    places = range(len(cases))
    by_handles = {tuple(opaque_parts(cases[place].arguments)): place for place in reversed(places)}
    by_form = {form(cases[place]): place for place in reversed(places)}
    ranked = dict.fromkeys([*sorted(by_handles.values()), *sorted(by_form.values()), *reversed(places)])
    return [cases[place] for place in sorted(list(ranked)[:MOST_CASES])]


def _for_octave(case: Case) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Its arguments and globals, with each handle as the struct that `__octnn_restore__` takes."""
    numbering = numbers()

    def stored(handle: Opaque) -> dict[str, Any]:
        return {"octnn_opaque": handle.description, "recipe": replacing_opaque(handle.recipe, stored)}

    return replacing_opaque(
        (case.arguments, case.globals), lambda handle: stored(handle) | {"number": next(numbering)}
    )


class _Watched(OctaveFunction):
    """It has run. `cases` are those whose `exchanges` could all be kept."""

    def __init__(self, function: OctaveFunction, cases: list[Case]) -> None:
        super().__init__(function.bench, function.source.path)
        self.bench.progress(f"Making {count(len(cases), 'call')} of {self.name} again in Octave")
        self._room = [MOST_QUESTIONS // len(cases), MOST_BYTES // len(cases)]
        self.cases: list[Case] = []
        self.expected: list[Outcome] = []
        self.exchanges: list[list[Exchange]] = []
        for case, (outcome, reply) in zip(cases, self._restored(cases, len(self.outputs)), strict=True):
            if "out of room" not in reply.get("tally", ()):
                self.cases.append(case)
                self.expected.append(outcome)
                self.exchanges.append([_exchange(*row) for row in rows(reply, "notes")])
        if not self.cases:
            most = f"{self._room[0]} calls or {self._room[1] >> 20} MB"
            raise OctnnError(f"it asks a handle more than can be kept: {most} for an input")

    def run(self, cases: list[Case], nout: int) -> list[Outcome]:
        return self.expected if cases is self.cases else [each for each, _ in self._restored(cases, nout)]

    def _restored(self, cases: list[Case], nout: int) -> list[tuple[Outcome, dict[str, Any]]]:
        sent = list(map(_for_octave, cases))
        plain = [replace(case, arguments=arguments) for case, (arguments, _) in zip(cases, sent, strict=True)]
        settings = [{"globals": shared, "room": self._room} for _, shared in sent]
        return self._run(plain, nout, self._usual_mirror(), settings, [BRIDGE / "replay"])


def _exchange(handle: float, question: np.ndarray, answer: np.ndarray, error: np.ndarray) -> Exchange:
    for part in opaque_parts((question, answer)):
        raise OctnnError(f"a handle is given or gives a {part.description}, which cannot be compared")
    if any(each.startswith(("Octave:undefined-function", "invalid function handle")) for each in error.flat):
        raise OctnnError(f"a handle needs a function that only its own file can see: {error.flat[0]}")
    return Exchange(int(handle), tuple(question.flat), tuple(answer.flat), tuple(error.flat))


class _Answered(Side):
    """A port that is called in one way only, and is given what Octave drew and was answered."""

    def __init__(self, port: PythonFunction, reference: _Watched) -> None:
        self.name, self.source = port.name, port.source
        self._port, self._reference = port, reference

    def run(self, cases: list[Case], nout: int) -> list[Outcome]:
        self._port.bench.progress(f"Making {count(len(cases), 'call')} of {self.name} in Python")
        draws = [each.draws for each in self._reference.expected]
        job = cases, nout, self._port.calling, draws, self._reference.exchanges
        return self._port.outcomes(len(cases), run_answered, *job)
