"""Holding each port against its original, through `compare`'s engine."""

import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from octnn.bridge.locate import find_octave
from octnn.compare.engine import compare
from octnn.compare.inputs import cases_from_file, default_cases, why_unusable
from octnn.compare.model import Case, Result
from octnn.compare.octave_side import OctaveFunction, OctaveScript
from octnn.compare.python.calling import Calling
from octnn.compare.python_side import PythonFunction, PythonScript
from octnn.compare.replay import compare_in_context
from octnn.compare.workbench import FUNCTION_SECONDS, SCRIPT_SECONDS, Workbench
from octnn.errors import InputError, OctnnError
from octnn.port import verdicts
from octnn.port.names import function_name
from octnn.port.report import Ported, Report
from octnn.port.sources import Sources


class Proof:
    def __init__(
        self, sources: Sources, report: Report, timeout: float | None, progress: Callable[[str], None]
    ) -> None:
        self.sources, self.report, self.timeout = sources, report, timeout
        self.bench = Workbench(progress=progress)
        self.cases: defaultdict[str, list[Case]] = defaultdict(list)
        self.scripts: dict[str, OctaveScript] = {}  # by absolute path; each has run once
        self.no_octave = ""
        try:
            find_octave()
        except OctnnError as error:
            self.no_octave = str(error)

    def __enter__(self) -> Self:
        self.bench.__enter__()
        return self

    def __exit__(self, *details: object) -> None:
        self.bench.__exit__(*details)

    def gather(
        self, ported: list[str], args: Path | None, scripts: list[Path]
    ) -> dict[str, list[tuple[Any, ...]]]:
        """Collect the arguments that the user gave, or that the scripts pass. They are hints too."""
        functions = [name for name in ported if not self.sources.tree(name).is_script]
        if args:
            self._read_arguments([name for name in functions if name in self.sources.wanted], args)
        for path in scripts:
            self._record(functions, path if path.exists() else self._beside_sources(path))
        return {name: [case.arguments for case in cases] for name, cases in self.cases.items()}

    def _beside_sources(self, script: Path) -> Path:
        if not (self.sources.folder / script).exists():
            raise InputError("no such script, here or in the folder that is ported", script)
        return self.sources.folder / script

    def _read_arguments(self, functions: list[str], args: Path) -> None:
        misfits = []
        for name in functions:
            function = OctaveFunction(self.bench, self.sources.paths[name])
            try:
                self.cases[name] = cases_from_file(function, args) if function.parameters else []
            except InputError as misfit:
                misfits.append(misfit)
        if misfits and not any(self.cases.values()):
            raise misfits[0]

    def _record(self, functions: list[str], path: Path) -> None:
        self.bench.timeout = self.timeout or SCRIPT_SECONDS
        script = OctaveScript(self.bench, path, [self.sources.paths[name] for name in functions])
        self.scripts[os.path.realpath(path)] = script
        try:
            for name, calls in script.calls.items():
                self.cases[name] += calls.cases
        except OctnnError as error:
            self.report.errors.append(f"{path.name} could not be run in Octave: {error}")

    def judge(self, results: list[Ported], named: Path | None) -> None:
        """A script is run only if the user named it: it may take long, and do anything."""
        for result in results:
            if result.verdict == "refused":
                continue
            if self.no_octave:
                result.reason = self.no_octave
                continue
            try:
                outcome = self._script(result, named) if result.is_script else self._function(result)
            except OctnnError as error:
                outcome = str(error)
            if isinstance(outcome, str):
                result.reason = outcome
            else:
                verdicts.enter(result, outcome, self.sources)

    def _script(self, result: Ported, named: Path | None) -> Result | str:
        assert result.output
        reference = self.scripts.get(os.path.realpath(result.source))
        if reference is None and result.source != named:
            return f"a script is run only when named: --from {result.source.name}"
        self.bench.timeout = self.timeout or SCRIPT_SECONDS
        self.bench.progress(f"Comparing {result.output.name} with {result.source.name}")
        reference = reference or OctaveScript(self.bench, result.source)
        return compare(reference, PythonScript(self.bench, result.output), [Case()], diagnose=False)

    def _function(self, result: Ported) -> Result | str:
        assert result.output
        self.bench.timeout = self.timeout or (SCRIPT_SECONDS if self.scripts else FUNCTION_SECONDS)
        reference = OctaveFunction(self.bench, result.source)
        if not reference.outputs:
            return "it returns nothing to compare"
        cases = self.cases[result.name] or default_cases(reference)
        if not cases:
            return (
                "no script that ran calls it" if self.scripts else "no inputs for it: give --args or --from"
            )
        self.bench.progress(f"Comparing {result.output.name} with {result.source.name}")
        candidate = PythonFunction(self.bench, result.output, function_name(result.name))
        candidate.calling = Calling(only_columns_flat=True)
        if why_unusable(reference, cases):
            return compare_in_context(reference, candidate, cases)
        return compare(reference, candidate, cases, diagnose=False)
