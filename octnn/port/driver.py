"""From a file or a folder to written ports: translate, check, format, write, prove."""

import gc
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

from octnn.errors import InputError
from octnn.port import data_files, heartbeat, seeds
from octnn.port.modules import module_name
from octnn.port.report import Ported, Report
from octnn.port.sources import Sources
from octnn.port.translate import Translation, translate
from octnn.port.writing import Destination, formatted
from octnn.syntax import SourceError

Place = str | PathLike[str]
Translations = dict[str, Translation | SourceError]
RECURSION_LIMIT = 20_000  # enough for the longest chain that the parser lets through


def port(
    source: Place,
    out: Place,
    *,
    args: Place | None = None,
    scripts: Sequence[Place] = (),
    verify: bool = True,
    notebook: bool = False,
    force: bool = False,
    timeout: float | None = None,
    progress: Callable[[str], None] = lambda step: None,
) -> Report:
    """Port a `.m` file, with the files that it calls, or a folder, to the folder `out`.

    `args` is a file with a variable for each parameter. `scripts` are run in Octave, to record the calls that
    the functions get and to prove their own ports. `force` overwrites files that were edited. `progress` is
    told each step, and is told again from another thread while a step lasts long.
    """
    sources = Sources(Path(source))
    destination = Destination(Path(out), force)
    report = Report(skipped=sources.skipped)
    translations = _translated(sources)
    with ExitStack() as cleanups:
        proof = None
        if verify or args or scripts:
            from octnn.port.proof import Proof

            progress = cleanups.enter_context(heartbeat.repeating(progress))
            proof = cleanups.enter_context(Proof(sources, report, timeout, progress))
            for refusal in translations.values():
                if scripts and isinstance(refusal, SourceError):
                    progress(f"Refused {refusal.file}:{refusal.line}: {refusal.cause}")
            ported = [name for name, each in translations.items() if isinstance(each, Translation)]
            if examples := proof.gather(ported, Path(args) if args else None, list(map(Path, scripts))):
                translations = _translated(sources, examples)
        with destination:
            _write(sources, translations, destination, report, notebook)
        if proof and verify:
            proof.judge(report.results, named=None if Path(source).is_dir() else Path(source))
    return report


def _translated(
    sources: Sources, examples: Mapping[str, list[tuple[Any, ...]]] | None = None
) -> Translations:
    with ExitStack() as restore:
        restore.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        if gc.isenabled():  # its passes over the trees make the time grow faster than the code
            restore.callback(gc.enable)
            gc.disable()
        found = translate(sources, sources.folder, sources.wanted, examples)
    scripts = [name for name, each in found.items() if isinstance(each, Translation) and each.is_script]
    refusals = {name: _missing_data(name, found, sources) for name in scripts}
    return {name: refusals.get(name) or found[name] for name in sorted(found)}


def _reached(name: str, found: Translations) -> list[str]:
    """It, and the files that it calls, directly or not."""
    reached = [name]
    for each in reached:
        reached += sorted(getattr(found[each], "calls", set()) - set(reached))
    return reached


def _missing_data(script: str, found: Translations, sources: Sources) -> SourceError | None:
    for name in _reached(script, found):
        if isinstance(translation := found[name], Translation):
            for error, is_guarded in data_files.missing(translation, sources.tree(name), sources.folder):
                if not is_guarded:
                    return error
    return None


def _write(
    sources: Sources, translations: Translations, destination: Destination, report: Report, notebook: bool
) -> None:
    ports = {name: each for name, each in translations.items() if isinstance(each, Translation)}
    cells = {name: each.sections for name, each in ports.items() if notebook and each.is_script}
    draws_apart = seeds.other_numbers(sources, ports)
    texts = iter(formatted([text for name in ports for text in (ports[name].text, *cells.get(name, ()))]))
    for name, translation in translations.items():
        result = Ported(name, sources.paths[name], reason="not compared with Octave")
        report.results.append(result)
        file = f"{module_name(name, sources)}.py"
        if isinstance(translation, SourceError):
            result.refuse(translation)
            if (destination.folder / file).exists():
                result.notes.append(f"{destination.folder / file} is not a port of this version")
            continue
        result.is_script = translation.is_script
        contents = {file: next(texts)}
        if file != f"{name}.py":
            result.notes.append(f"it is written as {file}, since Python has a use for the name {name}")
        if note := draws_apart.get(name):
            result.notes.append(note)
            result.draws_other_numbers = True
        if name in cells:
            from octnn.port.notebook import notebook_text

            draws = any(
                "octnn.runtime import plotting" in ports[each].text for each in _reached(name, translations)
            )
            contents[f"{name}.ipynb"] = notebook_text([next(texts) for _ in cells[name]], draws)
        for each, text in contents.items():
            if not destination.write(each, text.encode()):
                cause = "this file was edited, or is not a port, so it is kept; --force overwrites it"
                result.refuse(InputError(cause, destination.folder / each))
            elif each == file:
                result.output = destination.folder / file
        _copy_data(result, translation, sources, destination, report)
    _note_kept_callees(report, translations)


def _note_kept_callees(report: Report, translations: Translations) -> None:
    kept = {each.name for each in report.results if each.output is None}
    for result in report.results if kept else ():
        for name in _reached(result.name, translations)[1:]:
            if name in kept:
                result.notes.append(f"it calls '{name}' in the file that was kept, which is not this port")


def _copy_data(
    result: Ported, translation: Translation, sources: Sources, destination: Destination, report: Report
) -> None:
    tree = sources.tree(result.name)
    for error, _ in data_files.missing(translation, tree, sources.folder):
        result.notes.append(f"line {error.line}: {error.cause}")
    for name in sorted(data_files.needed(translation, tree, sources.folder) - set(report.copied)):
        original, copy = sources.folder / name, destination.folder / name
        if copy.resolve() == original.resolve():
            continue
        if not data_files.is_inside(name):
            result.notes.append(
                f"'{name}' lies outside the folder, and is not copied: the port needs it at {copy}"
            )
        elif destination.write(name, original.read_bytes()):
            report.copied.append(name)
        else:
            result.notes.append(f"{copy} differs from {original}, and is kept; --force overwrites it")
