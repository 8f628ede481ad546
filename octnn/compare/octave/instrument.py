"""Octave code with calls put into it, through which it can be watched or disturbed. No line moves."""

from bisect import bisect_left
from collections.abc import Iterator

from octnn.syntax import SourceError, nodes, parse
from octnn.syntax.lexer import Lexer

_STATEMENT_ENDS = {";", ",", "newline", "trailing", "eof", "end", "else", "elseif"}
# Their rounding errors amount to a small change of the matrix, however plain its entries are.
_FACTORISING = {"inv", "inverse", "pinv", "chol", "cholinv", "det", "lu", "qr", "linsolve", "expm", "polyfit"}
_FACTORISING |= {"eig", "svd", "cond", "roots", "null", "mldivide", "sqrtm", "logm"}
_NO_STEPS = nodes.Comment, nodes.Blank, nodes.Function, nodes.Branch
_STRAIGHT = nodes.Assign, nodes.MultiAssign, nodes.ExpressionStatement, nodes.Declaration
_COMPUTED = nodes.Binary, nodes.Index, nodes.Paren, nodes.Transpose, nodes.Matrix, nodes.Unary

Place = tuple[int, int]


class _Editor:
    def __init__(self, text: str) -> None:
        self._text = text
        self._insertions: list[tuple[Place, int, str]] = []
        try:
            self.nodes = list(nodes.walk(parse(text)))
            self._tokens = list(Lexer(text).tokens())
        except SourceError:
            self.nodes, self._tokens = [], []
        self._places = [(token.line, token.column) for token in self._tokens]

    def insert(self, place: Place, text: str) -> None:
        """Of two at one place, the earlier stands first."""
        self._insertions.append((place, len(self._insertions), text))

    def end_of(self, start: Place) -> Place:
        """Where the statement, or the argument, that starts here ends."""
        depth = 0
        for index in range(bisect_left(self._places, start), len(self._tokens)):
            kind = self._tokens[index].kind
            depth += (kind in ("(", "[", "{")) - (kind in (")", "]", "}"))
            if depth < 0 or (depth == 0 and kind in _STATEMENT_ENDS):
                return self._places[index]
        return self._places[-1]

    def edited(self) -> str:
        lines = [*self._text.split("\n"), ""]
        for (line, column), _, text in sorted(self._insertions, reverse=True):
            lines[line - 1] = lines[line - 1][: column - 1] + text + lines[line - 1][column - 1 :]
        return "\n".join(lines)


def _start(node: nodes.Node) -> Place:
    while isinstance(node, nodes.Binary | nodes.Range):
        node = node.left if isinstance(node, nodes.Binary) else node.start
    return node.line, node.column


def assigned(statement: nodes.Assign | nodes.MultiAssign) -> Iterator[str]:
    for target in [statement.target] if isinstance(statement, nodes.Assign) else statement.targets:
        while hasattr(target, "base"):
            target = target.base
        if isinstance(target, nodes.Name):
            yield target.name


def noting_assignments(text: str) -> str:
    """With a call of `__octnn_note__` after each assignment."""
    editor = _Editor(text)
    for statement in editor.nodes:
        if isinstance(statement, nodes.Assign | nodes.MultiAssign):
            notes = (f'; __octnn_note__ ({statement.line}, "{name}", {name})' for name in assigned(statement))
            editor.insert(editor.end_of(_start(statement)), "".join(notes) + " ")
    return editor.edited()


def marking_statements(text: str, first: int = 1, only_blocks: bool = False) -> tuple[str, list[int]]:
    """With each statement, or each block's first, setting its entry of a global row; and their lines."""
    editor = _Editor(text)
    lines: list[int] = []
    for node in editor.nodes:
        for role in "body", "otherwise", "handler", "cleanup":
            block = getattr(node, role, None) if not isinstance(node, nodes.Lambda) else None
            steps = [each for each in block or () if not isinstance(each, _NO_STEPS)]
            for place, step in enumerate(steps):
                if not (only_blocks and place and isinstance(steps[place - 1], _STRAIGHT)):
                    mark = f" global __octnn_hits__; __octnn_hits__({first + len(lines)}) = 1; "
                    editor.insert(_start(step), mark)
                    lines.append(step.line)
    return editor.edited(), lines


def jittering(text: str) -> str:
    """With rounding errors put into what is assigned, added to, subtracted from, or factorised."""
    editor = _Editor(text)
    # A range would change its length, so neither it nor what it is made of is touched.
    spared = set(nodes.walk(*(each for each in editor.nodes if isinstance(each, nodes.Range))))
    limits = {each.name for each in spared if isinstance(each, nodes.Name)}
    for node in editor.nodes:
        if isinstance(node, nodes.Assign) and getattr(node.target, "name", None) in limits:
            spared.update(nodes.walk(node))
        operand, moves_all = _operand_to_jitter(node) if node not in spared else (None, False)
        if operand and _may_round(operand, is_whole_statement=isinstance(node, nodes.Assign)):
            end = (
                (node.line, node.column) if isinstance(node, nodes.Binary) else editor.end_of(_start(operand))
            )
            editor.insert(_start(operand), "__octnn_jitter__(")
            editor.insert(end, ", true)" if moves_all else ")")
    return editor.edited()


def _operand_to_jitter(node: nodes.Node) -> tuple[nodes.Node | None, bool]:
    """With whether its plain numbers are to move too."""
    match node:
        case nodes.Assign(value=nodes.Matrix(rows=[])):  # It may delete.
            return None, False
        case nodes.Assign(value=value) if isinstance(value, _COMPUTED):
            return value, False
        case nodes.Binary(operator="+" | "-" | "\\"):
            return node.left, node.operator == "\\"
        case nodes.Index(nodes.Name(name), [first, *_], command=False) if name in _FACTORISING:
            return first, True
    return None, False


def _may_round(operand: nodes.Node, is_whole_statement: bool) -> bool:
    if isinstance(operand, nodes.Number | nodes.String | nodes.Colon):
        return False
    return is_whole_statement or not any(isinstance(each, nodes.End) for each in nodes.walk(operand))
