"""Writing a MAT-file of version 6."""

import re
import struct
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from octnn.errors import InputError
from octnn.files import values
from octnn.files.limits import check_size
from octnn.files.mat import codes

MAX_NAME_LENGTH = 63

_HEADER = b"MATLAB 5.0 MAT-file, written by octnn".ljust(codes.HEADER_SIZE - 12) + bytes(8) + b"\0\1IM"
_CLASSES = {np.dtype(dtype): code for code, dtype in codes.CLASS_DTYPES.items()}
_ELEMENTS = {np.dtype(dtype): code for code, dtype in codes.ELEMENT_DTYPES.items() if code < codes.UTF8}

Chunks = list[bytes | memoryview]


def write_mat(path: str | PathLike[str], variables: Mapping[str, Any]) -> None:
    """Write the variables as `save -v6` does."""
    chunks = encode_mat(variables)
    with open(path, "wb") as file:
        file.writelines(chunks)


def encode_mat(variables: Mapping[str, Any]) -> Chunks:
    chunks: Chunks = [_HEADER]
    for name, value in variables.items():
        if not values.NAME.fullmatch(name):
            raise InputError(f"{name!r} cannot name a variable in Octave: use letters, digits and _")
        try:
            matrix = _matrix(values.normalise(value), _name(name))
        except InputError as error:
            raise InputError(f"{name}: {error.cause}") from None
        chunks += matrix
    return chunks


def _name(name: str) -> bytes:
    encoded = values.encode_text(name)
    if len(encoded) > MAX_NAME_LENGTH or b"\0" in encoded:
        raise InputError(f"a MAT-file cannot hold the name {name!r}: the limit is {MAX_NAME_LENGTH} letters")
    return encoded


def _element(kind: int, data: bytes | memoryview) -> Chunks:
    check_size(len(data))
    if 0 < len(data) <= 4:
        return [struct.pack("<HH4s", kind, len(data), bytes(data))]
    return [struct.pack("<II", kind, len(data)), data, bytes(-len(data) % 8)]


def _numbers(array: np.ndarray) -> Chunks:
    if array.dtype.kind == "c":
        return _numbers(array.real) + _numbers(array.imag)
    flat = array.ravel("F")
    if flat.dtype == bool:
        flat = flat.view(np.uint8)
    stored = flat.astype(flat.dtype.newbyteorder("<"), copy=False)
    return _element(_ELEMENTS[flat.dtype], stored.view(np.uint8).data)


def _flags(dtype: np.dtype) -> int:
    return {"b": codes.LOGICAL, "c": codes.COMPLEX}.get(dtype.kind, 0)


def _matrix(value: Any, name: bytes = b"") -> Chunks:
    capacity = 0
    shape: Sequence[int]
    if isinstance(value, str):
        flags, (shape, body) = codes.CHAR, _text(value)
    elif isinstance(value, dict):
        flags, shape, body = codes.STRUCT, (1, 1), _struct(list(value), [value.values()])
    elif values.is_sparse(value):
        if value.dtype == bool:
            raise InputError("Octave reads a sparse logical in a MAT-file as double; use .astype(float)")
        flags, shape, capacity = codes.SPARSE | _flags(value.dtype), value.shape, max(value.nnz, 1)
        body = _numbers(value.indices.astype(np.int32)) + _numbers(value.indptr.astype(np.int32))
        body += _numbers(value.data)
    elif value.dtype.names is not None:
        flags, shape, body = codes.STRUCT, value.shape, _struct(value.dtype.names, value.ravel("F").tolist())
    elif value.dtype.kind == "O":
        flags, shape, body = codes.CELL, value.shape, _matrices(value.ravel("F"))
    elif value.dtype.kind == "U":
        flags, shape, body = codes.CHAR, value.shape, _bytes(values.char_bytes(value).tobytes("F"))
    else:
        array_class = _CLASSES[np.dtype(np.uint8) if value.dtype == bool else value.real.dtype]
        flags, shape, body = array_class | _flags(value.dtype), value.shape or (1, 1), _numbers(value)
    check_size(max(shape) + 1)
    chunks = [
        struct.pack("<4I", codes.UINT32, 8, flags, capacity),
        *_element(codes.INT32, struct.pack(f"<{len(shape)}i", *shape)),
        *_element(codes.INT8, name),
        *body,
    ]
    size = sum(map(len, chunks))
    check_size(size)
    return [struct.pack("<II", codes.MATRIX, size), *chunks]


def _matrices(elements: Iterable[Any]) -> Chunks:
    return [chunk for element in elements for chunk in _matrix(element)]


def _text(text: str) -> tuple[tuple[int, int], Chunks]:
    """SciPy needs one unit for each character, and Octave turns a row of wide units into UTF-8."""
    if text.isascii() or re.search("[\udc80-\udcff]", text):
        data = values.encode_text(text)
        return (1 if data else 0, len(data)), _bytes(data)
    kind, encoding = (codes.UTF16, "utf-16-le") if max(text) <= "\uffff" else (codes.UTF32, "utf-32-le")
    return (1, len(text)), _element(kind, text.encode(encoding))


def _bytes(data: bytes) -> Chunks:
    """Text as Octave holds it. SciPy would fail to decode it as UTF-8, as the size counts bytes."""
    return _element(codes.UTF8 if data.isascii() else codes.UINT8, data)


def _struct(names: Sequence[str], records: Iterable[Iterable[Any]]) -> Chunks:
    width = MAX_NAME_LENGTH + 1
    return [
        *_element(codes.INT32, struct.pack("<i", width)),
        *_element(codes.INT8, b"".join(_name(name).ljust(width, b"\0") for name in names)),
        *_matrices(element for record in records for element in record),
    ]
