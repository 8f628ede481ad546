"""How `octnn exercise` prints. It does without rich, whose import would take as long as a check."""

import os
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from octnn.exercises import sources
from octnn.exercises.checking import VERDICTS, Report
from octnn.exercises.example import columns
from octnn.exercises.tasks import IN_ORDER, Exercise, Language, exercise
from octnn.exercises.workspace import Workspace

if TYPE_CHECKING:
    from octnn.exercises.grading import Grade

_COLOURS = {
    "pass": "green",
    "done": "green",
    "fail": "red",
    "error": "magenta",
    "started": "yellow",
    "todo": "yellow",
}
_WIDTH = 110


def nearby(text: Path | str) -> str:
    """Text with paths below the working folder made relative."""
    return str(text).replace(f"{Path.cwd()}{os.sep}", "")


def print_list(rows: Sequence[dict[str, str]]) -> None:
    width = max(map(len, IN_ORDER))
    for row in rows:
        click.echo(f"{_badge(row['state'], 7)}  {row['name']:{width}}  {row['title']}")
    click.echo(f"\n{sum(row['state'] == 'done' for row in rows)} of {len(rows)} done.")


def print_report(task: Exercise, report: Report, language: Language) -> None:
    click.echo(f"{_badge(report.verdict)}  {nearby(report.file)}")
    if report.verdict == "todo":
        _print_task(task, language, report.file)
        return
    if report.example:
        click.echo(f"\n{textwrap.indent(_printable(report.example), '  ')}\n")
    _print_remarks([*report.reasons, *report.notes, *[task.lesson] * (report.verdict == "pass")], "  ")
    if report.verdict == "fail":
        click.echo(f"\nFor a hint: octnn exercise hint {task.name}")


def print_next(workspace: Workspace) -> None:
    unsolved = list(workspace.unsolved())
    click.echo(f"\n{len(IN_ORDER) - len(unsolved)} of {len(IN_ORDER)} done.", nl=False)
    if unsolved:
        click.echo(f" Next: {nearby(workspace.file_of(unsolved[0]))} ({exercise(unsolved[0]).title})")
    else:
        click.echo(" That was the last. Well done!")


def print_grade(grade: "Grade") -> None:
    names = [f"{report.exercise}/{report.name}" for report in grade.reports]
    for name, report in zip(names, grade.reports, strict=True):
        where = f"  ({_printable(nearby(report.file))})" if names.count(name) > 1 else ""
        click.echo(f"{_badge(report.verdict, 5)}  {name}{where}")
        _print_remarks([*report.reasons, *report.notes], " " * 8)
    _print_remarks([f"Not graded: {line}" for line in grade.skipped], "")
    click.echo(f"\n{', '.join(f'{grade.tally(verdict)} {verdict}' for verdict in VERDICTS)}.")


def print_class(grades: "Sequence[Grade]") -> None:
    """A row for each folder, with passes out of functions for each exercise; then what failed."""
    exercises = sorted({report.exercise for grade in grades for report in grade.reports})
    rows = [["folder", *exercises, *VERDICTS]]
    for grade in grades:
        totals = [sum(report.exercise == each for report in grade.reports) for each in exercises]
        shares = [
            f"{grade.tally('pass', each)}/{total}" if total else "-"
            for each, total in zip(exercises, totals, strict=True)
        ]
        tallies = map(grade.tally, VERDICTS)
        rows.append([_printable(str(grade.folder)).replace("\n", " "), *shares, *map(str, tallies)])
    click.echo(columns(rows, "  "))
    for grade in grades:
        failed = [
            "\n".join([f"{each.exercise}/{each.name}: {each.reasons[0]}", *each.notes])
            for each in grade.reports
            if each.reasons
        ]
        if grade.skipped:
            failed.append(f"For what was not graded ({len(grade.skipped)} lines), grade this folder alone.")
        if failed or grade.error:
            click.secho(f"\n{_printable(str(grade.folder))}", bold=True)
            _print_remarks(failed or [str(grade.error)], "  ")


def grades_as_json(grades: "Sequence[Grade]") -> dict[str, object]:
    return {
        "results": [
            {"folder": str(grade.folder), **report.as_json()} for grade in grades for report in grade.reports
        ],
        "skipped": [line for grade in grades for line in grade.skipped],
        "errors": [grade.error for grade in grades if grade.error],
    }


def _print_task(task: Exercise, language: Language, file: Path) -> None:
    click.echo(f"\n{textwrap.indent(sources.statement(task, language), '  ')}\n")
    click.echo(f"Write your code in {nearby(file)}. For a hint: octnn exercise hint {task.name}")


def _print_remarks(remarks: Sequence[str], indent: str) -> None:
    for remark in filter(None, remarks):
        for line in _printable(nearby(remark)).split("\n"):
            click.echo(
                textwrap.fill(
                    line,
                    _WIDTH,
                    initial_indent=indent,
                    subsequent_indent=indent,
                    break_long_words=False,
                    break_on_hyphens=False,
                )
            )


def _badge(word: str, width: int = 4) -> str:
    return click.style(word.ljust(width), fg=_COLOURS[word], bold=True)


def _printable(text: str) -> str:
    """A learner's names and messages must not steer a teacher's terminal."""
    return "".join(each if each.isprintable() or each == "\n" else "?" for each in text)
