"""A table that has been read, and the checks on taking numbers or labels from it."""

import unicodedata
from collections.abc import Sequence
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

    def labels(self, column: int) -> np.ndarray:
        """A column of numbers, or else of words."""
        if column not in self.words:
            return self.values[:, column]
        words = [unicodedata.normalize("NFC", " ".join(word.split())) for word in self.words[column]]
        spellings: dict[str, str] = {}
        for word in dict.fromkeys(words):
            first = spellings.setdefault(unicodedata.normalize("NFKC", word).casefold().rstrip("."), word)
            if cells.is_missing(word) and word != "-":  # Labels may be + and -.
                cause = f"has no label, only {word!r}" if word else "is empty"
            elif "\ufffd" in word:
                cause = "is not UTF-8 text: save the table as UTF-8"
            elif first != word and len(word) > 1:
                cause = f"has both {first!r} and {word!r}: spell each label in one way"
            else:
                continue
            raise self.error(words.index(word), column, cause)
        return np.array(words)
