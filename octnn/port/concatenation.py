"""`[a, b; c, d]`."""

from dataclasses import replace

from octnn.port.code import (
    EMPTY_TEXT,
    Code,
    apply,
    column_major,
    helper,
    infix,
    listed,
    sharing,
    text_literal,
)
from octnn.port.intervals import exactly
from octnn.port.kinds import REALS, TEXT, Form, Kind, Type, mixed
from octnn.port.scope import Scope
from octnn.port.sizes import ZERO, Size, added, same

EMPTY = Code(EMPTY_TEXT, replace(REALS, span=exactly(0)).shaped(Form.MATRIX, ZERO, ZERO))
MOST_PARTS = 16


def matrix(scope: Scope, rows: list[list[Code]]) -> Code:
    if not rows:
        return EMPTY
    items = [item for row in rows for item in row]
    if len(items) == 1 and items[0].type.numeric:
        return replace(items[0], type=replace(items[0].type, diagonal=False))
    if (
        all(item.type.scalar for item in items)
        and len(rows) > 1
        and len({*map(len, rows)} - {1}) == 1 == len({*map(len, rows)})
    ):
        type = mixed([item.type for item in items]).shaped(
            Form.MATRIX, Size.of(len(rows)), Size.of(len(rows[0]))
        )
        return _literal([Code(_list(row)) for row in rows], type)
    if len(rows) == 1:
        return side_by_side(scope, items)
    return stacked(
        scope, [row[0] if len(row) == 1 and not row[0].spread else side_by_side(scope, row) for row in rows]
    )


def side_by_side(scope: Scope, items: list[Code]) -> Code:
    if all(item.type.kind is Kind.TEXT for item in items):
        return _joined_text(items)
    return (
        _along(items, Form.ROW) or _across(scope, items, Form.COLUMN) or _by_runtime(scope, "horzcat", items)
    )


def stacked(scope: Scope, items: list[Code]) -> Code:
    return (
        _along(items, Form.COLUMN) or _across(scope, items, Form.ROW) or _by_runtime(scope, "vertcat", items)
    )


def _list(items: list[Code]) -> str:
    return f"[{listed(*items)}]"


def _literal(items: list[Code], type: Type) -> Code:
    return replace(apply("np.array", _list(items), type=type), made_by=("array", Code(_list(items))))


def _joined_text(items: list[Code]) -> Code:
    literals = [item.type.literal for item in items if item.type.literal is not None and not item.views]
    if len(literals) == len(items):
        return text_literal("".join(literals))
    total = items[0]
    for item in items[1:]:
        total = infix(total, "+", item, TEXT)
    return total


def _along(items: list[Code], form: Form) -> Code | None:
    """Scalars and vectors, end to end."""
    types = [item.type for item in items]
    if any(each.form not in (Form.SCALAR, form) for each in types):
        return None
    type = mixed(types).along(form, added(*(each.count for each in types)))
    if all(each.scalar for each in types):
        code = _literal(items, type)
        # A rule that takes one part drops the others, and with them any check that they make.
        is_loose = len(items) <= MOST_PARTS and all(each.is_pure for each in items)
        return replace(code, parts=tuple(items)) if is_loose else code
    pieces = [Code(_list([item])) if item.type.scalar else item for item in items]
    return apply("np.concatenate", _list(pieces), type=type)


def _across(scope: Scope, items: list[Code], form: Form) -> Code | None:
    """Matrices and vectors, where no piece may be one of the empties that Octave skips."""
    types = [item.type for item in items]
    if any(each.form not in (Form.MATRIX, form) for each in types):
        return None
    sizes = [
        (each.rows, each.columns) if form is Form.COLUMN else (each.columns, each.rows) for each in types
    ]
    shared, summed = sizes[0][0], added(*(size for _, size in sizes))
    agree = all(same(size, shared) for size, _ in sizes)
    if not agree and not all(scope.at_least(size, 1) for pair in sizes for size in pair):
        return None
    scope.settle(*items)
    if form is Form.COLUMN:
        code = apply("np.column_stack", _list(items), type=mixed(types).shaped(Form.MATRIX, shared, summed))
        return column_major(code) if scope.by_columns else code
    return apply("np.vstack", _list(items), type=mixed(types).shaped(Form.MATRIX, summed, shared))


def _by_runtime(scope: Scope, name: str, items: list[Code]) -> Code:
    scope.settle(*items)
    code = helper(name, *items, type=mixed([item.type for item in items]).from_runtime())
    return code if code.type.numeric else replace(sharing(code, *items), fresh=True)
