"""How large and how deep a value may be."""

from octnn.errors import InputError

MAX_BYTES = 2**31
MAX_NESTING = 100


def check_size(size: float) -> None:
    if size > MAX_BYTES:
        raise InputError(f"the data takes more than {MAX_BYTES / 2**30:g} GiB, which is the limit")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"cells and structs nest more than {MAX_NESTING} deep, which is the limit")
