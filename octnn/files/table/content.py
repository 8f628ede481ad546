"""A table that has been read, and the checks on taking numbers from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np

from octnn.errors import InputError
from octnn.files.table import cells


@dataclass(frozen=True)
class Table:
    """`values` has NaN where a cell is no number; `words` has the columns that hold such a cell."""

    path: str | PathLike[str]
    header: list[str] | None
    values: np.ndarray
    words: dict[int, list[str]]
    lines: list[int]
    point: str = "."
    read_texts: Callable[[int], list[str]] | None = None  # None for a matrix, which has no text

    @property
    def width(self) -> int:
        return self.values.shape[1]

    def describe(self, column: int) -> str:
        name = self.header[column] if self.header else ""
        return f"column {column + 1}" + (f" ({name})" if name else "")

    def error(self, row: int, column: int, cause: str) -> InputError:
        return InputError(f"{self.describe(column)} {cause}", self.path, self.lines[row])

    def numbers(self, columns: Sequence[int]) -> np.ndarray:
        """These columns, which must hold numbers only. TRUE and FALSE count as 1 and 0."""
        numbers = self.values if list(columns) == list(range(self.width)) else self.values[:, columns]
        for place, column in enumerate(columns):
            for row, cell in enumerate(self.words.get(column, ())):
                if cell.lower() in cells.TRUTH:
                    numbers[row, place] = cells.TRUTH[cell.lower()]
                elif cells.to_number(cell, self.point) is None:
                    cause = f"holds {cell[:40]!r}, which is not a number" if cell else "is empty"
                    raise self.error(row, column, cause)
        return numbers

    def texts(self, column: int) -> list[str]:
        """A column's cells as they are typed."""
        if column in self.words:
            return self.words[column]
        if self.read_texts:
            return self.read_texts(column)
        return [str(number).removesuffix(".0") for number in self.values[:, column].tolist()]
