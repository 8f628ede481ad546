"""How many outputs a Python line asks of a call."""

import builtins
import dis
from functools import lru_cache
from types import CodeType, FrameType

from octnn.errors import InputError


def unpacked_count(caller: FrameType, name: str) -> int | None:
    """The n of `a1, ..., an = call`, where Python would silently split one matrix into its rows."""
    return _count_at(caller.f_code, caller.f_lasti, name)


@lru_cache(maxsize=256)
def _count_at(code: CodeType, offset: int, name: str) -> int | None:
    instructions = list(dis.get_instructions(code))
    done = [each for each in instructions if each.offset <= offset]
    unpacking = next(iter(instructions[len(done) :]), None)
    if not (unpacking and unpacking.opname.startswith("UNPACK_")):
        return None
    # In `a, b = list(map(octave.max, rows))`, what is unpacked is not this call's result.
    callee = [
        each.argval
        for each in done
        if _start_of(each) == _start_of(done[-1]) and isinstance(each.argval, str)
    ]
    if callee and callee[-1] in vars(builtins) and callee[-1] != name:
        return None
    if unpacking.opname == "UNPACK_EX":
        raise InputError("with a starred target, say how many outputs you want: nout=...")
    return unpacking.arg


def _start_of(instruction: dis.Instruction) -> object:
    return instruction.positions and (instruction.positions.lineno, instruction.positions.col_offset)
