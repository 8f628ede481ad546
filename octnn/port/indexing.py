"""Reading and writing `X(i, j)`."""

from dataclasses import dataclass, replace

from octnn.port.code import COLON, Code, apply, as_matrix, element_count, extent, helper, sharing
from octnn.port.kinds import UNKNOWN, Form, Kind, Type, size_type
from octnn.port.scope import Scope
from octnn.port.sizes import same
from octnn.port.subscripts import Picks, Subscript, for_runtime, subscript


@dataclass(frozen=True)
class Place:
    """A part of an array, in NumPy's own notation."""

    text: str
    type: Type
    subscripts: tuple[Subscript, ...]


def end_of(base: Code, position: int, count: int) -> Code:
    """What `end` means in one of `count` subscripts, from 0."""
    if base.type.plain and count <= 2:
        return replace(element_count(base) if count == 1 else extent(base, position), is_end=True)
    where = [] if count == 1 else [str(position + 1), str(count)]
    return apply("int", helper("end", base, *where), type=size_type(None))


def flattened(code: Code) -> Code | None:
    """`X(:)`."""
    type = code.type
    if type.scalar:
        return code
    if type.vector:
        return code.typed(type.along(Form.COLUMN, type.count))
    if type.form is Form.MATRIX:
        flat = code.view(f'{code.atom}.ravel(order="F")', type.along(Form.COLUMN, type.count))
        return replace(flat, made_by=("ravel", code))
    if type.numeric:
        return code.view(f'np.ravel({code.accepted}, order="F")', type.along(Form.COLUMN, None))
    return None


def read(scope: Scope, base: Code, arguments: list[Code]) -> Code:
    if arguments == [COLON] and (flat := flattened(base)):
        return flat
    if base.type.numeric and (not arguments or (base.type.scalar and all(map(_is_only, arguments)))):
        return base
    if base.parts and len(arguments) == 1 and arguments[0].type.constant in range(1, len(base.parts) + 1):
        return base.parts[int(arguments[0].type.span.low) - 1]
    place = _place(scope, base, arguments, reading=True)
    if place is None:
        scope.settle(base, *arguments)
        code = helper("index", base, *runtime_subscripts(scope, arguments), type=base.type.from_runtime())
        if (
            base.type.numeric
            and arguments
            and all(each.type.scalar and each.type.kind is not Kind.BOOL for each in arguments)
        ):
            return code.typed(code.type.shaped(Form.SCALAR))
        may_be_call = base.type.kind in (Kind.UNKNOWN, Kind.HANDLE)
        return sharing(code, *arguments) if may_be_call else code
    if any(each.picks is Picks.LIST for each in place.subscripts):
        return Code(place.text, place.type)
    return base.view(place.text, place.type)


def runtime_subscripts(scope: Scope, arguments: list[Code]) -> list[str]:
    for each in arguments:
        scope.needs_class(each)
    return [for_runtime(each) for each in arguments]


def write(scope: Scope, base: Code, arguments: list[Code], value: Code) -> str | None:
    """The target for NumPy's own assignment, where Octave would neither grow nor convert the array."""
    mine, theirs = base.type, value.type
    if not theirs.plain or (mine.kind is Kind.BOOL and theirs.kind is not Kind.BOOL):
        return None
    if theirs.scalar and mine.form is Form.MATRIX and len(arguments) == 1:
        mask = arguments[0].type
        if mask.kind is Kind.BOOL and mask.form is Form.MATRIX and _same_shape(mask, mine):
            return f"{base.atom}[{arguments[0].text}]"
    place = _place(scope, base, arguments, reading=False)
    if place is None or not all(each.inside for each in place.subscripts):
        return None
    # A colon takes its size from the value where the array is 0x0.
    if len(arguments) == 2 and not (scope.at_least(mine.rows, 1) or scope.at_least(mine.columns, 1)):
        return None if any(each.text == ":" for each in place.subscripts) else _fitting(scope, place, theirs)
    if ".flat[" in place.text and not place.type.scalar:
        return None  # `flat` repeats a value that is too short
    return _fitting(scope, place, theirs)


def _fitting(scope: Scope, place: Place, value: Type) -> str | None:
    if value.scalar or (value.vector and place.type.vector):
        return place.text
    if value.form is place.type.form is Form.MATRIX and _same_shape(value, place.type):
        return place.text
    return None


def _same_shape(a: Type, b: Type) -> bool:
    return same(a.rows, b.rows) and same(a.columns, b.columns)


def _is_only(code: Code) -> bool:
    """Whether it picks the one row, or column, of an axis that has only one."""
    return code is COLON or (code.type.constant == 1 and code.type.kind is not Kind.BOOL)


def _place(scope: Scope, base: Code, arguments: list[Code], reading: bool) -> Place | None:
    type = base.type
    if not type.plain or type.scalar:
        return None
    if len(arguments) == 1:
        return _linear_place(scope, base, arguments[0], reading)
    if len(arguments) != 2:
        return None
    scope.settle(base)
    if type.vector and _is_only(arguments[type.form is Form.COLUMN]):
        only = subscript(scope, arguments[type.form is Form.ROW], type.count, reading)
        return _vector_place(base, only) if only else None
    rows = subscript(scope, arguments[0], type.rows, reading)
    columns = subscript(scope, arguments[1], type.columns, reading)
    if rows is None or columns is None:
        return None
    form = {
        (True, True): Form.SCALAR,
        (True, False): Form.ROW,
        (False, True): Form.COLUMN,
        (False, False): Form.MATRIX,
    }[rows.picks is Picks.ONE, columns.picks is Picks.ONE]
    index = f"{rows.text}, {columns.text}"
    if rows.picks is columns.picks is Picks.LIST:
        index = f"np.ix_({index})"
        if not (rows.inside and columns.inside):  # beside an empty list, NumPy would not check the other
            index = f"{rows.text}, :][:, {columns.text}"
    return Place(
        f"{as_matrix(base).atom}[{index}]", type.shaped(form, rows.count, columns.count), (rows, columns)
    )


def _vector_place(base: Code, only: Subscript) -> Place:
    form = Form.SCALAR if only.picks is Picks.ONE else base.type.form
    return Place(f"{base.atom}[{only.text}]", base.type.along(form, only.count), (only,))


def _linear_place(scope: Scope, base: Code, argument: Code, reading: bool) -> Place | None:
    type = base.type
    only = subscript(scope, argument, type.count, reading)
    if only is None:
        return None
    if type.form is Form.MATRIX:
        # A vector index gives its own orientation, unless the matrix happens to be a vector too.
        if only.picks is not Picks.ONE and not (
            scope.at_least(type.rows, 2) and scope.at_least(type.columns, 2)
        ):
            return None
        return Place(f"{base.atom}.T.flat[{only.text}]", type.along(only.form, only.count), (only,))
    place = _vector_place(base, only)
    if not reading or only.form in (Form.SCALAR, type.form) or scope.at_least(type.count, 2):
        return place
    # The result lies as the vector does, unless that has just one element: then it lies as the index does.
    if only.distinct and scope.at_least(only.count, 1):
        return place
    if only.distinct and type.count in scope.assumed_sizes:
        return replace(place, type=replace(place.type, turns=type.count))
    return None


def after_put(base: Type, value: Type) -> Type:
    """Of an array after the runtime has written a value into it."""
    if not (base.numeric and value.numeric) or (base.kind is Kind.BOOL and value.kind is not Kind.BOOL):
        return UNKNOWN
    span = base.span.hull(value.span)
    grown = span._replace(low=min(span.low, 0), high=max(span.high, 0))
    return replace(base.from_runtime(), span=grown)
