"""The numbers by which a MAT-file names its element types and array classes."""

HEADER_SIZE = 128

# Element types.
UINT8 = 2
INT8, INT32, UINT32, MATRIX, COMPRESSED, UTF8, UTF16, UTF32 = 1, 5, 6, 14, 15, 16, 17, 18
ELEMENT_DTYPES = {
    1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8",
    UTF8: "u1", UTF16: "u2", UTF32: "u4",
}  # fmt: skip

# Array classes, and the flags beside them.
CELL, STRUCT, OBJECT, CHAR, SPARSE, FUNCTION, OPAQUE = 1, 2, 3, 4, 5, 16, 17
CLASS_DTYPES = {
    6: "f8",
    7: "f4",
    8: "i1",
    9: "u1",
    10: "i2",
    11: "u2",
    12: "i4",
    13: "u4",
    14: "i8",
    15: "u8",
}
LOGICAL, COMPLEX = 0x200, 0x800
