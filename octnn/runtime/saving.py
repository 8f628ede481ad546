"""Variables as the bytes of Octave's own two formats."""

import inspect
import re
import struct

from octnn.files.values import char_bytes, encode_text
from octnn.runtime.classes import SINGLE, convert, is_single, type_name
from octnn.runtime.errors import warn
from octnn.runtime.registry import Function
from octnn.runtime.sparsity.making import to_sparse, triples
from octnn.runtime.templates import nan_word
from octnn.runtime.values import (
    Array,
    Shape,
    Value,
    entries_of,
    field_names,
    is_cell,
    is_diagonal,
    is_sparse,
    is_structured,
    is_text,
    kind_of,
    matrix,
    shape_of,
    value,
    vector,
)

TEXT_HEADER = b"# Created by Octave code, ported by octnn\n"
BINARY_HEADER = b"Octave-1-L\0"

_ELEMENT = "<cell-element>"
_STORED_TYPES = {"f": b"\6", "d": b"\7"}
_LOST = '@(varargin) error ("this function handle could not be saved")'


def _type_of(x: Value) -> str:
    if is_text(x):
        return "string"
    if not is_structured(x):
        return type_name(x)
    element = "bool " * (x.dtype == bool) + "float " * is_single(x.dtype) + "complex " * (x.dtype.kind == "c")
    return f"{element}diagonal matrix" if is_diagonal(x) else f"sparse {element}matrix"


def _members(x: Value) -> list[tuple[str, Value]]:
    """The variables that a cell or a struct is stored as."""
    if isinstance(x, dict):
        return list(x.items())
    if is_cell(x):
        return [(_ELEMENT, item) for item in vector(x)]
    return [(name, x[name]) for name in field_names(x)]


def _source(name: str, function: Function) -> tuple[str, list[tuple[str, Value]]]:
    """A handle's text, and the variables that it has captured."""
    source = getattr(function, "__name__", "<lambda>")
    if source.isidentifier():
        return source, []
    if source.startswith("@(") and inspect.isfunction(function):
        closure, parameters = inspect.getclosurevars(function), inspect.signature(function).parameters
        defaults = {key: each.default for key, each in parameters.items() if each.default is not each.empty}
        arguments, _, body = source.partition(")")
        words = set(re.findall(r"\w+", body)) - set(re.findall(r"\w+", arguments))
        scope = {
            key.rstrip("_"): x for key, x in {**closure.globals, **closure.nonlocals, **defaults}.items()
        }
        captured = [(word, scope[word]) for word in sorted(words & scope.keys())]
        # Of a 1-D array nothing tells whether it is a row.
        if all(getattr(x, "ndim", 2) != 1 and not isinstance(x, list) for _, x in captured):
            return source, captured
    warn(f"save: the port lacks the Octave text of the handle '{name}'; the saved one raises an error")
    return _LOST, []


def numerals(a: Array, template: str) -> list[str]:
    """Each element of a 1-D array, with Octave's spelling of what is not finite."""
    if a.dtype.kind in "biu":
        return [f"{n:d}" for n in a.tolist()]
    if a.dtype.kind == "c":
        return list(map("({},{})".format, numerals(a.real, template), numerals(a.imag, template)))
    return [(template % n).replace("inf", "Inf") if n == n else nan_word(n) for n in a.tolist()]


def as_text(name: str, x: Value) -> bytes:
    x = value(x)
    return encode_text(f"# name: {name}\n# type: {_type_of(x)}\n") + _text_body(name, x) + b"\n\n"


def _size_lines(shape: Shape, is_listed: bool) -> str:
    if is_listed or len(shape) > 2:
        return f"# ndims: {len(shape)}\n {' '.join(map(str, shape))}\n"
    return f"# rows: {shape[0]}\n# columns: {shape[1]}\n"


def _text_body(name: str, x: Value) -> bytes:
    kind, shape = kind_of(x), shape_of(x)
    if kind == "U":
        codes = char_bytes(matrix(x))
        if len(shape) > 2:
            return _size_lines(shape, True).encode() + codes.tobytes("F") + b"\n"
        rows = [b"# length: %d\n%s\n" % (shape[1], row.tobytes()) for row in codes]
        return b"".join([b"# elements: %d\n" % shape[0], *rows])
    if kind not in "@OV":
        return "".join(_number_lines(x)).encode()
    if kind == "@":
        source, members = _source(name, x)
        head = f"@<anonymous>\n{source}\n" if source[0] == "@" else f"# subtype: simple\n{source}\n"
        head += f"# length: {len(members)}\n" * bool(members)
    else:
        members = _members(x)
        head = _size_lines(shape, kind == "V") + f"# length: {len(members)}\n" * (kind == "V")
    return b"".join([encode_text(head), *[as_text(*member) for member in members]])


def _number_lines(x: Value) -> list[str]:
    shape = shape_of(x)
    if is_sparse(x):
        rows, columns, entries = triples(x)
        lines = map("{} {} {}\n".format, rows + 1, columns + 1, numerals(entries, "%.17g"))
        return [f"# nnz: {entries.size}\n", _size_lines(shape, False), *lines]
    if is_diagonal(x):
        return [_size_lines(shape, False), *[f"{each}\n" for each in numerals(entries_of(x), "%.17g")]]
    a = matrix(x)
    if shape == (1, 1):
        return [*numerals(a[0], "%.17g"), "\n"]
    is_listed = a.ndim > 2 or a.dtype.kind in "iu"
    written = numerals(vector(a), "%.17g") if is_listed else [" ".join(numerals(row, "%.17g")) for row in a]
    return [_size_lines(shape, is_listed), *[f" {line}\n" for line in written]]


def as_binary(name: str, x: Value, is_narrow: bool = False) -> bytes:
    """If `is_narrow`, doubles are stored in single precision."""
    x = value(x)
    return b"".join(
        [_counted(name), _counted(""), b"\0\xff", _counted(_type_of(x)), *_binary_body(name, x, is_narrow)]
    )


def _counted(string: str) -> bytes:
    return _wholes(len(encode_text(string))) + encode_text(string)


def _wholes(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *numbers)


def _binary_body(name: str, x: Value, is_narrow: bool) -> list[bytes]:
    kind, shape = kind_of(x), shape_of(x)
    size = _wholes(-len(shape), *shape)
    if kind == "U":
        return [size, char_bytes(matrix(x)).tobytes("F")]
    if is_diagonal(x):
        return [_wholes(*shape), _packed(entries_of(x), is_narrow)]
    if is_sparse(x):
        s = to_sparse(x)
        return [size, _wholes(s.nnz, *s.indptr, *s.indices), _packed(s.data, is_narrow)]
    if kind not in "@OV":
        return [_packed(vector(x), False)] if shape == (1, 1) else [size, _packed(vector(x), is_narrow)]
    if kind == "@":
        source, members = _source(name, x)
        title = "@<anonymous>" + f" {len(members)}" * bool(members)
        head = _counted(title) + _counted(source) if source[0] == "@" else _counted(f"{source}@<simple>\n\n")
    else:
        members = _members(x)
        head = size * (not isinstance(x, dict)) + _wholes(len(members)) * (kind == "V")
    return [head, *[as_binary(*member, is_narrow) for member in members]]


def _packed(a: Array, is_narrow: bool) -> bytes:
    if is_narrow and a.dtype.kind in "fc":
        a = convert(a, SINGLE)
    return _STORED_TYPES.get(a.real.dtype.char, b"") + a.astype(a.dtype.newbyteorder("<")).tobytes()
