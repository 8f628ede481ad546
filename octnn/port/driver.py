"""From a file or a tree to proven ports: gather evidence, translate, write, prove, report."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

from octnn.errors import InputError
from octnn.port import gaps, heartbeat
from octnn.port.advice import advise
from octnn.port.output import Output, Translations, ports_among
from octnn.port.report import Report
from octnn.port.selection import Selection
from octnn.port.translate import translate_project
from octnn.port.writer import Writer
from octnn.port.writing import Destination

Place = str | PathLike[str]


def port(
    source: Place,
    out: Place,
    *,
    args: Place | None = None,
    expressions: Sequence[str] = (),
    scripts: Sequence[Place] = (),
    run_scripts: bool = False,
    path: Sequence[Place] = (),
    verify: bool = True,
    general: bool = False,
    through_octave: bool = False,
    standalone: bool = False,
    notebook: bool = False,
    force: bool = False,
    timeout: float | None = None,
    jobs: int | None = None,
    progress: Callable[[str], None] = lambda step: None,
) -> Report:
    """Port a `.m` file, with the files that it calls, or a whole tree, to the folder `out`.

    The keywords are the options of `octnn port`: `expressions` is `--arg`, and `scripts` is `--from`.
    `progress` is told each step, and is told again while a step lasts long, from other threads too.
    """
    if standalone and through_octave:
        raise InputError("--through-octave needs octnn to call Octave, so it cannot go with --standalone")
    selection = Selection(Path(source), list(map(Path, path)), list(map(Path, scripts)))
    destination, output = Destination(Path(out), force), Output(selection.project)
    report = Report(selection.shown(selection.project.root), Path(out), skipped=selection.left_out())
    to_run = selection.scripts_to_run(run_scripts or (verify and not selection.is_tree))
    with ExitStack() as cleanups:
        proof = None
        if verify or args or expressions or to_run:
            from octnn.port.proof import Proof

            progress = cleanups.enter_context(heartbeat.repeating(progress))
            proof = cleanups.enter_context(Proof(selection, output, report, timeout, jobs, progress))
            if args or expressions:
                proof.take_arguments(Path(args) if args else None, expressions)
            proof.record(to_run)
        progress("Translating")
        ran, calls = (list(proof.scripts), proof.calls) if proof else ([], {})
        translations = _translate(selection, output, ran, calls, timeout, general, through_octave)
        results = Writer(selection, output, destination, report, standalone).write(translations, notebook)
        if proof and verify:
            proof.judge(results, ports_among(translations))
    report.results, report.blockers = list(results.values()), gaps.mark_partial(results, translations)
    report.advice = advise(report, could_run_scripts=not run_scripts and selection.is_tree)
    return report


def _translate(
    selection: Selection,
    output: Output,
    scripts: list[Path],
    calls: Mapping[Path, list[tuple[Any, ...]]],
    timeout: float | None,
    general: bool,
    through_octave: bool,
) -> Translations:
    """`scripts` have run to their end in Octave, and `output.lay_out` puts ports in a scratch folder."""
    project, files = selection.project, selection.files
    return translate_project(project, files, calls, general=general, through_octave=through_octave)
