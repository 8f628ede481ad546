"""What the commands share for printing: results go to stdout, progress to stderr."""

import json
import sys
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

    class Plain(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which means "they differ".

    return Plain(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress_bar(
    otherwise: Callable[[str, float], None] = lambda step, share: None, total: float | None = 1
) -> Iterator[Callable[[str, float], None]]:
    """Yields the function that takes the current step and the share done. Off a terminal: `otherwise`."""
    if not sys.stderr.isatty():
        yield otherwise
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=total)
        yield lambda step, share: progress.update(task, description=step, completed=share)


@contextmanager
def activity(first_step: str) -> Iterator[Callable[[str], None]]:
    """A bar for work of unknown length. Yields the function that names the next step."""
    with progress_bar(total=None) as show:
        show(first_step, 0)
        yield lambda step: show(step, 0)
