"""A table's column as labels. None is merged with another, or respelt, without a word."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

import numpy as np

from octnn.files.table import cells
from octnn.files.table.content import Table

_AS_TYPED = "--exact-labels"
# What programs write for a number. Anything else, such as 007, 1.10 or 3E5, is a name made of digits.
_WHOLE = re.compile(r"[-+\u2212]?(0|[1-9]\d{0,14})([.,]0*)?")
_FRACTION = re.compile(r"[-+\u2212]?(0|[1-9]\d*|)[.,]\d*[1-9]")
_SCIENTIFIC = re.compile(r"[-+]?\d[.,]\d+[eE][-+]\d+")


def labels_of(table: Table, column: int, exact: bool = False) -> np.ndarray:
    """Numbers where they are written as plain numbers, else words. `exact` takes each as it is typed."""
    typed = table.texts(column)
    spellings = {text: _composed(text) if exact else _tidy(text) for text in dict.fromkeys(typed)}
    _check(table, column, typed, spellings, exact)
    plain = all(re.fullmatch(r"0|-?[1-9]\d{0,14}", text) if exact else _is_plain(text) for text in spellings)
    if plain and column not in table.words:
        return table.values[:, column]
    return np.array([spellings[text] for text in typed])


def labels_like(table: Table, column: int, known: Mapping[str, object]) -> np.ndarray:
    """The labels as a model has them. `known` gives its label for each text."""
    typed = table.texts(column)
    found = {text: known_as(text, known, table.point) for text in dict.fromkeys(typed)}
    if None not in found.values():
        return np.array([known[found[text] or ""] for text in typed])
    unknown = {text: _tidy(text) for text, name in found.items() if name is None}
    _check(table, column, typed, unknown, False, [name for name in found.values() if name])
    return np.array([found[text] or unknown[text] for text in typed])


def known_as(text: str, known: Mapping[str, object], point: str) -> str | None:
    """The known label that is spelt so, or else the only one that is the same number."""
    if spelt := [each for each in (_composed(text), _tidy(text)) if each in known]:
        return spelt[0]
    number = cells.to_number(text, point)
    same = [] if number is None else [name for name in known if cells.to_number(name, ".") == number]
    return same[0] if len(same) == 1 else None


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _tidy(text: str) -> str:
    return _composed(" ".join(text.split()))


def _is_plain(text: str) -> bool:
    return any(form.fullmatch(text) for form in (_WHOLE, _FRACTION, _SCIENTIFIC))


def _meaning(word: str, point: str) -> object:
    """What two spellings of one label share."""
    if (number := cells.to_number(word, point)) is not None and abs(number) < 2**53:
        return number
    return unicodedata.normalize("NFKC", word).casefold().rstrip(".") if len(word) > 1 else word


def _check(
    table: Table, column: int, typed: list[str], words: dict[str, str], exact: bool, sound: Iterable[str] = ()
) -> None:
    """`words` has the tidy form of each typed text to check. The `sound` ones are beyond doubt."""
    first_spelt = {_meaning(word, table.point): word for word in sound}
    for text, word in words.items():
        first = first_spelt.setdefault(_meaning(word, table.point), word)
        if not word:
            cause = "is empty"
        elif "\ufffd" in word:
            cause = "is not UTF-8 text: save the table as UTF-8"
        elif exact:
            continue
        elif cells.is_missing(word) and word != "-":  # Labels may be + and -.
            cause = f"has no label, only {word!r}: fill it in or, if that is a label, train with {_AS_TYPED}"
        elif first != word and not (column not in table.words and _is_plain(first) and _is_plain(word)):
            remedy = f"spell each label in one way or, if these are two, train with {_AS_TYPED}"
            cause = f"has both {first!r} and {word!r}: {remedy}"
        else:
            continue
        raise table.error(typed.index(text), column, cause)
