"""Octave's fixed words, and how strings are spelt."""

import re

# Each keyword that opens a block, with the word that may close it in place of `end`.
CLOSERS = {
    "if": "endif",
    "for": "endfor",
    "parfor": "endparfor",
    "while": "endwhile",
    "switch": "endswitch",
    "try": "end_try_catch",
    "unwind_protect": "end_unwind_protect",
    "function": "endfunction",
}
ENDS = {"end", *CLOSERS.values()}
DIVIDERS = {"elseif", "else", "case", "otherwise", "catch", "unwind_protect_cleanup", "until"}
KEYWORDS = {
    *CLOSERS,
    *ENDS,
    *DIVIDERS,
    "do",
    "break",
    "continue",
    "return",
    "global",
    "persistent",
    "classdef",
}
BEFORE_A_STATEMENT = {"else", "otherwise", "try", "catch", "do", "unwind_protect", "unwind_protect_cleanup"}

# `pi -1` is a subtraction, where `f -1` is a command.
NEVER_COMMANDS = {"e", "pi", "I", "i", "J", "j", "Inf", "inf", "NaN", "nan"}

_OLD_OPERATORS = {".+": "+", ".-": "-", "**": "^", ".**": ".^"}
SPELLINGS = {"~": "!", "~=": "!=", **_OLD_OPERATORS, **{f"{a}=": f"{b}=" for a, b in _OLD_OPERATORS.items()}}
UPDATES = {f"{operator}=" for operator in ("+", "-", "*", "/", "\\", "^", "|", "&", ".*", "./", ".\\", ".^")}

SINGLE_QUOTED = r"'(?:[^'\n]|'')*+'"
DOUBLE_QUOTED = r'"(?:\.\.\.[ \t]*\n|[^"\\\n]|\\[ \t]*\n|\\.|"")*+"'
_ESCAPE = re.compile(r'""|(?:\.\.\.|\\)[ \t]*\n|\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))')
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def _unescape(match: re.Match[str]) -> str:
    octal, hexadecimal, letter = match.groups()
    if octal or hexadecimal:
        return chr((int(octal, 8) if octal else int(hexadecimal, 16)) % 256)
    if letter:
        return _CONTROLS.get(letter, letter)
    return '"' if match[0] == '""' else ""


def unquote(literal: str) -> str:
    """The text that a string literal stands for."""
    inside = literal[1:-1]
    return inside.replace("''", "'") if literal[0] == "'" else _ESCAPE.sub(_unescape, inside)
