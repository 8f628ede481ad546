"""Statements, blocks and functions."""

from collections import Counter
from typing import TypeVar

from octnn.syntax import nodes, words
from octnn.syntax.cursor import at
from octnn.syntax.expressions import ExpressionParser
from octnn.syntax.lexer import Token
from octnn.syntax.nodes import Block, Expression, Statement

S = TypeVar("S", bound=Statement)
_BLOCK_ENDS = {"eof", *words.ENDS, *words.DIVIDERS}
_STATEMENT_ENDS = {",", ";", "newline", "trailing", *_BLOCK_ENDS}
_COMMENTS = {"comment", "block", "trailing"}
_BETWEEN_STATEMENTS = {",", ";", "newline", "blank", *_COMMENTS}
_JUMPS = {"break": nodes.Break, "continue": nodes.Continue, "return": nodes.Return}


def _comment(token: Token) -> nodes.Comment:
    if token.kind == "block":
        return at(token, nodes.Comment(token.text.rstrip(), block=True))
    text = token.text.lstrip(token.text[0])
    return at(token, nodes.Comment(text.rstrip(), token.text[: len(token.text) - len(text)]))


class StatementParser(ExpressionParser):
    def file(self) -> nodes.File:
        # Either all of a file's functions close with `end`, or none does.
        counts = Counter(token.kind for token in self.tokens)
        blocks = sum(counts[opener] for opener in words.CLOSERS if opener != "function")
        self.functions_end = counts["endfunction"] > 0 or sum(counts[end] for end in words.ENDS) > blocks
        body = self.block()
        if self.token.kind != "eof":
            raise self.error(f"syntax error: this `{self.token.text}` belongs to no open block", self.token)
        return nodes.File(body, self.lexer.path, self.lexer.lines, line=1, column=1)

    def block(self, until_function: bool = False) -> Block:
        self.descend()
        body: Block = []
        while (kind := self.token.kind) not in _BLOCK_ENDS and not (until_function and kind == "function"):
            if kind in (",", ";", "newline"):
                self.advance()
            elif kind == "blank":
                body.append(at(self.advance(), nodes.Blank()))
            elif kind in _COMMENTS:
                body.append(_comment(self.advance()))
            else:
                body.append(at(self.token, self.statement()))
        self.depth -= 1
        return body

    def with_comments(self, statement: S) -> S:
        """Pass the separators after a statement or a block's opening line, and attach its comments."""
        while self.inner and self.inner[0][0] <= self.index:
            statement.inner_comments.append(_comment(self.inner.popleft()[1]))
        while self.token.kind in (",", ";"):
            self.advance()
        if self.token.kind == "trailing":
            statement.comment = _comment(self.advance())
        return statement

    def finished(self, statement: S) -> S:
        if self.token.kind not in _STATEMENT_ENDS:
            raise self.unexpected("the end of the statement")
        return self.with_comments(statement)

    def end(self, opener: Token) -> None:
        if self.token.kind == "eof":
            raise self.error(f"syntax error: this `{opener.text}` has no `end`", opener)
        if not (self.accept("end") or self.accept(words.CLOSERS[opener.kind])):
            raise self.unexpected(f"the `end` of the `{opener.text}` on line {opener.line}")

    def statement(self) -> Statement:
        keyword = self.token
        if keyword.kind not in words.KEYWORDS:
            return self.finished(self.simple())
        self.advance()
        if keyword.kind in _JUMPS:
            return self.finished(_JUMPS[keyword.kind]())
        if keyword.kind in ("global", "persistent"):
            variables = [self.variable()]
            while self.token.kind == "name":
                variables.append(self.variable())
            return self.finished(nodes.Declaration(keyword.kind, variables))
        if keyword.kind == "classdef":
            raise self.error("classdef files are not supported", keyword)
        statement: Statement = getattr(self, f"{keyword.kind.replace('parfor', 'for')}_block")(keyword)
        if keyword.kind != "do" and (keyword.kind != "function" or self.functions_end):
            self.end(keyword)
        return statement

    def simple(self) -> Statement:
        start = self.token
        if self.peek() == "word":
            self.advance()
            arguments: list[Expression] = []
            while self.token.kind == "word":
                arguments.append(at(self.token, nodes.String(self.advance().text)))
            call = at(start, nodes.Index(at(start, nodes.Name(start.text)), arguments, command=True))
            return nodes.ExpressionStatement(call, self.token.kind != ";")
        if start.kind == "[" and self.opens_targets():
            return nodes.MultiAssign(self.targets(), self.expression(), self.token.kind != ";")
        value = self.expression()
        prints = self.token.kind != ";"
        if isinstance(value, nodes.AssignExpression):
            return nodes.Assign(value.target, value.value, value.operator, prints)
        if isinstance(value, nodes.Increment) and not prints:
            return nodes.Assign(value.target, at(start, nodes.Number(1.0, "1")), value.operator)
        return nodes.ExpressionStatement(value, prints)

    def branch(self, keyword: Token) -> nodes.Branch:
        remarks = []
        while (
            keyword.kind != "if" and self.token.kind in _BETWEEN_STATEMENTS
        ):  # the test may stand lines later
            if (passed := self.advance()).kind in _COMMENTS:
                remarks.append(_comment(passed))
        branch = self.with_comments(at(keyword, nodes.Branch(self.expression(), [], inner_comments=remarks)))
        branch.body = self.block()
        return branch

    def if_block(self, keyword: Token) -> nodes.If:
        branches = [self.branch(keyword)]
        while self.token.kind == "elseif":
            branches.append(self.branch(self.advance()))
        return nodes.If(branches, self.block() if self.accept("else") else None)

    def switch_block(self, keyword: Token) -> nodes.Switch:
        switch = self.with_comments(nodes.Switch(self.expression(), []))
        for part in self.block():
            if isinstance(part, nodes.Comment):
                switch.inner_comments.append(part)
            elif not isinstance(part, nodes.Blank):
                raise self.error("syntax error: expected `case`", part)
        while self.token.kind == "case" or (self.token.kind == "otherwise" and switch.otherwise is None):
            if self.accept("otherwise"):
                switch.otherwise = self.block()
            else:
                switch.cases.append(self.branch(self.advance()))
        return switch

    def for_block(self, keyword: Token) -> nodes.For:
        wrapped = self.accept("(")
        if self.token.kind == "[":
            target: Expression = at(self.token, nodes.Matrix([self.targets()]))
        else:
            target = self.binary()
            self.check_assignable(target)
            self.expect("=")
        values = self.expression()
        if wrapped:
            if keyword.kind == "parfor" and self.accept(","):
                self.expression()  # the number of workers, which Octave ignores too
            self.expect(")")
        loop = self.with_comments(nodes.For(target, values, []))
        loop.body = self.block()
        return loop

    def while_block(self, keyword: Token) -> nodes.While:
        loop = self.with_comments(nodes.While(self.expression(), []))
        loop.body = self.block()
        return loop

    def do_block(self, keyword: Token) -> nodes.DoUntil:
        body = self.block()
        if not self.accept("until"):
            raise self.unexpected(f"the `until` of the `do` on line {keyword.line}")
        return self.with_comments(nodes.DoUntil(body, self.expression()))

    def try_block(self, keyword: Token) -> nodes.Try:
        body = self.block()
        if not self.accept("catch"):
            return nodes.Try(body, None, [])
        named = self.token.kind == "name" and self.peek() in _STATEMENT_ENDS
        return nodes.Try(body, self.advance().text if named else None, self.block())

    def unwind_protect_block(self, keyword: Token) -> nodes.UnwindProtect:
        return nodes.UnwindProtect(
            self.block(), self.block() if self.accept("unwind_protect_cleanup") else []
        )

    def function_block(self, keyword: Token) -> nodes.Function:
        outputs = []
        if self.accept("["):
            while not self.accept("]"):
                outputs.append(self.expect("name").text)
                self.accept(",")
            self.expect("=")
        elif self.peek() == "=":
            outputs.append(self.expect("name").text)
            self.advance()
        name = self.expect("name").text
        parameters = self.parameters() if self.token.kind == "(" else []
        function = self.with_comments(nodes.Function(name, parameters, outputs, []))
        function.body = self.block(until_function=not self.functions_end)
        return function
