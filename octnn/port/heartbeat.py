"""Signs of life from a step that takes long."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS = 10.0


@contextmanager
def repeating(progress: Callable[[str], None]) -> Iterator[Callable[[str], None]]:
    """Yields a `progress` whose latest step is told again, with its age, for as long as it lasts."""
    latest = "", time.monotonic()
    is_over = threading.Event()

    def tell(step: str) -> None:
        nonlocal latest
        latest = step, time.monotonic()
        progress(step)

    def repeat() -> None:
        while not is_over.wait(SECONDS):
            step, start = latest
            if step and (age := time.monotonic() - start) >= SECONDS / 2:
                progress(f"{step} ({age:.0f} s so far)")

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield tell
    finally:
        is_over.set()
        thread.join()
