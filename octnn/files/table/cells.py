"""What one cell of a table holds: a number, a word, or nothing."""

import re
from collections.abc import Iterable

from octnn.errors import InputError

SPREADSHEET_ERROR = r"#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)"
_MISSING = re.compile(rf"|\?|-+|n/?a|nan|null|{SPREADSHEET_ERROR}", re.IGNORECASE)
TRUTH = {"true": 1.0, "false": 0.0}
_GROUP_MARKS = "'\u2019\u00a0\u202f "


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group}{_GROUP_MARKS}]\d{{3}})+|\d+"
    digits = rf"(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:e[-+\u2212]?\d+)?"
    return re.compile(rf"[-+\u2212]?(?:{digits}|inf(?:inity)?|nan)|na", re.IGNORECASE | re.ASCII)


_NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PYTHON = {
    point: str.maketrans(point + "\u2212", ".-", group + _GROUP_MARKS) for point, group in (".,", ",.")
}


def is_number(cell: str) -> bool:
    """Whether it is a number, with either decimal mark."""
    return bool(_NUMBERS["."].fullmatch(cell) or _NUMBERS[","].fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def to_number(cell: str, point: str) -> float | None:
    if not _NUMBERS[point].fullmatch(cell):
        return None
    return float("nan" if cell.upper() == "NA" else cell.translate(_TO_PYTHON[point]))


def decimal_mark(cells: Iterable[tuple[int, str]]) -> str:
    """The decimal mark of a table, from its cells and their lines. The first number that shows it decides."""
    doubtful = None
    for line, cell in cells:
        if "," in cell or "." in cell:
            readings = [point for point, pattern in _NUMBERS.items() if pattern.fullmatch(cell)]
            if len(readings) == 1:
                return readings[0]
            if readings and "," in cell:
                doubtful = doubtful or (line, cell)
    if doubtful:
        line, cell = doubtful
        decimal, whole = cell.replace(",", "."), cell.replace(",", "")
        raise InputError(f"{cell!r} may mean {decimal} or {whole}: write it in one of these ways", line=line)
    return "."
