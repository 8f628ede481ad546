"""Variables that have no Python form. They stand in the way only of those who ask for them."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Unreadable:
    """In place of such a variable. `cause` follows its name, as in "f holds a function handle"."""

    cause: str


HANDLE = "holds a function handle, which has no Python form"


class Obstacles:
    """A reader notes here what it stepped over, however deep in the variable that it is reading."""

    def __init__(self) -> None:
        self._causes: list[str] = []

    def note(self, cause: str) -> None:
        self._causes.append(cause)

    def checked(self, variable: Any) -> Any:
        """The variable just read, if it is whole."""
        causes, self._causes = self._causes, []
        return Unreadable(causes[0]) if causes else variable
