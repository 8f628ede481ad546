"""Binary files."""

import math

import numpy as np

from octnn.runtime.builtins.streams import open_file, readable
from octnn.runtime.classes import CLASSES, Class, convert
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.registry import builtin
from octnn.runtime.values import CHAR, Value, numeric, text, vector, whole

_OTHER_NAMES = {
    **dict.fromkeys(("uchar", "unsigned char", "char", "char*1"), "uint8"),
    **dict.fromkeys(("schar", "signed char", "integer*1"), "int8"),
    **dict.fromkeys(("float", "float32", "real*4"), "single"),
    **dict.fromkeys(("float64", "real*8"), "double"),
    **{"short": "int16", "ushort": "uint16", "int": "int32", "uint": "uint32", "integer*4": "int32"},
}
_ORDERS: dict[str, Value] = {"native": "=", "n": "=", "ieee-le": "<", "l": "<", "ieee-be": ">", "b": ">"}


def _class(name: str) -> Class:
    if (found := _OTHER_NAMES.get(name, name)) not in CLASSES or found == "logical":
        raise Unsupported(f"the precision '{name}'")
    return CLASSES[found]


def _stored(name: str, skip: Value, order: Value) -> Class:
    if isinstance(skip, str):
        skip, order = 0, skip
    if whole(skip) or text(order) not in _ORDERS:
        raise Unsupported("skipping bytes, or this byte order, in a binary file")
    return _class(name).newbyteorder(_ORDERS[order])


@builtin(returns="any matrix; whole scalar", outputs=2, effects=True, fresh=True)
def fread(
    fid: Value, size: Value = math.inf, precision: Value = "uchar", skip: Value = 0, order: Value = "native"
) -> Value:
    if isinstance(size, str):
        return fread(
            fid, math.inf, size, 0 if precision == "uchar" else precision, skip or "native", nargout=2
        )
    source, _, target = text(precision).lower().partition("=>")
    source, target = (source[1:], source[1:]) if source.startswith("*") else (source, target or "double")
    stream, dtype, counts = readable("fread", fid), _stored(source, skip, order), vector(numeric(size))
    content = stream.read(None if np.isinf(counts).any() else int(counts.prod()) * dtype.itemsize).encode(
        "latin-1"
    )
    items = np.frombuffer(content, dtype, len(content) // dtype.itemsize).astype(_class(source))
    rows, columns = int(min(counts[0], items.size)), -1
    if not rows:
        rows, columns = (
            (0, 1) if counts[0] == np.inf else (int(counts[0]), 0) if counts[-1] == np.inf else (0, 0)
        )
    table = np.pad(items, (0, -items.size % max(rows, 1))).reshape((rows, columns), order="F")
    return convert(table.view(_class(source)), CHAR if target == "char" else _class(target)), items.size


@builtin(returns="whole scalar", effects=True)
def fwrite(fid: Value, x: Value, precision: Value = "uchar", skip: Value = 0, order: Value = "native") -> int:
    name = text(precision).lower()
    items = vector(convert(numeric(x), _class(name))).astype(_stored(name, skip, order))
    if whole(fid) in (1, 2):
        raise Unsupported("fwrite to the terminal")
    if not (stream := open_file("fwrite", fid)).file.writable():
        raise Error("fwrite: invalid output stream")
    stream.write(items.tobytes())
    return items.size


for _number, _name in enumerate(("SEEK_SET", "SEEK_CUR", "SEEK_END"), -1):
    builtin(_name, returns="double scalar")((lambda origin: lambda: origin)(_number))
