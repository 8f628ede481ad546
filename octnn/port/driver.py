"""From a file or a tree to proven ports: gather evidence, translate, write, prove, report."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from octnn.errors import InputError
from octnn.port import gaps, heartbeat
from octnn.port.advice import advise
from octnn.port.cache import Cache
from octnn.port.evidence import Probes, gather
from octnn.port.options import Options
from octnn.port.output import Output, Translations, called_by, ports_among
from octnn.port.report import Report
from octnn.port.selection import Selection
from octnn.port.writer import Writer
from octnn.port.writing import Destination
from octnn.translate import translate

PROBING_SECONDS = 60


def run(options: Options, cache: Cache, progress: Callable[[str], None]) -> Report:
    if options.standalone and options.through_octave:
        raise InputError("--through-octave needs octnn to call Octave, so it cannot go with --standalone")
    if options.jit and options.standalone:
        raise InputError(
            "--jit needs octnn to prepare functions for Numba, so it cannot go with --standalone"
        )
    if options.jit and not find_spec("numba"):
        raise InputError("--jit needs Numba, which is not installed: pip install numba")
    if options.tests and not options.verify:
        raise InputError("--tests saves what the proof finds, so it cannot go with --no-verify")
    selection = Selection(options.source, options.path, options.scripts)
    destination, output = Destination(options.out, options.force), Output(selection.project)
    report = Report(selection.shown(selection.project.root), options.out, skipped=selection.left_out())
    to_run = selection.scripts_to_run(options.run_scripts or (options.verify and not selection.is_tree))
    with ExitStack() as cleanups:
        proof, probes = None, None
        if options.verify or options.args or options.expressions or to_run:
            from octnn.port.proof import Proof

            progress = cleanups.enter_context(heartbeat.repeating(progress))
            proof = cleanups.enter_context(Proof(selection, output, report, options, progress))
            if options.args or options.expressions:
                proof.take_arguments(options.args, options.expressions)
            if _may_probe_at_once(selection, options, to_run):
                project, seconds = selection.project, options.timeout or PROBING_SECONDS
                probes = cleanups.enter_context(
                    Probes(project, to_run, Output(project).lay_out, seconds, options.through_octave)
                )
            proof.record(to_run)
        progress("Translating")
        ran, calls = (list(proof.scripts), proof.calls) if proof else ([], {})
        translations = _translate(selection, output, options, ran, calls, probes)
        writer = Writer(selection, output, destination, report, options.standalone)
        results = writer.write(translations, options.notebook)
        if proof and options.verify:
            saved = proof.judge(results, ports_among(translations))
            if proof.refused and not options.general:
                progress("Translating again, for the inputs that a port refused")
                before = translations
                translations = _translate(selection, output, options, ran, {**proof.refused, **calls}, None)
                written = writer.write(translations, options.notebook)
                changed = {file: written[file] for file in _changed(before, translations)}
                results |= changed
                stale = {selection.project.place_of(file).with_suffix("").parts for file in changed}
                saved = {
                    key: each for key, each in saved.items() if key.with_suffix("").parts[1:] not in stale
                }
                saved |= proof.judge(changed, ports_among(translations))
            if options.tests:
                writer.write_tests(saved)
    report.results, report.blockers = list(results.values()), gaps.mark_partial(results, translations)
    report.advice = advise(report, options)
    # An edited file may import anything, and a step that ran out of time may finish when the machine is idle.
    if not (report.errors or (proof and proof.was_late)) and destination.is_as_written():
        project = selection.project
        read = [
            *project.reached([*selection.files, *to_run]),
            *output.originals(),
            *filter(None, [options.args]),
        ]
        cache.store(report, read, [options.out / each for each in destination.written], project.tree.listed)
    return report


def _may_probe_at_once(selection: Selection, options: Options, scripts: list[Path]) -> bool:
    """One script leaves a core idle. Its probing port runs there, unless the two might meet in a file."""
    if len(scripts) != 1 or options.general or options.jobs == 1:
        return False
    return selection.is_script(scripts[0]) and not selection.contacts.of(scripts[0])


def _changed(before: Translations, after: Translations) -> list[Path]:
    """The files whose port, or one that it calls, has another text."""
    old, new = ({file: port.text for file, port in ports_among(each).items()} for each in (before, after))
    return [file for file in after if any(old.get(each) != new.get(each) for each in called_by(file, after))]


def _translate(
    selection: Selection,
    output: Output,
    options: Options,
    scripts: list[Path],
    calls: Mapping[Path, list[tuple[Any, ...]]],
    probes: Probes | None,
) -> Translations:
    """`scripts` have run to their end in Octave, and `output.lay_out` puts ports in a scratch folder."""
    project, files = selection.project, selection.files
    evidence = None
    if (scripts or calls) and not options.general:
        seconds = options.timeout or PROBING_SECONDS
        evidence = gather(
            project, scripts, calls, Output(project).lay_out, seconds, options.through_octave, probes
        )
    return translate(
        project,
        files,
        evidence,
        general=options.general,
        through_octave=options.through_octave,
        jit=options.jit,
    )
