"""An Octave function or script as one side of a comparison."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from octnn.bridge.failures import OctaveError, octave_error
from octnn.bridge.opaque import opaque_parts
from octnn.compare.differences import mismatches
from octnn.compare.mirror import Mirror, is_submission
from octnn.compare.model import Assignment, Case, Choices, Exchange, Failure, Outcome, Point, Source, Traits
from octnn.compare.octave import hooks, instrument, transport
from octnn.compare.octave.reach import Reach
from octnn.compare.octave.transport import rows
from octnn.compare.side import Probe, Side
from octnn.compare.workbench import Workbench
from octnn.compare.written import FileWatch
from octnn.course import find
from octnn.errors import InputError
from octnn.files.source import read_source
from octnn.files.values import NAME
from octnn.locations import OCTAVE_FOLDER
from octnn.syntax import signature
from octnn.translate.project.tree import home_of, qualified_name

BRIDGE = OCTAVE_FOLDER / "bridge"
TRACED_VALUES_A_LINE = 12
MOST_VARARGOUT = 8
MOST_SURVEYED_TURNS = 10_000  # of all loops in one call
_MOST_SURVEY_SECONDS = 20.0
# Octave's own starts makeinfo for each wrong call.
_QUICK_USAGE = """function print_usage (varargin)
  rethrow (struct ("message", "Invalid call", "identifier", "Octave:invalid-fun-call", "stack", dbstack (1)));
end
"""
_PLAIN_CALLS_WITH_HANDLES = 8  # They tend to be the long ones.
# These words only say whether a probe is worth its time. What depends on them is seen in the rerun.
_SURROUNDINGS = {
    "tic",
    "toc",
    "clock",
    "cputime",
    "time",
    "now",
    "date",
    "fopen",
    "pwd",
    "tempname",
    "tempdir",
}
_SURROUNDINGS |= {"mfilename", "mkstemp", "make_absolute_filename", "which", "dir", "stat", "path", "addpath"}

Run = tuple[Outcome, dict[str, Any]]
"""An outcome, and the whole reply with the hooks' notes."""


class OctaveSide(Side):
    def __init__(self, bench: Workbench, path: Path) -> None:
        if is_submission(path):
            raise InputError("octnn never runs a submit script, which contacts the course's grader", path)
        self.bench, self.name = bench, path.stem
        self.source = Source(path, read_source(path), "octave")
        self._search_path: dict[Path, None] = {}  # of all the cases so far

    @cached_property
    def reach(self) -> Reach:
        needs = self.bench.mirror("octave").needs_of(self.source.path)
        return Reach(self.source, needs.files, [*self._search_path, *needs.path])

    @property
    def traits(self) -> Traits:
        return self.reach.traits

    @property
    def free_choices(self) -> set[str]:
        return hooks.FREE_CHOICES.keys() & self.reach.called - {self.name}

    @property
    def solver(self) -> str | None:
        return min(self._solvers - self.free_choices, default=None)

    @property
    def _solvers(self) -> set[str]:
        own = {name for name in hooks.SOLVERS - hooks.FREE_CHOICES.keys() if self.reach.file_of(name)}
        return hooks.SOLVERS & self.reach.called - own - {self.name}

    def run(self, cases: list[Case], nout: int) -> list[Outcome]:
        return [outcome for outcome, _ in self.run_in(self._usual_mirror(), cases, nout)]

    def trace(self, case: Case, nout: int) -> list[Assignment]:
        mirror = self.bench.new_mirror()
        self.copy_in(mirror).write_text(instrument.noting_assignments(self.source.text), encoding="utf-8")
        [(_, reply)] = self.run_in(mirror, [case], nout, [{"turn": TRACED_VALUES_A_LINE}])
        return [Assignment(int(line), name, value) for line, name, value in rows(reply, "notes")]

    def run_like(
        self, cases: list[Case], nout: int, choices: list[Choices]
    ) -> list[tuple[Outcome, list[Any]]]:
        self.bench.progress(f"Running {self.source.path.name} again, with Python's free choices")
        mirror = self._hooked({name: hooks.FREE_CHOICES[name] for name in self.free_choices})
        runs = self.run_in(mirror, cases, nout, list(map(vars, choices)))
        return [(outcome, list(reply["notes"].flat) if reply else []) for outcome, reply in runs]

    def probe(
        self, probe: Probe, turns: range, cases: list[Case], expected: list[Outcome]
    ) -> list[list[Outcome]]:
        found: list[list[Outcome]] = [[] for _ in cases]
        draws = [tuple(values for _, values in each.draws) for each in expected]
        # A script may change its folder in any way, and a function may keep count of its calls.
        is_alone = self.is_script or "persistent" in self.reach.words
        for batch in [[turn] for turn in turns] if is_alone else [list(turns)]:
            if not (mirror := self._mirror_for(probe)):
                break
            self.bench.progress(f"Running {self.source.path.name} again, to see what depends on its {probe}")
            settings = [{"probe": probe, "turn": turn, "draws": each} for turn in batch for each in draws]
            path = [BRIDGE / "clock"] * (probe == "surroundings")
            runs = self.run_in(mirror, cases * len(batch), len(self.outputs), settings, path)
            for place, (outcome, _) in enumerate(runs):
                found[place % len(cases)].append(outcome)
            if getattr(runs[0][0].failure, "kind", "") == "timeout":
                break
        return found

    def _mirror_for(self, probe: Probe) -> Mirror | None:
        if probe == "rounding":
            return self._edited(self.bench.new_mirror(), instrument.jittering)
        if probe in ("surroundings", "draws"):
            return self.bench.new_mirror() if probe == "draws" or self.reach.words & _SURROUNDINGS else None
        names = self.free_choices & {"svd", "eig"} if probe == "signs" else self._solvers
        return (
            self._hooked(dict.fromkeys(names, "signs" if probe == "signs" else "solver")) if names else None
        )

    def _edited(self, mirror: Mirror, edit: Callable[[str], str]) -> Mirror:
        self.copy_in(mirror)
        for file, text in self.reach.texts.items():
            if (copy := mirror.copy_of(file)).exists() and (edited := edit(text)) != text:
                copy.write_text(edited, encoding="utf-8")
        return mirror

    def _hooked(self, chosen: dict[str, str]) -> Mirror:
        mirror = self.bench.new_mirror()
        if "svd" in chosen and not self.reach.file_of("svd"):
            self._edited(mirror, hooks.with_svd_renamed)
        if originals := hooks.octaves_files_among(set(chosen)):
            self.bench.start_octave().request("__octnn_keep_originals__", originals, 0, [BRIDGE], None)
        folder = self._working_folder(mirror)
        for name, hook in chosen.items():
            file = self.reach.file_of(name)
            hooks.install(
                mirror.copy_of(file).parent if file and mirror.copy_of(file).exists() else folder, name, hook
            )
        return mirror

    def _usual_mirror(self) -> Mirror:
        return self.bench.mirror("octave")

    def copy_in(self, mirror: Mirror) -> Path:
        for folder in self._search_path:
            mirror.add(folder / self.source.path.name, self.source.text)
        return mirror.add(self.source.path, self.source.text)

    def _working_folder(self, mirror: Mirror) -> Path:
        copy = self.copy_in(mirror)
        return home_of(copy) if copy.parent.name.startswith("+") else copy.parent

    def _call(self, case: Case, mirror: Mirror) -> tuple[str, Case]:
        return qualified_name(mirror.copy_of(self.source.path)), case

    def run_in(
        self,
        mirror: Mirror,
        cases: list[Case],
        nout: int,
        settings: Sequence[dict[str, Any]] = (),
        path: Sequence[Path] = (),
        name: str = "",
        timeout: float = math.inf,
    ) -> list[Run]:
        """`settings` are what the hooks are told of each case. `name` is called in this code's place."""
        folder = self._working_folder(mirror)
        folders = [folder, *path, *map(mirror.copy_of, self._search_path), *mirror.path_for(self.source.path)]
        folders += [BRIDGE / "handles"] * any(map(transport.has_handles, cases))
        folders += [BRIDGE / "draws"] * self.records_draws
        calls = [
            transport.call_of(self._call(case, mirror)[1], nout, len(cases)) | setting
            for case, setting in zip(cases, settings or [{}] * len(cases), strict=True)
        ]
        name, watch = (
            name or self._call(cases[0], mirror)[0],
            FileWatch(mirror.root, mirror.copy_of(self.source.path).parent),
        )
        keeps_state = not self.reach.words.isdisjoint({"persistent", "format", "output_precision"})

        def send(calls: list[dict[str, Any]], is_first: bool = True) -> list[Run]:
            job = name, tuple(calls), keeps_state and is_first
            try:
                reply = self.bench.start_octave().request(
                    "__octnn_cases__",
                    job,
                    1,
                    list(dict.fromkeys(folders)),
                    min(self.bench.timeout, timeout),
                    self.is_script,
                )
            except OctaveError as error:
                watch.take()
                return [(Outcome(failure=self._failure(error, mirror)), {}) for _ in calls]
            if (files := watch.take()) and len(calls) > 1:  # Only one at a time shows which call wrote what.
                return [
                    run
                    for place, call in enumerate(calls[: reply.outputs[0].size])
                    for run in send([call], not place)
                ]
            return [
                (replace(self._outcome(each, mirror), files=files), each) for each in reply.outputs[0].flat
            ]

        return send(calls)

    def _extend_path(self, folders: Iterable[Path]) -> None:
        if new := [folder for folder in folders if folder not in self._search_path]:
            self._search_path |= dict.fromkeys(new)
            vars(self).pop("reach", None)

    def _outcome(self, reply: dict[str, Any], mirror: Mirror) -> Outcome:
        outcome = transport.outcome_of(reply)
        if isinstance(reply["failure"], dict):
            outcome.failure = self._failure(octave_error(reply["failure"], [mirror.root], self.name), mirror)
        for error in (each.error for each in outcome.exchanges if each.error):
            if error[1] == "Octave:undefined-function" or error[0].startswith("invalid function handle"):
                message = f"a handle needs a function that only its own file can see: {error[0]}"
                outcome.failure = Failure("missing", message, self.source.path)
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
        self.has_varargout = head.outputs[-1:] == ("varargout",)
        if self.has_varargout:
            self.outputs = (*head.outputs[:-1], *(f"varargout{{{k + 1}}}" for k in range(MOST_VARARGOUT)))
        self.entry = find(self.name, self.parameters)

    @cached_property
    def _blocks(self) -> tuple[str, list[list[Point]]]:
        return instrument.marking_blocks(self.source.text)

    @property
    def points(self) -> frozenset[Point]:
        return frozenset(point for block in self._blocks[1] for point in block)

    @property
    def has_branches(self) -> bool:
        return len(self._blocks[1]) > 1

    @property
    def spare_outputs(self) -> int:
        """How many of a `varargout`'s are not asked for in a survey."""
        return MOST_VARARGOUT - (len(self.outputs) == MOST_VARARGOUT)

    def run_marked(self, cases: list[Case], nout: int) -> list[Outcome]:
        if not self.has_branches:
            return [replace(each, covered=self.points) for each in self.run(cases, nout)]
        mirror = self.bench.new_mirror()
        self.copy_in(mirror).write_text(self._blocks[0], encoding="utf-8")
        return list(map(self._with_coverage, self.run_in(mirror, cases, nout)))

    def survey(self, cases: list[Case], seconds: float) -> list[Outcome]:
        settings = [{"seconds": seconds}] * len(cases)
        runs = self.run_in(self._guarded, cases, len(self.outputs), settings, timeout=_MOST_SURVEY_SECONDS)
        return list(map(self._with_coverage, runs))

    @cached_property
    def _guarded(self) -> Mirror:
        def guarded(text: str) -> str:
            first = 2 if text is self.source.text else 2 + len(self._blocks[1])
            return instrument.marking_blocks(text, first, MOST_SURVEYED_TURNS)[0]

        mirror = self._edited(self.bench.new_mirror(), guarded)
        if not (usage := self._working_folder(mirror) / "print_usage.m").exists():
            usage.write_text(_QUICK_USAGE)
        return mirror

    def _with_coverage(self, run: Run) -> Outcome:
        outcome, blocks = run[0], self._blocks[1]
        marks = (int(mark) - 2 for mark in np.ravel(run[1].get("marks", ())))
        outcome.covered = frozenset(
            each for mark in marks if 0 <= mark < len(blocks) for each in blocks[mark]
        )
        return outcome

    def prepared(self, cases: list[Case]) -> list[Case]:
        self._extend_path(folder for case in cases for folder in case.search_path)
        cases = list(map(self._with_own_globals, cases))
        for case in cases:
            if part := transport.unsendable((case.arguments, case.globals)):
                raise InputError(f"its input holds a {part.description}, which Python cannot be given")
        return self._counted(cases) if self.has_varargout else [replace(case, nout=None) for case in cases]

    def _with_own_globals(self, case: Case) -> Case:
        """Only those that it declares; but a handle that it is given may use any."""
        if opaque_parts(case.arguments):
            return case
        return replace(
            case, globals={name: case.globals[name] for name in self.reach.globals if name in case.globals}
        )

    def _counted(self, cases: list[Case]) -> list[Case]:
        """With the most outputs that it gives. Where it gives any number, a case keeps its count."""
        counted, open_places = list(cases), list(range(len(cases)))
        for nout in range(len(self.outputs), -1, -1):
            tried = [replace(cases[place], nout=nout) for place in open_places]
            outcomes = self.run(tried, nout) if tried else []
            for place, case, outcome in zip(list(open_places), tried, outcomes, strict=True):
                if not outcome.failure or outcome.failure.kind != "raised":
                    open_places.remove(place)
                    counted[place] = cases[place] if nout == len(self.outputs) else case
        for place in open_places:
            counted[place] = replace(cases[place], nout=1)
        return counted

    def answer(self, case: Case, handle: int, question: tuple[Any, ...], nout: int) -> Exchange | None:
        handles = opaque_parts((case.arguments, case.globals))
        chosen = next(each for each in handles if each.recipe and each.recipe["number"] == handle)
        asking = replace(case, arguments=(chosen, *question), nout=nout)
        [(outcome, _)] = self.run_in(self._usual_mirror(), [asking], nout, name="feval")
        return outcome.exchanges[0] if outcome.exchanges else None

    def steps(self, case: Case, nout: int) -> int:
        """How many operators and functions one call runs."""
        folder = self.copy_in(self._usual_mirror()).parent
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

    def __init__(
        self, bench: Workbench, path: Path, record: Sequence[Path] = (), thins: bool = False
    ) -> None:
        """With `thins`, it looks at ever fewer of a function's calls, and `total` counts only those."""
        super().__init__(bench, path)
        if signature(self.source.text):
            raise InputError("this is a function, where a script was expected", path)
        self._thins = thins
        self._recorded = [each for each in record if not is_submission(each)]

    def run(self, cases: list[Case], nout: int) -> list[Outcome]:
        return [self._first_run[0] for _ in cases]

    @property
    def calls(self) -> dict[str, Calls]:
        if failure := self.failure:
            raise OctaveError(failure.message, failure.file, failure.line)
        return self.calls_so_far

    @property
    def failure(self) -> Failure | None:
        return self._first_run[0].failure

    @property
    def calls_so_far(self) -> dict[str, Calls]:
        """Even if it stopped with an error."""
        _, reply = self._first_run
        cases: dict[str, list[Case]] = {}
        for name, number, *call, is_chosen, folders in sorted(rows(reply, "notes"), key=lambda row: row[1]):
            added = (self._mirror.original_of(Path(each)) for each in folders.flat)
            path = tuple(each for each in added if each.is_dir() and not each.is_relative_to(BRIDGE))
            arguments, shared = transport.numbered((tuple(call[0].flat), call[1]))
            label = f"call {number:.0f} by {self.source.path.name}"
            case = Case(arguments, label, globals=shared, search_path=path, nout=int(call[2]))
            if is_chosen or number <= _PLAIN_CALLS_WITH_HANDLES or not transport.has_handles(case):
                cases.setdefault(name, []).append(case)
        return {name: Calls(each, int(reply["tally"][name])) for name, each in cases.items()}

    def label_of(self, file: Path) -> str:
        """A recorded function's key in `calls`: its name, with a number if an earlier one has that too."""
        earlier = [each for each in self._recorded if each.stem == file.stem].index(file)
        return f"{file.stem} {earlier}" if earlier else file.stem

    @cached_property
    def _first_run(self) -> Run:
        self.bench.progress(f"Running {self.source.path.name} in Octave")
        self._mirror = mirror = self.bench.new_mirror()
        folder, marks = self.copy_in(mirror).parent, 2
        for file in self._recorded:
            stays = (
                Path(os.path.abspath(file)) in mirror.needs_of(self.source.path).files
            )  # by its private/ or package
            home = mirror.copy_of(file).parent if stays else folder
            hooks.install(home, file.stem, "record", mirror.add(file, ""), self.label_of(file), self._thins)
            text, blocks = instrument.marking_blocks(read_source(file), marks)
            hooks.original_of(home / file.name).write_text(text, encoding="utf-8")
            marks += len(blocks)
        return self.run_in(mirror, [Case()], 1)[0]

    def _usual_mirror(self) -> Mirror:
        return self.bench.new_mirror()

    def _call(self, case: Case, mirror: Mirror) -> tuple[str, Case]:
        quoted = str(mirror.copy_of(self.source.path)).replace("'", "''")
        return "__octnn_run__", replace(case, arguments=(f"builtin ('source', '{quoted}');", {}))

    def _outcome(self, reply: dict[str, Any], mirror: Mirror) -> Outcome:
        outcome = super()._outcome(reply, mirror)
        for left in outcome.outputs:
            own = {
                name: left[name]
                for name in dict.fromkeys([*self.reach.roles, *left])
                if name in left and not self._is_global(name, left[name], outcome)
            }
            outcome.outputs = [own]
        return outcome

    def _is_global(self, name: str, value: Any, outcome: Outcome) -> bool:
        if name not in outcome.globals:
            return False
        return all(opaque_parts(each.expected) for each in mismatches(name, value, outcome.globals[name], {}))


def record_calls(bench: Workbench, script: Path, functions: Sequence[Path]) -> dict[str, Calls]:
    """Run a script unattended, and return the calls that each of the functions got."""
    return OctaveScript(bench, script, functions).calls
