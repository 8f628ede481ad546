"""Making arrays, asking for their sizes, and rearranging them."""

import math
import sys
from dataclasses import replace

from octnn.port import concatenation
from octnn.port.code import (
    Code,
    apply,
    arranged,
    as_diagonal,
    as_matrix,
    element_count,
    extent,
    infix,
    listed,
    simplest,
    whole,
)
from octnn.port.intervals import EVERYTHING, NOT_NEGATIVE, UNIT, Interval, exactly
from octnn.port.kinds import (
    REALS,
    SIZE_BITS,
    TRUTH,
    TRUTHS,
    Form,
    Kind,
    Type,
    real_constant,
    size_type,
)
from octnn.port.ranges import first_element
from octnn.port.rules.table import Call, rule
from octnn.port.sizes import ONE, Size, multiplied, same

CONSTANTS = {
    "pi": ("np.pi", math.pi),
    "e": ("np.e", math.e),
    "Inf": ("np.inf", math.inf),
    "inf": ("np.inf", math.inf),
    "NaN": ("np.nan", math.nan),
    "nan": ("np.nan", math.nan),
    "eps": ("np.finfo(float).eps", sys.float_info.epsilon),
    "realmax": ("np.finfo(float).max", sys.float_info.max),
    "realmin": ("np.finfo(float).tiny", sys.float_info.min),
}
FILLS = {
    "zeros": ("np.zeros({})", replace(REALS, span=exactly(0))),
    "ones": ("np.ones({})", replace(REALS, span=exactly(1))),
    "false": ("np.zeros({}, dtype=bool)", TRUTHS),
    "true": ("np.ones({}, dtype=bool)", TRUTHS),
    **dict.fromkeys(["NaN", "nan"], ("np.full({}, np.nan)", REALS)),
    **dict.fromkeys(["Inf", "inf"], ("np.full({}, np.inf)", REALS)),
}
POSITIONS = Type(Kind.INT, span=Interval(1, 2**40, True), least=ONE, bits=SIZE_BITS)


@rule(*CONSTANTS, "true", "false")
def constant(call: Call) -> Code | None:
    if call.args:
        return None
    if call.name in ("true", "false"):
        return Code(call.name.title(), TRUTH)
    text, value = CONSTANTS[call.name]
    return Code(text, real_constant(value))


def dimensions(call: Call, arguments: list[Code]) -> tuple[Code, Code] | None:
    """The rows and columns that `zeros`' arguments ask for, as ints that are not negative."""
    if len(arguments) == 1:
        arguments = list(arguments[0].parts) or arguments * 2 * arguments[0].is_pure
    elif call.name in ("zeros", "ones"):
        arguments = [
            first_element(each) if each.made_by and each.made_by[0] == "size" else each for each in arguments
        ]
    if len(arguments) != 2 or not all(each.type.whole for each in arguments):
        return None
    rows, columns = (
        each
        if each.type.never_below(0) or call.scope.at_least(each.type.least, 0)
        else apply("max", each, "0", type=size_type(None))
        for each in arguments
    )
    return rows, columns


def laid_out(elements: Type, rows: Code, columns: Code) -> tuple[Type, list[Code]]:
    """The type of an array of these sizes, and its NumPy shape."""
    if columns.text == "1":
        return elements.along(Form.COLUMN, rows.type.value), [rows]
    if rows.text == "1":
        return elements.along(Form.ROW, columns.type.value), [columns]
    return elements.shaped(Form.MATRIX, rows.type.value, columns.type.value), [rows, columns]


def _shape_text(shape: list[Code]) -> str:
    return shape[0].text if len(shape) == 1 else f"({listed(*shape)})"


@rule(*FILLS)
def filled(call: Call) -> Code | None:
    template, elements = FILLS[call.name]
    made_by = call.args[0].made_by if len(call.args) == 1 else None
    if made_by and made_by[0] == "size" and made_by[1].type.form not in (Form.SCALAR, Form.ANY):
        model = made_by[1]
        type = model.type.holding(elements.kind, elements.span)
        return Code(template.format(f"{model.atom}.shape"), type)
    sizes = dimensions(call, call.args)
    if sizes is None:
        return None
    if sizes[0].text == sizes[1].text == "1" and call.name in ("zeros", "ones"):
        return Code(f"{elements.span.low:.1f}", real_constant(elements.span.low))
    type, shape = laid_out(elements, *sizes)
    return Code(template.format(_shape_text(shape)), type)


@rule("eye")
def eye(call: Call) -> Code | None:
    sizes = dimensions(call, call.args)
    if sizes is None:
        return None
    rows, columns = sizes
    type = replace(REALS, span=UNIT).shaped(Form.MATRIX, rows.type.value, columns.type.value)
    code = as_diagonal(apply("np.eye", *[rows, columns][: 1 + (rows.text != columns.text)], type=type))
    return replace(code, made_by=("eye", code))


@rule("rand", "randn")
def random(call: Call) -> Code | None:
    elements = replace(REALS, span=UNIT if call.name == "rand" else EVERYTHING)
    if not call.args:
        return call.by_runtime(elements.shaped(Form.SCALAR))
    sizes = dimensions(call, call.args)
    return sizes and arranged(call.by_runtime(elements), laid_out(elements, *sizes)[0])


@rule("randi")
def randi(call: Call) -> Code | None:
    if len(call.args) != 1 or not call.types[0].whole:
        return None
    type = replace(POSITIONS, most=call.types[0].most, bits=call.types[0].bits, native=True)
    return apply("int", call.by_runtime(), type=type.shaped(Form.SCALAR))


@rule("randperm")
def randperm(call: Call) -> Code | None:
    if not call.args or not all(each.whole for each in call.types):
        return None
    type = replace(POSITIONS, most=call.types[0].most).along(Form.ROW, call.types[-1].value)
    return Code(f"np.ravel({call.by_runtime().text}).astype(int)", type)


@rule("linspace")
def linspace(call: Call) -> Code | None:
    """The runtime's, as the last digits of NumPy's differ, and ranges are often compared with ==."""
    if len(call.args) == 3 and all(each.scalar for each in call.types) and call.types[2].whole:
        count = call.types[2].value if call.types[2].never_below(1) else None
        return arranged(call.by_runtime(), REALS.along(Form.ROW, count))
    return None


def _is_measurable(array: Code) -> bool:
    """A scalar's size needs no code, but the scalar must still be computed: that may raise."""
    return array.type.plain and (not array.type.scalar or array.text.isidentifier())


def _extent(array: Code, axis: int) -> Code | None:
    found = extent(array, axis) if array.type.plain else None
    return found if found and (array.text in found.text or array.text.isidentifier()) else None


@rule("size")
def size(call: Call) -> Code | None:
    if not call.args or len(call.args) > 2:
        return None
    array, *axis = call.args
    if array.type.form is Form.LIKE and not axis and call.nargout <= 1:
        return Code(f"{array.atom}.shape", Type(form=Form.LIKE), made_by=("size", array))
    call.scope.settle(array)
    if axis:
        if axis[0].type.constant in (1, 2) and (found := _extent(array, int(axis[0].type.span.low) - 1)):
            return found
        return apply("int", call.by_runtime(), type=size_type(None)) if axis[0].type.scalar else None
    if not _is_measurable(array) or call.nargout > 2:
        if call.nargout > 1:
            return Code(f"map(int, {call.by_runtime().text})", outputs=(size_type(None),) * call.nargout)
        return replace(call.by_runtime(replace(REALS, span=NOT_NEGATIVE)), made_by=("size", array))
    parts = extent(array, 0), extent(array, 1)
    is_matrix = array.type.form is Form.MATRIX
    if call.nargout == 2:
        return Code(
            f"{array.atom}.shape" if is_matrix else f"({listed(*parts)})",
            outputs=(parts[0].type, parts[1].type),
        )
    row = concatenation.side_by_side(call.scope, list(parts))
    if not array.is_pure:
        row = replace(row, parts=())
    return replace(
        row, text=f"np.array({array.atom}.shape)" if is_matrix else row.text, made_by=("size", array)
    )


@rule("numel", "length", "rows", "columns", "ndims", "nnz", "numfields")
def count(call: Call) -> Code | None:
    if len(call.args) != 1:
        return None
    [array] = call.args
    type = array.type
    if call.name in ("rows", "columns") and (found := _extent(array, int(call.name == "columns"))):
        call.scope.settle(array)
        return found
    if _is_measurable(array) and (
        call.name == "numel" or (call.name == "length" and type.form is not Form.MATRIX)
    ):
        return element_count(array)
    if type.form is Form.MATRIX and call.name == "length" and call.scope.at_least(type.count, 1):
        return apply(
            "max",
            f"{array.atom}.shape",
            type=size_type(type.rows if same(type.rows, type.columns) else Size.unknown(1)),
        )
    if type.plain and call.name == "nnz":
        return apply("np.count_nonzero", array, type=size_type(None))
    return apply("int", call.by_runtime(), type=size_type(None))


@rule("isempty")
def isempty(call: Call) -> Code | None:
    if len(call.args) == 1 and call.types[0].scalar and _is_measurable(call.args[0]):
        return Code("False", TRUTH)
    if len(call.args) == 1 and call.types[0].plain and not call.types[0].scalar:
        return infix(element_count(call.args[0]), "==", whole(0), TRUTH)
    return None


@rule("reshape")
def reshape(call: Call) -> Code | None:
    if len(call.args) < 2 or not call.types[0].numeric:
        return None
    array, *wanted = call.args
    wanted = list(wanted[0].parts) if len(wanted) == 1 else wanted
    free = [each is concatenation.EMPTY for each in wanted]
    fixed = [each.type for each in wanted if each is not concatenation.EMPTY]
    if (
        len(wanted) != 2
        or not fixed
        or not all(each.whole and each.never_below(int(any(free))) for each in fixed)
    ):
        return None
    rows, columns = (
        Code("-1", size_type(None)) if is_free else each for each, is_free in zip(wanted, free, strict=True)
    )
    if not array.type.plain or array.type.scalar:
        return arranged(call.by_runtime(), laid_out(array.type.from_runtime(), rows, columns)[0])
    type, shape = laid_out(array.type, rows, columns)
    return array.view(f'{array.atom}.reshape({listed(*shape)}, order="F")', type)


@rule("repmat")
def repmat(call: Call) -> Code | None:
    if len(call.args) < 2 or not call.types[0].plain or not (times := dimensions(call, call.args[1:])):
        return None
    array, old = call.args[0], call.types[0]
    call.scope.settle(array)
    if old.scalar:
        type, shape = laid_out(old, *times)
        return apply("np.full", _shape_text(shape), array, type=type)
    rows, columns = multiplied(old.rows, times[0].type.value), multiplied(old.columns, times[1].type.value)
    source = as_matrix(array) if old.form is Form.COLUMN else array
    return simplest(
        apply("np.tile", source, f"({listed(*times)})", type=old.shaped(Form.MATRIX, rows, columns))
    )


@rule("flipud", "fliplr")
def flip(call: Call) -> Code | None:
    if len(call.args) != 1 or not call.types[0].plain:
        return None
    [array] = call.args
    if array.type.form is Form.MATRIX:
        return array.view(f"np.{call.name}({array.text})", array.type)
    turns = array.type.form is (Form.COLUMN if call.name == "flipud" else Form.ROW)
    return array.view(f"{array.atom}[::-1]", array.type) if turns else array


@rule("find")
def find(call: Call) -> Code | None:
    if len(call.args) != 1 or not call.types[0].vector:
        return None
    [array] = call.args
    type = replace(POSITIONS, most=array.type.count).along(array.type.form, None)
    zero_based = apply("np.flatnonzero", array, type=type)
    return replace(infix(zero_based, "+", whole(1), type), offset=(zero_based, 1))


@rule("horzcat", "vertcat")
def concatenate(call: Call) -> Code | None:
    if len(call.args) < 2 or not all(each.numeric for each in call.types):
        return None
    return (concatenation.side_by_side if call.name == "horzcat" else concatenation.stacked)(
        call.scope, call.args
    )
