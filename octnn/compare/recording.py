"""Cases saved with Octave's results, so that a port can be checked where there is no Octave."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from octnn.compare import rounding
from octnn.compare.differences import magnitude, numeric_parts
from octnn.compare.model import Case, Failure, Outcome, Result, Source, Trial
from octnn.compare.side import Side
from octnn.compare.standard import Standard
from octnn.course import find
from octnn.errors import InputError
from octnn.files import load, write_atomically
from octnn.files.mat.writer import encode_mat

FORMAT = "octnn cases"
VERSION = 1
# Without Octave no end point can be judged by its cost, so the optimiser must end this near again.
_END_POINT_TOLERANCE = 1e-5


class Recorded(Side):
    """A function's or a script's recorded cases, as the reference side of a comparison."""

    is_recorded = True

    def __init__(self, stored: dict[str, Any]) -> None:
        self.name, self.is_script = stored["name"], bool(stored["is_script"])
        self.source = Source(Path(f"{self.name}.m"), stored["source"], "octave")
        self.parameters, self.outputs = tuple(stored["parameters"].flat), tuple(stored["outputs"].flat)
        self.entry = find(self.name, self.parameters)
        rows = list(stored["cases"].flat)
        self.cases = [Case(tuple(row["arguments"].flat), row["label"], int(row["seed"])) for row in rows]
        self._allowances = {index: dict(_pairs(row["allowances"])) for index, row in enumerate(rows)}
        self._outcomes = [
            Outcome(
                list(row["outputs"].flat),
                Failure("raised", row["failure"]) if row["failure"] else None,
                seconds=float(row["seconds"]),
                draws=_pairs(row["draws"]),
            )
            for row in rows
        ]

    def known_allowances(self) -> dict[int, dict[str, Any]]:
        return dict(self._allowances)

    def run(self, cases: list[Case], nout: int) -> list[Outcome]:
        if list(map(id, cases)) != list(map(id, self.cases)):
            raise InputError("recorded cases cannot be run on other inputs; compare with the .m file")
        return self._outcomes


def read_recording(path: Path) -> list[Recorded]:
    stored = load(path)
    if not (isinstance(stored, dict) and str(stored.get("format")) == FORMAT):
        raise InputError(
            "this file was not written by `octnn compare --save-cases`; for arguments use --args", path
        )
    try:
        if stored["version"] > VERSION:
            raise InputError(f"it has format version {stored['version']:g}; upgrade octnn to read it", path)
        return [Recorded(each) for each in stored["functions"].flat]
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"these recorded cases are damaged ({error})", path) from None


def write_recording(path: Path, compared: Sequence[tuple[Side, Result]]) -> None:
    for reference, result in compared:
        if reference.is_recorded or not result.trials:
            cause = "its cases are recorded already" if reference.is_recorded else result.error
            raise InputError(f"nothing was saved, because of {result.name}: {cause}", path)
    functions = tuple(_stored(reference, result) for reference, result in compared)
    stored = {"format": FORMAT, "version": VERSION, "functions": functions}
    write_atomically(path, b"".join(encode_mat(stored)))


def _stored(reference: Side, result: Result) -> dict[str, Any]:
    is_script = reference.is_script
    cases, expected = [trial.case for trial in result.trials], [trial.expected for trial in result.trials]
    standard = Standard(cases, expected, result.outputs, is_script)
    rows = [
        _stored_case(trial, _allowances(reference, standard, index, trial))
        for index, trial in enumerate(result.trials)
    ]
    described = {"name": result.name, "source": reference.source.text, "is_script": is_script}
    return {**described, "parameters": result.parameters, "outputs": result.outputs, "cases": tuple(rows)}


def _allowances(reference: Side, standard: Standard, index: int, trial: Trial) -> dict[str, Any]:
    if trial.expected.failure:
        return {}
    allowances = rounding.measure(reference, standard, index)
    if trial.is_approximate:
        for name, value in standard.named(trial.expected).items():
            allowances |= {
                path: _END_POINT_TOLERANCE * magnitude(part) for path, part in numeric_parts(name, value)
            }
    return allowances


def _stored_case(trial: Trial, allowances: dict[str, Any]) -> dict[str, Any]:
    case, outcome = trial.case, trial.expected
    return {
        "label": case.label,
        "seed": case.seed,
        "arguments": case.arguments,
        "outputs": tuple(outcome.outputs),
        "failure": outcome.failure.message if outcome.failure else "",
        "seconds": outcome.seconds,
        "draws": tuple(outcome.draws),
        "allowances": tuple(allowances.items()),
    }


def _pairs(cell: np.ndarray) -> list[tuple[str, Any]]:
    return [(pair.flat[0], pair.flat[1]) for pair in cell.flat]
