"""Reading a MAT-file of version 6 or 7."""

from math import prod
from os import PathLike
from typing import Any

import numpy as np

from octnn.errors import InputError
from octnn.files import values
from octnn.files.compression import inflate
from octnn.files.cursor import Cursor, blaming, complex_from, read_whole, usable
from octnn.files.limits import check_nesting
from octnn.files.mat import codes
from octnn.files.unreadable import HANDLE, Obstacles

_BYTE_ORDERS = {b"\0\1IM": "<", b"\1\0MI": ">"}
_OPAQUE = "holds a MATLAB object, such as a string or a table, which has no Python form"


def read_mat(path: str | PathLike[str]) -> dict[str, Any]:
    """The variables of a file that `save -v6` or `save -v7` wrote."""
    with blaming(path):
        data = read_whole(path)
        if not is_mat(data):
            raise InputError("this is not a MAT-file of version 6 or 7")
        return parse_mat(data)


def is_mat(data: memoryview) -> bool:
    return _mark(data) in _BYTE_ORDERS


def parse_mat(data: memoryview) -> dict[str, Any]:
    file = _Reader(data, _BYTE_ORDERS[_mark(data)], codes.HEADER_SIZE)
    variables = {}
    unpacked_size = 0
    while not file.is_at_end:
        kind, size = file.unpack("II")
        if kind == codes.COMPRESSED:
            unpacked = inflate(file.take(size), unpacked_size)
            unpacked_size += len(unpacked)
            name, value = _Reader(unpacked, file.byte_order).variable()
        else:
            file.position -= 8
            name, value = file.variable()
        if name:  # MATLAB keeps the insides of its objects in a last array, which has no name.
            variables[name] = value
    return variables


def is_version_7_3(data: memoryview) -> bool:
    return _mark(data) in (b"\0\2IM", b"\2\0MI")


def _mark(data: memoryview) -> bytes:
    return bytes(data[codes.HEADER_SIZE - 4 : codes.HEADER_SIZE])


class _Reader(Cursor):
    """Reads arrays by their content. Octave miscounts the size that it states for some of them."""

    def __init__(self, data: memoryview, byte_order: str, position: int = 0) -> None:
        super().__init__(data, byte_order, position)
        self.obstacles = Obstacles()

    @property
    def is_at_end(self) -> bool:
        """An editor or a web server may have put a line end after the last variable."""
        return self.remaining < 8 and not bytes(self.data[self.position :]).strip(b" \t\r\n\x1a")

    def variable(self) -> tuple[str, Any]:
        name, value = self.matrix(0)
        return name, self.obstacles.checked(value)

    def element(self) -> tuple[int, memoryview]:
        kind, size = self.unpack("II")
        if kind >> 16:  # Up to four bytes share the tag.
            return kind & 0xFFFF, self.data[self.position - 4 : self.position][: kind >> 16]
        return kind, self.take(size + -size % 8)[:size]

    def stored_numbers(self) -> np.ndarray:
        kind, data = self.element()
        return np.frombuffer(data, self.byte_order + codes.ELEMENT_DTYPES[kind])

    def matrix(self, depth: int) -> tuple[str, Any]:
        check_nesting(depth)
        kind, size = self.unpack("II")
        if kind != codes.MATRIX:
            raise ValueError("an array is missing")
        if not size:
            return "", np.empty((0, 0))
        end = self.position + size
        flags = self.unpack("4I")[2]
        array_class = flags & 0xFF
        shape = [1, 1] if array_class == codes.OPAQUE else self.stored_numbers().tolist()
        name = values.decode_text(self.element()[1])
        if len(shape) < 2 or min(shape) < 0:
            raise ValueError(f"an array has the size {shape}")
        if array_class in (codes.FUNCTION, codes.OPAQUE):
            self.take(end - self.position)
            self.obstacles.note(HANDLE if array_class == codes.FUNCTION else _OPAQUE)
            return name, None
        return name, self.content(flags, shape, depth)

    def content(self, flags: int, shape: list[int], depth: int) -> Any:
        array_class = flags & 0xFF
        if array_class == codes.CELL:
            return values.cell_value(self.matrices(prod(shape), depth), shape)
        if array_class == codes.OBJECT:
            self.element()  # The name of its class. Without the class, Octave too gives a struct.
        if array_class in (codes.STRUCT, codes.OBJECT):
            return self.struct(shape, depth)
        if array_class == codes.CHAR:
            return self.chars(shape)
        first = self.stored_numbers()
        # Octave gives a sparse logical the class of a full one; its row numbers give it away.
        if array_class == codes.SPARSE or (flags & codes.LOGICAL and first.dtype.str[1:] == "i4"):
            return self.sparse(first, flags, shape)
        return values.array_value(self.entries(first, codes.CLASS_DTYPES[array_class], flags), shape)

    def sparse(self, rows: np.ndarray, flags: int, shape: list[int]) -> Any:
        starts = self.stored_numbers().astype(np.int64)
        count = starts[-1]
        kind, data = self.element()
        stored = np.dtype(self.byte_order + codes.ELEMENT_DTYPES[kind])
        if flags & codes.LOGICAL and len(data) < count * stored.itemsize:
            stored = np.dtype(np.uint8)  # MATLAB writes a byte for each, and calls them doubles.
        entries = self.entries(np.frombuffer(data, stored), "f8", flags)
        return values.sparse_value(entries[:count], rows[:count].astype(np.int64), starts, shape)

    def matrices(self, count: int, depth: int) -> list[Any]:
        return [self.matrix(depth + 1)[1] for _ in range(count)]

    def entries(self, stored: np.ndarray, dtype: str, flags: int) -> np.ndarray:
        if flags & codes.LOGICAL:
            return stored != 0
        real = usable(stored, dtype)
        if not flags & codes.COMPLEX:
            return real
        if real.dtype.kind != "f":
            self.obstacles.note("holds complex integers, which neither Octave nor NumPy has")
        return complex_from(real, self.stored_numbers())

    def struct(self, shape: list[int], depth: int) -> Any:
        width = max(int(self.stored_numbers()[0]), 1)
        table = bytes(self.element()[1])
        names = [table[start : start + width].partition(b"\0")[0] for start in range(0, len(table), width)]
        elements = self.matrices(prod(shape) * len(names), depth)
        fields = {values.decode_text(name): elements[index :: len(names)] for index, name in enumerate(names)}
        return values.struct_value(fields, shape)

    def chars(self, shape: list[int]) -> Any:
        kind, data = self.element()
        units = np.frombuffer(data, self.byte_order + codes.ELEMENT_DTYPES[kind])
        if units.itemsize == 1 and units.size == prod(shape):
            return values.char_value(units.view(np.uint8).reshape(shape, order="F"))
        encoding = f"utf-{8 * units.itemsize}"
        if units.itemsize > 1:
            encoding += "-le" if self.byte_order == "<" else "-be"
        text = str(data, encoding, "surrogateescape" if units.itemsize == 1 else "strict")
        if len(shape) == 2 and shape[0] == 1:
            return text
        return np.array(list(text), "U1").reshape(shape, order="F") if any(shape) else ""
