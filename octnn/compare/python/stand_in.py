"""What Python is given in place of an Octave function handle."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from octnn.bridge.opaque import Opaque


@dataclass(frozen=True)
class StandIn:
    handle: Opaque
    answerers: ClassVar[
        list[Callable[[Opaque, tuple[Any, ...], int | None], Any]]
    ] = []  # the last one answers

    def __call__(self, *question: Any, nargout: int | None = None) -> Any:
        return self.answerers[-1](self.handle, question, nargout)

    @property
    def __name__(self) -> str:
        return (self.handle.recipe or {}).get("text", self.handle.description)
