"""`octnn port`."""

import sys
import textwrap
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from octnn.cli.output import activity, json_option, print_json

if TYPE_CHECKING:
    from octnn.port import Report

_COLOURS = {"verified": "green", "unverified": "yellow", "different": "red", "refused": "red"}
_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("source", type=_PATH, metavar="FILE_OR_FOLDER")
@click.option("-o", "--out", type=_PATH, required=True, metavar="FOLDER", help="Where the ports go.")
@click.option("--args", type=_PATH, metavar="FILE.mat", help="A variable for each parameter, under its name.")
@click.option(
    "--from",
    "scripts",
    type=_PATH,
    multiple=True,
    metavar="SCRIPT.m",
    help="Run this script on both sides, and prove each function on the calls that it gets. May be repeated.",
)
@click.option("--verify/--no-verify", default=True, help="Hold each port against Octave (the default).")
@click.option("--notebook", is_flag=True, help="Also write each script as a Jupyter notebook.")
@click.option("--force", is_flag=True, help="Overwrite files that were edited.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="The longest run of one side: by default 60 for a function and 600 for a script.",
)
@json_option
def command(
    source: Path,
    out: Path,
    args: Path | None,
    scripts: tuple[Path, ...],
    verify: bool,
    notebook: bool,
    force: bool,
    timeout: float | None,
    as_json: bool,
) -> None:
    """Translate Octave to NumPy, and prove the port.

    Writes FOLDER/NAME.py for each NAME.m, and copies the data files that they read.
    Exit code: 0 all were ported, 1 a port differs from Octave, 2 something was refused.
    """
    from octnn.port import port

    def log(step: str) -> None:
        if scripts:  # only a script's run is long
            click.echo(step, err=True)

    with (
        activity("Translating")
        if (verify or scripts) and sys.stderr.isatty()
        else nullcontext(log) as progress
    ):
        report = port(
            source,
            out,
            args=args,
            scripts=scripts,
            verify=verify,
            notebook=notebook,
            force=force,
            timeout=timeout,
            progress=progress,
        )
    if as_json:
        print_json(report.as_json())
    else:
        _show(report, out)
    for error in report.errors:
        click.echo(f"Error: {error}", err=True)
    sys.exit(report.exit_code)


def _show(report: "Report", out: Path) -> None:
    width = max(len(result.name) for result in report.results)
    for result in report.results:
        verdict = click.style(f"{result.verdict:10}", fg=_COLOURS[result.verdict])
        reason, *details = result.reason.splitlines() or [""]
        click.echo(f"{verdict}  {result.name:{width}}  {reason}")
        for line in [*details, *result.notes]:
            click.echo(textwrap.indent(line, " " * 12))
    for name, reason in report.skipped.items():
        click.echo(f"{'skipped':10}  {name:{width}}  {reason}")
    if report.copied:
        click.echo(f"{'copied':10}  {', '.join(report.copied)}")
    counts: Counter[str] = Counter(result.verdict for result in report.results)
    written = sum(result.output is not None for result in report.results)
    summary = ", ".join(f"{counts[verdict]} {verdict}" for verdict in _COLOURS if counts[verdict])
    click.echo(f"\n{written} of {len(report.results)} ported to {out}: {summary}")
