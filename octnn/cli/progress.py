"""A progress bar on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from octnn.cli.output import console


@contextmanager
def progress_bar(
    otherwise: Callable[[str, float], None] = lambda step, share: None,
) -> Iterator[Callable[[str, float], None]]:
    """Yields the function that takes the current step and the share done. Off a terminal: `otherwise`."""
    if not sys.stderr.isatty():
        yield otherwise
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=1)
        yield lambda step, share: progress.update(task, description=step, completed=share)
