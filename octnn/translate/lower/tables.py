"""A table that is written one entry a statement, as one assignment of a matrix."""

import itertools

from octnn.syntax import nodes
from octnn.translate.lower.rewriting import placed

FEWEST_ENTRIES = 12


def _entry(node: nodes.Statement) -> tuple[str, tuple[int, ...]] | None:
    match node:
        case nodes.Assign(
            nodes.Index(nodes.Name(name), arguments),
            nodes.Number(float()) | nodes.Unary("-", nodes.Number(float())),
            None,
            False,
        ):
            numbers = [
                each.value for each in arguments if isinstance(each, nodes.Number) and not each.integer_class
            ]
            places = tuple(
                int(each) for each in numbers if isinstance(each, float) and each.is_integer() and each >= 1
            )
            return (name, places) if len(places) == len(arguments) == 2 and not node.comment else None
    return None


def with_tables(body: nodes.Block) -> nodes.Block:
    merged: nodes.Block = []
    for name, group in itertools.groupby(body, lambda node: (_entry(node) or ("",))[0]):
        run = list(group)
        merged += (name and len(run) >= FEWEST_ENTRIES and _table(name, run)) or run
    return merged


def _table(name: str, run: nodes.Block) -> nodes.Block | None:
    """None unless the entries fill a rectangle."""
    values = {
        entry[1]: node.value for node in run if isinstance(node, nodes.Assign) and (entry := _entry(node))
    }
    rows, columns = (range(min(each), max(each) + 1) for each in zip(*values, strict=True))
    if len(rows) * len(columns) != len(values):
        return None
    ends = [[nodes.Number(float(end), str(end)) for end in (each[0], each[-1])] for each in (rows, columns)]
    target = placed(
        run[0], nodes.Index(nodes.Name(name), [nodes.Range(first, None, last) for first, last in ends])
    )
    table = nodes.Matrix([[values[row, column] for column in columns] for row in rows], line=run[0].line)
    return [nodes.Assign(target, table, line=run[0].line, column=run[0].column)]
