"""Unpacking `-v7` and `-zip` data, within the size limit."""

from isal import isal_zlib  # About twice as fast as zlib.

from octnn.errors import InputError
from octnn.files.cursor import CUT_SHORT
from octnn.files.limits import check_size

_ZLIB, _GZIP = 15, 31
_STEP = 2**16  # A step unpacks to at most a thousand times this.


def is_gzip(data: memoryview) -> bool:
    return data[:2] == b"\x1f\x8b"


def inflate(packed: memoryview, already_unpacked: int = 0) -> memoryview:
    """The content of one zlib stream, or of the gzip members that `save -zip -append` strings together."""
    unpacked = bytearray()
    while packed:
        inflater = isal_zlib.decompressobj(_GZIP if is_gzip(packed) else _ZLIB)
        while not inflater.eof:
            if not packed:
                raise InputError(CUT_SHORT)
            try:
                unpacked += inflater.decompress(packed[:_STEP])
            except isal_zlib.error as error:  # type: ignore[misc]  # Its stub calls the class an instance.
                raise InputError(f"its compressed data is damaged ({error})") from None
            packed = packed[_STEP:]
            check_size(already_unpacked + len(unpacked))
        packed = memoryview(inflater.unused_data + packed)
    return memoryview(unpacked)
