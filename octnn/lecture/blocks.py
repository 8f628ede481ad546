"""Work on blocks of rows that fit the cache, with a thread for each core.

BLAS's own threads gain little on a network's thin matrices and leave the element-wise steps on one core,
so BLAS is held to one thread while ours run.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

# Like `map`: the results come in order, so their sum does not depend on the number of threads.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

BLOCK_NUMBERS = 600_000
FEWEST_ROWS = 128


def row_blocks(rows: int, layers: Sequence[int]) -> list[slice]:
    # A unit has several arrays (z, a, delta), where a feature has one.
    numbers_in_a_row = layers[0] + 4 * sum(layers[1:])
    count = max(1, min(round(rows * numbers_in_a_row / BLOCK_NUMBERS), rows // FEWEST_ROWS))
    if count > 1:
        count += count % 2
    return [slice(*ends) for ends in pairwise(rows * index // count for index in range(count + 1))]


class _SingleThreadedBlas:
    """The limit holds for the whole process: of callers that overlap, the last to leave lifts it."""

    def __init__(self, libraries: ThreadpoolController) -> None:
        self._libraries = libraries
        self._lock = threading.Lock()
        self._limit = ExitStack()
        self._callers = 0
        self._threads_allowed = 1

    def __enter__(self) -> int:
        with self._lock:
            if self._callers == 0:
                allowed = (library.num_threads for library in self._libraries.lib_controllers)
                self._threads_allowed = min(allowed, default=1)
                self._limit.enter_context(self._libraries.limit(limits=1))
            self._callers += 1
            return self._threads_allowed

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if self._callers == 0:
                self._limit.close()


_FIRST_USE = threading.Lock()


@cache
def _blas(scipys_own: bool) -> _SingleThreadedBlas:
    libraries = ThreadpoolController().select(user_api="blas")
    paths = [library.filepath for library in libraries.lib_controllers]
    chosen = [
        path for path in paths if bool({"scipy", "scipy.libs"} & {*Path(path).parts[-3:-1]}) == scipys_own
    ]
    return _SingleThreadedBlas(libraries.select(filepath=chosen))


def single_threaded_blas(scipys_own: bool = False) -> _SingleThreadedBlas:
    """Limits NumPy's BLAS, or the second copy that SciPy's wheels bring, whose threads fight NumPy's."""
    with _FIRST_USE:
        return _blas(scipys_own)


@contextmanager
def workers(blocks: int) -> Iterator[Mapper]:
    """A `map` on as many threads as the caller allows BLAS."""
    with single_threaded_blas() as threads:
        if min(threads, blocks) == 1:
            yield map
        else:
            with ThreadPoolExecutor(min(threads, blocks)) as pool:
                yield pool.map
