"""Reading Octave source: `parse` gives a tree of `nodes`, and `signature` reads only a file's head."""

from typing import TYPE_CHECKING

from octnn.syntax.failures import SourceError
from octnn.syntax.head import Signature, signature

if TYPE_CHECKING:
    from os import PathLike

    from octnn.syntax.nodes import Expression, File

__all__ = ["Signature", "SourceError", "parse", "parse_expression", "signature"]


def parse(text: str, path: "str | PathLike[str]" = "") -> "File":
    """The tree of a whole file. Raises `SourceError`, which names `path`."""
    from octnn.syntax.statements import StatementParser

    return StatementParser(text, str(path)).file()


def parse_expression(text: str) -> "Expression":
    from octnn.syntax.expressions import ExpressionParser

    parser = ExpressionParser(f"({text})", "")
    parser.expect("(")
    tree = parser.expression()
    parser.expect(")")
    parser.expect("eof")
    return tree
