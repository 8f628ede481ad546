"""`octnn run`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from octnn.cli import SUMMARIES
from octnn.cli.output import activity, console
from octnn.compare.convention_names import CONVENTIONS
from octnn.errors import OctnnError

if TYPE_CHECKING:
    from octnn.mixed.run import Summary, Usage
    from octnn.mixed.stand_in import Differs

_HELP = f"""{SUMMARIES["run"]}

SCRIPT runs unchanged, in its own folder. Each Python function takes the place of the .m function of its name.
At the end, a table on stderr gives each function's language, calls and time.
"""


@click.command("run", help=_HELP)
@click.argument("script", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("more", nargs=-1, metavar="")
@click.option(
    "--use", "targets", metavar="FILE[:NAME] ...", multiple=True, help="A .py file, a notebook or a folder."
)
@click.option("--check", is_flag=True, help="Run both versions on every call, and stop where they differ.")
@click.option(
    "--allow",
    type=click.Choice(list(CONVENTIONS)),
    metavar="CONVENTION",
    multiple=True,
    help="Accept this convention, as `octnn compare` does.",
)
def command(
    script: Path, more: tuple[str, ...], targets: tuple[str, ...], check: bool, allow: tuple[str, ...]
) -> None:
    if not targets and (more or check):
        raise click.UsageError("Name the Python with --use FILE.")
    from octnn.bridge.session import Octave

    with Octave() as octave:  # It starts while the engine is imported.
        from octnn.mixed.run import run
        from octnn.mixed.stand_in import Differs
        from octnn.mixed.twins import Script

        try:
            summary = run(octave, Script(script), [*targets, *more], allow, check, _warn, activity)
        except Differs as differs:
            _show_difference(differs)
            sys.exit(2 if differs.result and differs.result.verdict == "error" else 1)
    _conclude(script, summary, check)


def _conclude(script: Path, summary: "Summary", check: bool) -> None:
    sys.stdout.flush()
    _show_table(summary.usages)
    in_python = [usage for usage in summary.usages if usage.python]
    if unused := ", ".join(usage.name for usage in in_python if not usage.calls):
        _warn(f"{script.name} never called Python's {unused}.")
    if summary.exit_status:
        raise OctnnError(f"it ended with exit({summary.exit_status})", script)
    if check and not (checked := sum(usage.calls for usage in in_python)):
        raise OctnnError("no call was checked", script)
    if check:
        verdict = "its one call" if checked == 1 else f"all {checked} calls"
        console(stderr=True).print(f"Python agreed with Octave in {verdict}.", style="bold green")


def _warn(words: str) -> None:
    click.echo(f"Warning: {words}", err=True)


def _show_difference(differs: "Differs") -> None:
    from octnn.compare.report.terminal import renderable

    screen = console()
    screen.print(f"\n{differs.headline}", style="bold red", soft_wrap=True)
    if differs.result:
        screen.print(renderable(differs.result))


def _show_table(usages: list["Usage"]) -> None:
    from rich import box
    from rich.table import Table

    table = Table("function", "language", box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in "calls", "seconds":
        table.add_column(heading, justify="right")
    for usage in usages:
        language = f"Python ({usage.python.name})" if usage.python else "Octave"
        style = "green" if usage.python else ""
        table.add_row(usage.name, language, f"{usage.calls:,}", f"{usage.seconds:.3f}", style=style)
    console(stderr=True).print(table)
