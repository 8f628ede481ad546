"""An expression as Octave's `func2str` spells it."""

from octnn.syntax import nodes

_ESCAPES = str.maketrans(
    {
        "\\": "\\\\",
        '"': '\\"',
        "\n": "\\n",
        "\t": "\\t",
        "\r": "\\r",
        "\a": "\\a",
        "\b": "\\b",
        "\f": "\\f",
        "\v": "\\v",
    }
)


def unparse(node: nodes.Node, tight: bool = False) -> str:
    """Directly within a matrix or a cell, `tight`: no space goes before an index."""

    def inner(child: nodes.Node) -> str:
        return unparse(child, tight)

    gap = "" if tight else " "
    match node:
        case nodes.Paren(child):
            return f"({inner(child)})"
        case nodes.Unary(operator, operand):
            return operator + inner(operand)
        case nodes.Transpose(operand, conjugate):
            return inner(operand) + ("'" if conjugate else ".'")
        case nodes.Binary(operator, left, right):
            return f"{inner(left)} {operator} {inner(right)}"
        case nodes.Range():
            return ":".join(map(inner, nodes.children(node)))
        case nodes.Index(base, arguments):
            return f"{inner(base)}{gap}({', '.join(map(unparse, arguments))})"
        case nodes.CellIndex(base, arguments):
            return f"{inner(base)}{gap}{{{', '.join(map(unparse, arguments))}}}"
        case nodes.Field(base, name):
            return f"{inner(base)}.{name}"
        case nodes.DynamicField(base, name):
            return f"{inner(base)}.({unparse(name)})"
        case nodes.Matrix(rows) | nodes.Cell(rows):
            text = "; ".join(", ".join(unparse(item, True) for item in row) for row in rows)
            return f"[{text}]" if isinstance(node, nodes.Matrix) else f"{{{text}}}"
        case nodes.Lambda(parameters, body):
            return f"@({', '.join(map(unparse, parameters))}) {unparse(body)}"
    return _token(node)


def _token(node: nodes.Node) -> str:
    match node:
        case nodes.Number(text=text) | nodes.Name(text) | nodes.Parameter(text):
            return text
        case nodes.String(value, double_quoted):
            return f'"{value.translate(_ESCAPES)}"' if double_quoted else f"'{value}'"
        case nodes.Handle(name):
            return f"@{name}"
    return "end" if isinstance(node, nodes.End) else ":"
