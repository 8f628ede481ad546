"""The error that points into a source file."""

from os import PathLike

from octnn.errors import InputError

SHOWN_WIDTH = 160


class SourceError(InputError):
    """Code that cannot be read or translated. The text shows the line, with a mark under the column."""

    def __init__(
        self,
        cause: str,
        file: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
        source_line: str = "",
    ) -> None:
        super().__init__(cause, file, line, column)
        self.source_line = source_line

    def __str__(self) -> str:
        if not self.source_line.strip():
            return super().__str__()
        offset = (self.column or 1) - 1
        start = max(0, offset - SHOWN_WIDTH + 20)
        visible = self.source_line[start : start + SHOWN_WIDTH]
        shown = "".join(each if each.isprintable() else " " for each in visible)
        return f"{super().__str__()}\n    {shown.rstrip()}\n    {' ' * (offset - start)}^"
