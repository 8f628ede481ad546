"""An Octave function or script as one side of a comparison."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from octnn.bridge.failures import OctaveError, octave_error
from octnn.compare.describe import count
from octnn.compare.mirror import Mirror, is_submission
from octnn.compare.model import Assignment, Case, Choices, Failure, Outcome, Source
from octnn.compare.octave import hooks
from octnn.compare.octave.variables import results_among
from octnn.compare.side import Side
from octnn.compare.workbench import Workbench
from octnn.course import find
from octnn.errors import InputError
from octnn.files.source import read_source
from octnn.files.values import NAME
from octnn.locations import OCTAVE_FOLDER
from octnn.syntax import signature
from octnn.translate.project.tree import home_of, qualified_name

BRIDGE = OCTAVE_FOLDER / "bridge"
TRACED_VALUES_A_LINE = 12
_SOLVERS = {"fminbnd", "fzero", "fsolve", "sqp", "lsqnonneg", "quad", "quadgk", "integral", "lsode", "ode45"}


class OctaveSide(Side):
    makes_free_choices = True

    def __init__(self, bench: Workbench, path: Path) -> None:
        if is_submission(path):
            raise InputError("octnn never runs a submit script, which contacts the course's grader", path)
        self.bench, self.name = bench, path.stem
        self.source = Source(path, read_source(path), "octave")

    def run(self, cases: list[Case], nout: int) -> list[Outcome]:
        return [outcome for outcome, _ in self._run(cases, nout, self._usual_mirror())]

    def trace(self, case: Case, nout: int) -> list[Assignment]:
        mirror = self.bench.new_mirror()
        hooks.note_assignments(self._copy_in(mirror), self.source.text)
        [(_, reply)] = self._run([case], nout, mirror, [TRACED_VALUES_A_LINE])
        return [Assignment(int(line), name, value) for line, name, value in rows(reply, "notes")]

    def run_like(
        self, cases: list[Case], nout: int, choices: list[Choices]
    ) -> list[tuple[Outcome, list[Any]]]:
        self.bench.progress(f"Running {self.source.path.name} again, with Python's free choices")
        mirror = self.bench.new_mirror()
        folder = self._copy_in(mirror).parent
        for name in self.free_choices:
            hooks.install(folder, name, hooks.FREE_CHOICES[name])
        runs = self._run(cases, nout, mirror, list(map(vars, choices)))
        return [(outcome, list(reply["notes"].flat) if reply else []) for outcome, reply in runs]

    @property
    def free_choices(self) -> set[str]:
        return hooks.FREE_CHOICES.keys() & self._words

    @property
    def solver(self) -> str | None:
        return min(_SOLVERS & self._words, default=None)

    @property
    def uses_globals(self) -> bool:
        return "global" in self._words

    @cached_property
    def _words(self) -> set[str]:
        """The words that are no variables, in this file and in the files beside it that it may call."""
        words: set[str] = set()
        pending = [self.source.text]
        while pending:
            code = re.sub(r"(?m)^\s*[%#].*", "", pending.pop())
            new = set(NAME.findall(code)) - set(re.findall(r"(\w+) *=[^=]", code)) - words
            words |= new
            files = (self.source.path.with_name(f"{word[:200]}.m") for word in new)
            pending += [read_source(file) for file in files if file.is_file()]
        return words

    def _usual_mirror(self) -> Mirror:
        return self.bench.mirror("octave")

    def _copy_in(self, mirror: Mirror) -> Path:
        return mirror.add(self.source.path, self.source.text)

    def _call(self, case: Case, mirror: Mirror) -> tuple[str, tuple[Any, ...]]:
        return qualified_name(mirror.copy_of(self.source.path)), case.arguments

    def _run(
        self,
        cases: list[Case],
        nout: int,
        mirror: Mirror,
        settings: Sequence[Any] = (),
        path: Sequence[Path] = (),
    ) -> list[tuple[Outcome, dict[str, Any]]]:
        folder = self._copy_in(mirror).parent
        if folder.name.startswith("+"):
            folder = home_of(self._copy_in(mirror))
        path = [*path, *mirror.path_for(self.source.path)]
        calls = [self._call(case, mirror) for case in cases]
        seeds = tuple(case.seed for case in cases)
        job = calls[0][0], tuple(call[1] for call in calls), nout, seeds, tuple(settings or [0] * len(cases))
        folders = [folder, *path, BRIDGE / "draws"] if self.records_draws else [folder, *path]
        try:
            octave = self.bench.start_octave()
            reply = octave.request("__octnn_cases__", job, 1, folders, self.bench.timeout, self.is_script)
        except OctaveError as error:
            return [(Outcome(failure=self._failure(error, mirror)), {}) for _ in cases]
        return [(self._outcome(each, mirror), each) for each in reply.outputs[0].flat]

    def _outcome(self, reply: dict[str, Any], mirror: Mirror) -> Outcome:
        outcome = Outcome(
            list(reply["outputs"].flat), printed=reply["printed"], seconds=float(reply["seconds"])
        )
        outcome.draws = [(generator, values) for generator, values in rows(reply, "draws")]
        if isinstance(reply["failure"], dict):
            outcome.failure = self._failure(octave_error(reply["failure"], [mirror.root], self.name), mirror)
        return outcome

    def _failure(self, error: OctaveError, mirror: Mirror) -> Failure:
        file = hooks.unhooked(mirror.original_of(Path(error.file))) if error.file else self.source.path
        return Failure(error.kind, mirror.hide_in(error.cause), file, error.line)


class OctaveFunction(OctaveSide):
    def __init__(self, bench: Workbench, path: Path) -> None:
        super().__init__(bench, path)
        head = signature(self.source.text)
        if head is None:
            raise InputError("this is a script, and no function starts it", path)
        if not NAME.fullmatch(self.name):
            raise InputError(f"Octave calls a function by its file's name: rename it to {head.name}.m", path)
        self.parameters, self.outputs = head.parameters, head.outputs
        if self.outputs[-1:] == ("varargout",) and len(self.outputs) > 1:
            self.outputs = self.outputs[:-1]
        if "varargout" in head.outputs:
            self.notes = (f"It has varargout, and was called for {count(len(self.outputs), 'output')} only.",)
        self.entry = find(self.name, self.parameters)

    def steps(self, case: Case, nout: int) -> int:
        """How many operators and functions one call runs."""
        folder = self._copy_in(self._usual_mirror()).parent
        job = self.name, case.arguments, nout
        reply = self.bench.start_octave().request("__octnn_steps__", job, 1, [folder], self.bench.timeout)
        return int(reply.outputs[0])


@dataclass(frozen=True)
class Calls:
    """A sample of the calls that a function got, and how many it got in all."""

    cases: list[Case]
    total: int


class OctaveScript(OctaveSide):
    """Its one output is the dict of the variables that it leaves. `calls` are those that `record` got."""

    outputs: tuple[str, ...] = ("variables",)
    is_script = True

    def __init__(self, bench: Workbench, path: Path, record: Sequence[Path] = ()) -> None:
        super().__init__(bench, path)
        if signature(self.source.text):
            raise InputError("this is a function, where a script was expected", path)
        self._recorded = [each for each in record if not is_submission(each)]

    def run(self, cases: list[Case], nout: int) -> list[Outcome]:
        return [self._first_run[0] for _ in cases]

    def run_jittered(self, case: Case, times: int) -> list[Outcome]:
        runs = []
        for turn in range(1, times + 1):
            self.bench.progress(f"Measuring the rounding error of {self.source.path.name}: {turn} of {times}")
            runs += self._run([case], 1, self.bench.new_mirror(), [turn], [BRIDGE / "jitter"])
        return [outcome for outcome, _ in runs]

    @property
    def calls(self) -> dict[str, Calls]:
        outcome, reply = self._first_run
        if failure := outcome.failure:
            raise OctaveError(failure.message, failure.file, failure.line)
        cases: dict[str, list[Case]] = {}
        for name, number, arguments, shared in rows(reply, "notes"):
            label = f"call {number:.0f} by {self.source.path.name}"
            case = Case(tuple(arguments.flat), label, is_from_script=True, globals=shared)
            cases.setdefault(name, []).append(case)
        return {name: Calls(each, int(reply["tally"][name])) for name, each in cases.items()}

    def label_of(self, file: Path) -> str:
        """A recorded function's key in `calls`: its name, with a number if an earlier one has that too."""
        earlier = [each for each in self._recorded if each.stem == file.stem].index(file)
        return f"{file.stem} {earlier}" if earlier else file.stem

    @cached_property
    def _first_run(self) -> tuple[Outcome, dict[str, Any]]:
        self.bench.progress(f"Running {self.source.path.name} in Octave")
        mirror = self.bench.new_mirror()
        folder = self._copy_in(mirror).parent
        for file in self._recorded:
            if file in mirror.needs_of(self.source.path).files:  # It stays by its private/ or package.
                hooks.install(mirror.copy_of(file).parent, file.stem, "record", label=self.label_of(file))
            else:
                hooks.install(folder, file.stem, "record", mirror.add(file, ""))
        return self._run([Case()], 1, mirror)[0]

    def _usual_mirror(self) -> Mirror:
        return self.bench.new_mirror()

    def _call(self, case: Case, mirror: Mirror) -> tuple[str, tuple[Any, ...]]:
        quoted = str(self._copy_in(mirror)).replace("'", "''")
        return "__octnn_run__", (f"builtin ('source', '{quoted}');", {})

    def _outcome(self, reply: dict[str, Any], mirror: Mirror) -> Outcome:
        outcome = super()._outcome(reply, mirror)
        return replace(outcome, outputs=[results_among(each, self.source) for each in outcome.outputs])


def record_calls(bench: Workbench, script: Path, functions: Sequence[Path]) -> dict[str, Calls]:
    """Run a script unattended, and return the calls that each of the functions got."""
    return OctaveScript(bench, script, functions).calls


def rows(reply: dict[str, Any], key: str) -> list[tuple[Any, ...]]:
    return [tuple(row.flat) for row in reply[key].flat] if reply else []
