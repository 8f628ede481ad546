"""Reading what `save -v4` writes: a run of matrices, each behind five integers and a name."""

from typing import Any

import numpy as np

from octnn.files import values
from octnn.files.cursor import Cursor, complex_from, usable

_DTYPES = "f8", "f4", "i4", "i2", "u2", "u1"
_FULL, _TEXT, _SPARSE = 0, 1, 2
_HEADER_SIZE = 20


def is_version4(data: memoryview) -> bool:
    if len(data) <= _HEADER_SIZE:
        return False
    code, rows, columns, is_complex, name_size = Cursor(data, _byte_order(data)).unpack("5i")
    return 0 <= code % 1000 < 53 and min(rows, columns) >= 0 and is_complex in (0, 1) and 1 < name_size < 256


def parse_version4(data: memoryview) -> dict[str, Any]:
    file = Cursor(data, _byte_order(data))
    variables = {}
    while file.remaining:
        code, rows, columns, is_complex, name_size = file.unpack("5I")
        name = values.decode_text(file.take(name_size)).rstrip("\0")
        dtype, kind = _DTYPES[code % 1000 // 10], code % 10
        entries = usable(file.numbers(dtype, rows * columns), np.float64)
        if is_complex and kind == _FULL:
            entries = complex_from(entries, file.numbers(dtype, rows * columns))
        if kind == _TEXT and dtype == "u1":  # As SciPy writes it: a character for each entry, not a byte.
            chars = entries.astype(np.uint32).view("U1").reshape(rows, columns, order="F")
            variables[name] = "".join(chars.flat) if rows <= 1 else chars
        elif kind == _TEXT:
            variables[name] = values.char_value(entries.astype(np.uint8).reshape(rows, columns, order="F"))
        elif kind == _SPARSE:
            variables[name] = _sparse(entries.reshape(rows, columns, order="F"))
        else:
            variables[name] = values.array_value(entries, (rows, columns))
    return variables


def _byte_order(data: memoryview) -> str:
    return ">" if 1000 <= int.from_bytes(data[:4], "big") < 1053 else "<"


def _sparse(triples: np.ndarray) -> Any:
    """Each row is a row number, a column number and a value; the last holds the size."""
    rows, columns, *parts = triples[:-1].T
    entries = complex_from(*parts) if len(parts) == 2 else parts[0]
    return values.sparse_from_triples(entries, rows, columns, [int(size) for size in triples[-1, :2]])
