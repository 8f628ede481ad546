"""What the commands share for printing: results go to stdout, progress to stderr."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")


def print_json(report: dict[str, object]) -> None:
    click.echo(json.dumps(report, indent=2, allow_nan=False))


def console(stderr: bool = False) -> "Console":
    """A console that takes users' text as text, never as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def activity(first_step: str) -> Iterator[Callable[[str], None]]:
    """Show the current step and the time taken on a terminal. Yields the function that names the next step."""
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    stderr = console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*columns, console=stderr, transient=True, disable=not stderr.is_terminal) as progress:
        task = progress.add_task(first_step)
        yield lambda step: progress.update(task, description=step)
