"""Waiting for the user to save a file."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

_QUIET_MILLISECONDS = 15  # An editor's save is a burst of events.


def saves(
    folders: Iterable[Path], matters: Callable[[Path], bool], recursive: bool = False
) -> Iterator[set[Path]]:
    """An empty set as soon as the watch has begun, and then the files of each save."""
    from watchfiles import watch

    changes = watch(
        *folders,
        watch_filter=lambda change, path: matters(Path(path)),
        step=_QUIET_MILLISECONDS,
        rust_timeout=50,
        yield_on_timeout=True,
        recursive=recursive,
    )
    for turn, changed in enumerate(changes):
        if changed or turn == 0:
            yield {Path(path) for _, path in changed}
