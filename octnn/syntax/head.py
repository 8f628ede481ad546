"""A function file's signature, read from its head alone: the body may hold any error."""

from typing import NamedTuple

from octnn.syntax.failures import SourceError
from octnn.syntax.lexer import Lexer

_NOT_CODE = {"newline", "blank", "comment", "block", "trailing", "inner"}


class Signature(NamedTuple):
    name: str
    parameters: tuple[str, ...]  # "~" for one that is ignored
    outputs: tuple[str, ...]


def signature(text: str) -> Signature | None:
    """The signature of the file's first function; None for a script."""
    tokens = (token for token in Lexer(text).tokens() if token.kind != "inner")
    names: list[str] = []
    outputs: list[str] = []
    parameters: list[str] = []
    try:
        if next(token for token in tokens if token.kind not in _NOT_CODE).kind != "function":
            return None
        depth, previous, in_outputs = 0, "", False
        for kind, spelling, _, _ in tokens:
            if depth:
                if depth == 1 and previous in "(," and kind in ("name", "!"):
                    parameters.append(spelling.replace("!", "~"))
                depth += (kind in "([{") - (kind in ")]}")
                if not depth:
                    break
            elif kind == "(":
                depth = 1
            elif kind == "=":
                outputs, names = names, []
            elif kind == "name":
                names.append(spelling)
            elif kind in ("[", "]"):
                in_outputs = kind == "["
            elif not in_outputs or kind == "eof":
                break
            previous = kind
    except SourceError:
        pass  # Octave's own report of a broken head says more than ours would
    return Signature(names[0], tuple(parameters), tuple(outputs)) if names else None
