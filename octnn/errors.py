"""The errors that octnn raises on purpose. The command line shows them without a traceback."""

from os import PathLike


class OctnnError(Exception):
    """Something could not be done. The text reads `file:line:column: cause`, as far as those are known."""

    def __init__(
        self,
        cause: str,
        file: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line, self.column = cause, file, line, column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.cause}" if place else self.cause


class InputError(OctnnError, ValueError):
    """A file or an argument that octnn cannot use."""
