"""What the comparisons of one run share: scratch space, one Octave, and the time limit."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from octnn.bridge.session import Octave
    from octnn.compare.mirror import Mirror, Needs

FUNCTION_SECONDS = 60.0
SCRIPT_SECONDS = 600.0


class Workbench:
    """`timeout` is the most seconds for one side's run of all its cases. `progress` is told each step.

    `needs` gives what a file of a larger tree needs from other folders.
    """

    def __init__(
        self,
        timeout: float = FUNCTION_SECONDS,
        progress: Callable[[str], None] | None = None,
        needs: "Callable[[Path], Needs] | None" = None,
    ) -> None:
        self.timeout, self.needs = timeout, needs
        self.progress = progress or (lambda step: None)
        self.cleanups = ExitStack()
        self._mirrors: dict[str, Mirror] = {}
        self._needs: Callable[[Path], Needs] | None = None
        self._octave: Octave | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        if self._octave:
            self._octave.close()
        self.forget()

    def start_octave(self) -> "Octave":
        """The one Octave. It starts in the background, so an early call costs nothing."""
        from octnn.bridge.session import Octave

        self._octave = self._octave or Octave()
        return self._octave

    def mirror(self, language: str) -> "Mirror":
        """One for each language, so that a file which one side writes is never read by the other."""
        if language not in self._mirrors:
            self._mirrors[language] = self.new_mirror()
        return self._mirrors[language]

    def new_mirror(self) -> "Mirror":
        from octnn.compare.mirror import Mirror, needs_of_added_folders

        self._needs = self._needs or self.needs or cache(needs_of_added_folders)
        scratch = tempfile.TemporaryDirectory(prefix="octnn-", ignore_cleanup_errors=True)
        return Mirror(Path(self.cleanups.enter_context(scratch)).resolve(), self._needs)

    def forget(self) -> None:
        """Drop the copies and the Python processes, as the files may have changed. Octave stays warm."""
        self._mirrors.clear()
        self._needs = None
        self.cleanups.close()
