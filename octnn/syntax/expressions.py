"""Expressions, by precedence climbing."""

import re

from octnn.syntax import nodes, words
from octnn.syntax.cursor import Cursor, at
from octnn.syntax.lexer import Token
from octnn.syntax.nodes import Expression

_LEVELS = ["||", "&&", "|", "&", "< <= == != >= >", ":", "+ -", "* / \\ .* ./ .\\"]
_PRECEDENCE = {operator: level for level, line in enumerate(_LEVELS, 1) for operator in line.split()}
_PREFIXES = {"-", "+", "!", "++", "--"}
_ACCESSES = nodes.Index | nodes.CellIndex | nodes.Field | nodes.DynamicField
_RADIX = re.compile(r"0([xb])([0-9a-f]+)(?:([su])(\d+))?")


def is_assignable(target: Expression) -> bool:
    while isinstance(target, _ACCESSES):
        target = target.base
    return isinstance(target, nodes.Name)


class ExpressionParser(Cursor):
    def expression(self) -> Expression:
        if (start := self.token).kind == "[" and self.opens_targets():
            targets = at(start, nodes.Matrix([self.targets()]))
            self.descend()
            value = self.expression()
            self.depth -= 1
            return at(start, nodes.AssignExpression(targets, value))
        target = self.binary()
        if self.token.kind != "=" and self.token.kind not in words.UPDATES:
            return target
        return self.assignment(target)

    def opens_targets(self) -> bool:
        ahead, depth = 1, 1
        while depth and (kind := self.peek(ahead)) != "eof":
            depth += (kind == "[") - (kind == "]")
            ahead += 1
        return self.peek(ahead) == "="

    def targets(self) -> list[Expression]:
        self.expect("[")
        targets: list[Expression] = []
        while not targets or self.token.kind != "]":
            if self.token.kind == "!":
                targets.append(at(self.advance(), nodes.Ignored()))
            else:
                targets.append(self.binary())
                self.check_assignable(targets[-1])
            self.accept(",")
        self.advance()
        self.expect("=")
        return targets

    def assignment(self, target: Expression) -> nodes.AssignExpression:
        if isinstance(target, nodes.Matrix):
            raise self.error("an assignment to [...] must have a plain =", target)
        self.check_assignable(target)
        operator = self.advance().kind[:-1] or None
        self.descend()
        value = self.expression()
        self.depth -= 1
        return at(target, nodes.AssignExpression(target, value, operator))

    def check_assignable(self, target: Expression) -> None:
        if not is_assignable(target):
            raise self.error("syntax error: this cannot be assigned to", target)

    def binary(self, weakest: int = 1) -> Expression:
        left, links = self.unary(), 0
        while (level := _PRECEDENCE.get(self.token.kind, 0)) >= weakest:
            links = self.lengthen(links)
            operator = self.advance()
            right = self.binary(level + 1)
            if operator.kind != ":":
                left = at(operator, nodes.Binary(operator.kind, left, right))
            elif not self.accept(":"):
                left = at(left, nodes.Range(left, None, right))
            else:
                left = at(left, nodes.Range(left, right, self.binary(level + 1)))
                if self.token.kind == ":":
                    raise self.error("syntax error: a range has at most three parts", self.token)
        return left

    def unary(self, exponent: bool = False) -> Expression:
        """An operand. An exponent stops before the next `^` or `'`: `2^-a'` is `(2^(-a))'`."""
        if self.token.kind not in _PREFIXES:
            return self.postfix(exponent)
        self.descend()
        operator = self.advance()
        operand = self.unary(exponent)
        self.depth -= 1
        if operator.kind in ("++", "--"):
            self.check_assignable(operand)
            return at(operator, nodes.Increment(operand, operator.kind[0], prefix=True))
        return at(operator, nodes.Unary(operator.kind, operand))

    def postfix(self, exponent: bool) -> Expression:
        start = self.token
        value, links = self.primary(), 0
        while True:
            kind = self.token.kind
            if kind == "(":
                value = at(start, nodes.Index(value, self.arguments(")")))
            elif kind == "{":
                value = at(start, nodes.CellIndex(value, self.arguments("}")))
            elif kind == ".":
                self.advance()
                if self.token.kind == "(":
                    value = at(start, nodes.DynamicField(value, self.parenthesised()))
                else:
                    value = at(start, nodes.Field(value, self.expect("name").text))
            elif kind in ("++", "--"):
                self.check_assignable(value)
                value = at(start, nodes.Increment(value, self.advance().kind[0], prefix=False))
            elif kind in ("'", ".'") and not exponent:
                value = at(start, nodes.Transpose(value, conjugate=self.advance().kind == "'"))
            elif kind in ("^", ".^") and not exponent:
                value = at(self.advance(), nodes.Binary(kind, value, self.unary(exponent=True)))
            else:
                return value
            links = self.lengthen(links)

    def primary(self) -> Expression:
        token = self.token
        match token.kind:
            case "name":
                return at(token, nodes.Name(self.advance().text))
            case "number":
                return at(token, self.number(self.advance()))
            case "string":
                return at(token, nodes.String(words.unquote(self.advance().text), token.text[0] == '"'))
            case "last":
                return at(self.advance(), nodes.End())
            case "(":
                return at(token, nodes.Paren(self.parenthesised()))
            case "[":
                return at(token, nodes.Matrix(self.rows("]")))
            case "{":
                return at(token, nodes.Cell(self.rows("}")))
            case "@":
                return at(self.advance(), self.handle())
        raise self.unexpected("a value")

    def number(self, token: Token) -> nodes.Number:
        spelling = token.text.replace("_", "").lower()
        if not (radix := _RADIX.fullmatch(spelling)):
            value = float(spelling.rstrip("ij").replace("d", "e"))
            return nodes.Number(complex(0, value) if spelling[-1] in "ij" else value, token.text)
        base, digits, sign, size = radix.groups()
        written = len(digits) * (4 if base == "x" else 1)
        bits = int(size or next((bits for bits in (8, 16, 32) if written <= bits), 64))
        if written > bits:
            raise self.error(f"this number has too many digits for {bits} bits", token)
        whole = int(digits, 16 if base == "x" else 2)
        if sign == "s":
            return nodes.Number(whole - (whole >> (bits - 1) << bits), token.text, f"int{bits}")
        return nodes.Number(whole, token.text, f"uint{bits}")

    def open(self) -> Token:
        self.descend()
        return self.advance()

    def close(self, closer: str, opener: Token) -> None:
        if self.token.kind == "eof" or (self.token.kind != closer and self.token.line > opener.line):
            found = f"no `{closer}` by line {self.token.line}"
            raise self.error(f"syntax error: this `{opener.text}` is not closed: there is {found}", opener)
        self.expect(closer)
        self.depth -= 1

    def parenthesised(self) -> Expression:
        opener = self.open()
        inner = self.expression()
        self.close(")", opener)
        return inner

    def arguments(self, closer: str) -> list[Expression]:
        opener = self.open()
        found: list[Expression] = []
        while self.accept(",") if found else self.token.kind != closer:
            bare_colon = self.token.kind == ":" and self.peek() in (",", closer)
            found.append(at(self.advance(), nodes.Colon()) if bare_colon else self.expression())
        self.close(closer, opener)
        return found

    def rows(self, closer: str) -> list[list[Expression]]:
        opener = self.open()
        rows: list[list[Expression]] = [[]]
        self.accept(",")
        while self.token.kind not in (closer, "eof") and self.token.kind not in words.KEYWORDS:
            if self.accept(";"):
                rows.append([])
                self.accept(",")
                continue
            rows[-1].append(self.expression())
            if not self.accept(",") and self.token.kind != ";":
                break
        self.close(closer, opener)
        return [row for row in rows if row]

    def handle(self) -> Expression:
        if self.token.kind != "(":
            name = self.expect("name").text
            while self.accept("."):
                name += "." + self.expect("name").text
            return nodes.Handle(name)
        opener, parameters = self.token, self.parameters()
        if any(each.default for each in parameters):
            raise self.error("octnn cannot read default values in an anonymous function", opener)
        self.descend()
        body = self.binary()
        self.depth -= 1
        return nodes.Lambda(parameters, body)

    def parameters(self) -> list[nodes.Parameter]:
        opener = self.open()
        found: list[nodes.Parameter] = []
        while self.accept(",") if found else self.token.kind != ")":
            found.append(
                at(self.advance(), nodes.Parameter("~")) if self.token.kind == "!" else self.variable()
            )
        self.close(")", opener)
        return found

    def variable(self) -> nodes.Parameter:
        name = self.expect("name")
        return at(name, nodes.Parameter(name.text, self.expression() if self.accept("=") else None))
