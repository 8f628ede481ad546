"""A place in the stream of tokens, with the errors and the limits that all parsing shares."""

from collections import deque
from typing import TypeVar

from octnn.syntax.failures import SourceError
from octnn.syntax.lexer import Lexer, Token
from octnn.syntax.nodes import Node

MAX_NESTING = 60
MAX_CHAIN = 1000

N = TypeVar("N", bound=Node)
_DESCRIPTIONS = {"eof": "the end of the file", "newline": "the end of the line", "trailing": "a comment"}


def at(place: Token | Node, node: N) -> N:
    node.line, node.column = place.line, place.column
    return node


class Cursor:
    def __init__(self, text: str, path: str) -> None:
        self.lexer = Lexer(text, path)
        self.tokens: list[Token] = []
        # Comments inside code, each with the index of the token that follows it.
        self.inner: deque[tuple[int, Token]] = deque()
        for token in self.lexer.tokens():
            if token.kind == "inner":
                self.inner.append((len(self.tokens), token))
            else:
                self.tokens.append(token)
        self.index = self.depth = 0
        self.token = self.tokens[0]

    def advance(self) -> Token:
        passed = self.token
        if passed.kind != "eof":
            self.index += 1
            self.token = self.tokens[self.index]
        return passed

    def peek(self, ahead: int = 1) -> str:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)].kind

    def accept(self, kind: str) -> bool:
        found = self.token.kind == kind
        if found:
            self.advance()
        return found

    def expect(self, kind: str) -> Token:
        if self.token.kind != kind:
            raise self.unexpected({"name": "a name", **_DESCRIPTIONS}.get(kind, f"`{kind}`"))
        return self.advance()

    def error(self, cause: str, place: Token | Node) -> SourceError:
        return self.lexer.error(cause, place.line, place.column)

    def unexpected(self, wanted: str) -> SourceError:
        found = _DESCRIPTIONS.get(self.token.kind, f"`{self.token.text[:40]}`")
        return self.error(f"syntax error: expected {wanted}, found {found}", self.token)

    def descend(self) -> None:
        """Go one level deeper. The caller takes 1 from `depth` on its way back."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"this is nested more than {MAX_NESTING} levels deep", self.token)

    def lengthen(self, links: int) -> int:
        if links >= MAX_CHAIN:
            raise self.error(f"this chains more than {MAX_CHAIN} operations: split it up", self.token)
        return links + 1
