"""Numbers as text, and text as numbers."""

import math
import re

import numpy as np

from octnn.runtime.classes import class_name, round_half_away
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.forms import known, lacks
from octnn.runtime.registry import builtin
from octnn.runtime.templates import formatted
from octnn.runtime.values import (
    EMPTY_ROW,
    Array,
    Value,
    char_matrix,
    floating,
    is_cell,
    is_empty,
    is_text,
    kind_of,
    matrix,
    numeric,
    shape_of,
    text_rows,
    value,
    vector,
    whole,
)

UNSIGNED = r"(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?|nan)|NA)"
_COMPLEX = re.compile(rf"(?:([-+]?) *({UNSIGNED}))?? *(?:([-+]|^) *({UNSIGNED})? *\*? *([ij]))?")


@builtin(returns="char row", bare=True)
def sprintf(template: Value, *arguments: Value) -> str:
    return formatted("sprintf", template, arguments) or EMPTY_ROW


def _trimmed(lines: list[str]) -> Array:
    margin = min(len(line) - len(line.lstrip()) for line in lines)
    return char_matrix([line[margin:].rstrip() for line in lines])


def _table(a: Array, template: str) -> Array:
    rows = a.reshape(len(a), -1, order="F")
    return _trimmed([formatted("num2str", template, (row,)) for row in rows])


def _conversion(a: Array, precision: Value) -> tuple[int, str]:
    """The width of a column, and the rest of its conversion."""
    if precision is not None:
        return whole(precision) + 7, f".{whole(precision)}g"
    sizes = abs(floating(a)[np.isfinite(a)])
    digits = math.floor(math.log10(sizes.max())) + 1 if sizes.any() else 1
    if not (sizes % 1).any() and (digits <= 16 or a.dtype.kind in "iu"):
        return max(digits + 2, 5 * (sizes.size < a.size)), "d"
    significant = min(max(digits + 4, 5), 16)
    return significant + 7, f".{significant}g"


@builtin(returns="char array", fresh=True)
def num2str(x: Value, precision: Value = None) -> Value:
    if is_text(x) or is_empty(x):
        return matrix(x).copy() if is_text(x) else ""
    if kind_of(x) in "OV@":
        raise Error("num2str: X must be a numeric array")
    a = numeric(x)
    if a.dtype.kind == "c":
        if a.size > 1 or isinstance(precision, str):
            raise Unsupported("num2str of a complex array, or of a complex number with a template,")
        parts = a.view(a.real.dtype)
        conversion = _conversion(parts, precision)[1]
        return formatted("num2str", f"%{conversion}%+{conversion}i", (parts,))
    if isinstance(precision, str):
        return _table(a, precision)
    return _table(a, "%{}{}".format(*_conversion(a, precision)))


@builtin(returns="char array", fresh=True)
def int2str(x: Value) -> Value:
    if is_text(x):
        return matrix(x).copy()
    a = round_half_away(floating(x).real)
    return _table(a, f"%{_conversion(a, None)[0]}d") if a.size else ""


@builtin(returns="char row", fresh=True)
def mat2str(x: Value, precision: Value = None, option: Value = None) -> str:
    a = matrix(x)
    if a.dtype.kind in "OVU" or a.ndim > 2:
        raise Error("mat2str: X must be two dimensional, and of numbers")
    if isinstance(precision, str):
        precision, option = None, precision
    digits = 15 if precision is None else whole(precision)

    def written(item: Value) -> str:
        if isinstance(item, bool):
            return str(item).lower()
        template = f"%.{digits}g%+.{digits}gi" if isinstance(item, complex) else f"%.{digits}g"
        return formatted("mat2str", template, (item.real, item.imag)[: template.count("%")])

    body = ";".join(" ".join(map(written, row)) for row in a.tolist())
    body = body if a.size == 1 else f"[{body if a.size else ''}]"
    return f"{class_name(x)}({body})" if option == "class" else body


def to_float(numeral: str) -> float:
    return math.nan if numeral.endswith("NA") else float(numeral)


def _parsed(line: str) -> complex:
    match = _COMPLEX.fullmatch(line.replace(",", "").strip())
    if not match or not match[0] or "infinity" in line.lower():
        return math.nan
    real = to_float(match[1] + match[2]) if match[2] else 0.0
    if math.isinf(real) and "nf" not in match[2]:
        return math.nan
    return complex(real, to_float(match[3] + (match[4] or "1"))) if match[5] else real


@builtin(returns="number array", fresh=True)
def str2double(x: Value) -> Value:
    if is_cell(x):
        numbers = [_parsed(item) if isinstance(item, str) else math.nan for item in map(value, vector(x))]
        return np.array(numbers).reshape(shape_of(x), order="F")
    if is_text(x):
        return np.array([_parsed(line) for line in text_rows(x)])
    return np.nan


def _numerals(x: Value) -> list[list[str]]:
    source = ";".join(text_rows(x)).strip()
    source = source[1:-1] if source[:1] + source[-1:] == "[]" else source
    return [line.replace(",", " ").split() for line in re.split(r"[;\n]", source) if line.strip()]


def _needs_octave(x: Value) -> bool:
    return not all(re.fullmatch(f"[-+]?{UNSIGNED}", word) for row in _numerals(known(x)) for word in row)


@builtin(returns="any", fresh=True, check=lacks("of anything but plain numbers", _needs_octave))
def str2num(x: Value) -> Value:
    rows = _numerals(x)
    return [[to_float(word) for word in row] for row in rows] if len(set(map(len, rows))) == 1 else []


@builtin(returns="char array", fresh=True)
def dec2base(x: Value, base: Value, length: Value = 0) -> Array:
    numbers = [whole(n) if isinstance(n, float) else n for n in vector(numeric(x)).tolist()]
    if min(numbers, default=0) < 0:
        raise Unsupported("a negative number in another base")
    numerals = [np.base_repr(n, whole(base)) for n in numbers]
    width = max([whole(length), *map(len, numerals)])
    return char_matrix([numeral.zfill(width) for numeral in numerals])


@builtin(returns="double array", fresh=True)
def base2dec(x: Value, base: Value) -> Array:
    digits = set("0123456789abcdefghijklmnopqrstuvwxyz"[: whole(base)])
    numerals = [line.replace(" ", "").lower() for line in text_rows(x)]
    return np.array(
        [int(each, whole(base)) if each and set(each) <= digits else np.nan for each in numerals], float
    )


def _in_base(name: str, base: int) -> None:
    @builtin(f"dec2{name}", returns="char array", fresh=True)
    def written(x: Value, length: Value = 0) -> Value:
        return dec2base(x, base, length)

    builtin(f"{name}2dec", returns="double array", fresh=True)(lambda x: base2dec(x, base))


_in_base("bin", 2)
_in_base("hex", 16)
