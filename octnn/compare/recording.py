"""Cases saved with Octave's results, so that a port can be checked where there is no Octave.

Version 1 has each case's arguments, outputs, draws and allowances. Version 2 adds the effects, the calls of
handles, and all that a live comparison would measure when it needs it.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from octnn.bridge.opaque import with_opaque, with_parts
from octnn.compare import meanings, rounding, signs
from octnn.compare.dependence import Dependence, is_confined
from octnn.compare.judge import Judge
from octnn.compare.model import Case, Counter, Failure, Outcome, Source, Traits, Trial
from octnn.compare.octave import transport
from octnn.compare.report.comparison import Comparison
from octnn.compare.side import Side
from octnn.compare.standard import Standard
from octnn.course import find
from octnn.errors import InputError
from octnn.files import load, write_atomically
from octnn.files.mat.writer import encode_mat
from octnn.files.values import NAME, cell_value

FORMAT = "octnn cases"
VERSION = 2
_NONE = cell_value([], (0, 0))
_NEEDS_OCTAVE = (
    "That comes from {}, which has other right answers. Only Octave can judge them: use the .m file."
)


class Recorded(Side):
    """A function's or a script's recorded cases, as the reference side of a comparison."""

    is_recorded = True

    def __init__(self, stored: dict[str, Any]) -> None:
        self.name, self.is_script = stored["name"], bool(stored["is_script"])
        self.source = Source(Path(f"{self.name}.m"), stored["source"], "octave")
        self.parameters, self.outputs = tuple(stored["parameters"].flat), tuple(stored["outputs"].flat)
        self.entry = find(self.name, self.parameters)
        self.keeps_rows = bool(stored.get("keeps_rows"))
        self._traits = _read_traits(stored["traits"]) if "traits" in stored else None
        self._rows = [transport.with_maps(with_opaque(row)) for row in stored["cases"].flat]
        self.cases = list(map(_read_case, self._rows))
        self._outcomes = list(map(_read_outcome, self._rows))

    @property
    def traits(self) -> Traits | None:
        return self._traits

    def known_allowances(self) -> dict[int, dict[str, Any]]:
        return {index: dict(_pairs(row["allowances"])) for index, row in enumerate(self._rows)}

    def known_unsteady(self) -> dict[int, Dependence]:
        return {index: _read_dependence(row, "unsteady") for index, row in enumerate(self._rows)}

    def run(self, cases: list[Case], nout: int) -> list[Outcome]:
        if list(map(id, cases)) != list(map(id, self.cases)):
            raise InputError("recorded cases cannot be run on other inputs; compare with the .m file")
        return self._outcomes

    def reconsider(self, standard: Standard, index: int, trial: Trial) -> Trial:
        """Against the run in which Octave made the saved port's free choices, and with any signs."""
        row = self._rows[index]
        if not trial.mismatches:
            return trial
        if "followed" in row:
            allowances = {index: dict(_pairs(row["followed"]["allowances"]))}
            expected = [_read_outcome(row["followed"])] * (index + 1)
            followed = replace(standard, expected=expected, allowances=allowances).trial(index, trial.actual)
            if not followed.has_wrong_values:
                return followed
        turns = [
            {name: tuple(pair.flat) for name, pair in _pairs(turn)} for turn in row.get("turns", _NONE).flat
        ]
        return signs.with_same_signs(standard, trial, turns) if turns else trial

    def why_unsure(self, index: int, trial: Trial) -> str | None:
        tangled, optimised = (_read_dependence(self._rows[index], key) for key in ("tangled", "optimised"))
        present = [each for each in trial.mismatches if each.difference.aspect != "absent"]
        if present and all(is_confined(each, tangled) for each in present):
            return _NEEDS_OCTAVE.format("a decomposition")
        if present and all(
            is_confined(each, optimised) and meanings.could_be_a_solvers(each) for each in present
        ):
            return _NEEDS_OCTAVE.format("an optimiser")
        return None


def read_recording(path: Path) -> list[Recorded]:
    stored = load(path)
    if not (isinstance(stored, dict) and str(stored.get("format")) == FORMAT):
        raise InputError("this is neither a .m file nor a file of saved cases", path)
    try:
        if stored["version"] > VERSION:
            raise InputError(f"it has format version {stored['version']:g}; upgrade octnn to read it", path)
        return [Recorded(each) for each in stored["functions"].flat]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"these recorded cases are damaged ({error})", path) from None


def write_recording(path: Path, results: Sequence[Comparison]) -> None:
    for result in results:
        if not (result.judge and result.trials) or result.judge.reference.is_recorded:
            cause = "its cases are recorded already" if result.trials else result.error
            raise InputError(f"nothing was saved, because of {result.name}: {cause}", path)
    write_atomically(path, encode_recording(results))


def encode_recording(results: Sequence[Comparison]) -> bytes:
    """It runs Octave some more, so the workbench of the comparisons must still be open."""
    return b"".join(
        encode_mat({"format": FORMAT, "version": VERSION, "functions": tuple(map(_stored, results))})
    )


def _stored(result: Comparison) -> dict[str, Any]:
    judge = result.judge
    assert judge and judge.standard.traits
    ran = [index for index, outcome in enumerate(judge.standard.expected) if not outcome.failure]
    judge.find_unsteady()
    judge.move_inputs(ran)
    judge.jitter(ran)
    nudged = judge.nudged(ran)
    rows = [
        _stored_case(judge, index, trial, nudged.get(index, {})) for index, trial in enumerate(result.trials)
    ]
    return {
        "name": result.name,
        "source": judge.reference.source.text,
        "is_script": result.is_script,
        "keeps_rows": bool(result.calling and result.calling.only_columns_flat),
        "parameters": result.parameters,
        "outputs": result.outputs,
        "traits": _stored_traits(judge.standard.traits),
        "cases": tuple(rows),
    }


def _stored_case(judge: Judge, index: int, trial: Trial, nudged: dict[str, Any]) -> dict[str, Any]:
    standard = judge.standard
    case, expected = standard.cases[index], standard.expected[index]
    row = {
        "label": case.label,
        "seed": case.seed,
        "nout": -1 if case.nout is None else case.nout,
        "arguments": transport.stored(case.arguments),
        "given_globals": transport.stored(case.globals),
        "unsteady": _stored_dependence(standard.unsteady.get(index, {})),
        **_stored_outcome(expected, rounding.widest(standard.allowances.get(index, {}), nudged)),
    }
    if expected.failure:
        return row
    if trial.expected is not expected and not trial.has_wrong_values:
        row["followed"] = _stored_outcome(trial.expected, trial.allowances)
    if judge.reference.free_choices & meanings.DECOMPOSITIONS:
        turns, tangled = signs.turns_of(judge, index)
        row |= {"turns": tuple(tuple(turn.items()) for turn in turns), "tangled": _stored_dependence(tangled)}
    if judge.reference.free_choices - meanings.DECOMPOSITIONS:
        runs = judge.reruns("solvers", [index], len(meanings.NUDGES))[index]
        row["optimised"] = _stored_dependence(judge.dependence(index, runs))
    return row


def _stored_outcome(outcome: Outcome, allowances: dict[str, Any]) -> dict[str, Any]:
    return {
        "outputs": tuple(_with_named_fields(transport.stored(each)) for each in outcome.outputs),
        "failure": outcome.failure.message if outcome.failure else "",
        "seconds": outcome.seconds,
        "draws": tuple(outcome.draws),
        "printed": outcome.printed,
        "globals": _with_named_fields(transport.stored(outcome.globals)),
        "files": tuple((name, np.frombuffer(data, np.uint8)) for name, data in outcome.files.items()),
        "exchanges": transport.stored(tuple(map(tuple, outcome.exchanges))),
        "questions": outcome.questions,
        "allowances": tuple((name, each) for name, each in allowances.items() if np.any(each)),
    }


def _with_named_fields(value: Any) -> Any:
    """A Map's keys need not be names, so it is stored as Octave sent it."""
    if not isinstance(value, dict):
        return with_parts(value, _with_named_fields)
    fields = {name: _with_named_fields(part) for name, part in value.items()}
    is_struct = all(NAME.fullmatch(name) and len(name) < 64 for name in fields)
    return fields if is_struct else {"octnn_keys": tuple(fields), "octnn_values": tuple(fields.values())}


def _stored_traits(traits: Traits) -> dict[str, Any]:
    counters = [
        (name, np.nan if each.start is None else each.start, each.has_break)
        for name, each in traits.counters.items()
    ]
    return vars(traits) | {"counters": tuple(counters), "decimals": tuple(traits.decimals)}


def _stored_dependence(dependence: Dependence) -> tuple[Any, ...]:
    return tuple((name, "all" if mask is True else mask) for name, mask in dependence.items())


def _read_case(row: dict[str, Any]) -> Case:
    nout = int(row.get("nout", -1))
    arguments, shared = tuple(row["arguments"].flat), row.get("given_globals", {})
    return Case(arguments, row["label"], int(row["seed"]), shared, nout=None if nout < 0 else nout)


def _read_outcome(row: dict[str, Any]) -> Outcome:
    return Outcome(
        list(row["outputs"].flat),
        Failure("raised", row["failure"]) if row["failure"] else None,
        printed=row.get("printed", ""),
        seconds=float(row["seconds"]),
        draws=_pairs(row["draws"]),
        globals=row.get("globals", {}),
        files={name: data.tobytes() for name, data in _pairs(row.get("files", _NONE))},
        exchanges=[transport.exchange_of(*each.flat) for each in row.get("exchanges", _NONE).flat],
        questions=int(row.get("questions", 0)),
    )


def _read_traits(stored: dict[str, Any]) -> Traits:
    counters = (each.flat for each in stored["counters"].flat)
    return Traits(
        {
            name: Counter(None if np.isnan(start) else float(start), bool(stops))
            for name, start, stops in counters
        },
        tuple(stored["phrases"].flat),
        frozenset(map(int, stored["decimals"].flat)),
        bool(stored["has_options"]),
        bool(stored["plots"]),
    )


def _read_dependence(row: dict[str, Any], key: str) -> Dependence:
    return {
        name: True if isinstance(mask, str) else np.atleast_2d(mask)
        for name, mask in _pairs(row.get(key, _NONE))
    }


def _pairs(cell: np.ndarray) -> list[tuple[str, Any]]:
    return [(pair.flat[0], pair.flat[1]) for pair in cell.flat]
