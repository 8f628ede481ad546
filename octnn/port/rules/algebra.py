"""Linear algebra."""

from dataclasses import replace

from octnn.port.code import Code, apply, arranged, as_diagonal, as_float, infix
from octnn.port.intervals import NOT_NEGATIVE, UNIT
from octnn.port.kinds import REAL, REALS, Form, Kind
from octnn.port.rules.table import Call, rule
from octnn.port.sizes import same


def _only_matrix(call: Call) -> Code | None:
    is_one = len(call.args) == 1 and call.types[0].form is Form.MATRIX and call.types[0].kind is not Kind.BOOL
    return call.args[0] if is_one and call.scope.at_least(call.types[0].count, 1) else None


@rule("pinv", "inv", "inverse")
def inverse(call: Call) -> Code | None:
    matrix = _only_matrix(call)
    if matrix is None:
        return None
    type = REALS.shaped(Form.MATRIX, matrix.type.columns, matrix.type.rows)
    return arranged(
        call.by_runtime(), type
    )  # NumPy's raise for NaN or a singular matrix; Octave's give a value


@rule("trace")
def trace(call: Call) -> Code | None:
    matrix = _only_matrix(call)
    if matrix is None or not same(matrix.type.rows, matrix.type.columns):
        return None
    return apply("np.trace", as_float(matrix), type=replace(REAL, span=matrix.type.span.summed()))


@rule("norm")
def norm(call: Call) -> Code | None:
    if not call.args or not call.types[0].numeric or len(call.args) > 2:
        return None
    array, type = call.args[0], replace(REAL, span=NOT_NEGATIVE)
    order = call.types[1].literal or call.types[1].constant if len(call.args) == 2 else 2
    if array.type.vector and len(call.args) == 1:  # NumPy's overflows past 1e154, and gives 0 below 1e-162
        return apply("rt.norm", array, type=type)
    return call.by_runtime(type) if order == "fro" or isinstance(order, int | float) else None


@rule("dot")
def dot(call: Call) -> Code | None:
    if len(call.args) == 2 and all(each.vector and each.kind is not Kind.BOOL for each in call.types):
        return (
            call.by_runtime(REAL)
            if call.scope.to_the_bit
            else infix(as_float(call.args[0]), "@", call.args[1], REAL)
        )
    return None


@rule("svd")
def svd(call: Call) -> Code | None:
    """Of a real matrix that is not empty, the factors are real matrices."""
    matrix = _only_matrix(call)
    if matrix is None or call.nargout < 2:
        return None
    rows, columns = matrix.type.rows, matrix.type.columns
    middle = replace(replace(REALS, span=NOT_NEGATIVE).shaped(Form.MATRIX, rows, columns), diagonal=True)
    factors = REALS.shaped(Form.MATRIX, rows, rows), middle, REALS.shaped(Form.MATRIX, columns, columns)
    code = apply("map", "rt.matrix", call.by_runtime())
    return replace(code, outputs=factors[: call.nargout])


@rule("diag")
def diag(call: Call) -> Code | None:
    if len(call.args) != 1 or call.types[0].kind is Kind.BOOL:
        return None
    [array], [type] = call.args, call.types
    if type.vector:
        elements = as_float(array).type.holding(Kind.REAL, type.span.hull(UNIT))
        square = elements.shaped(Form.MATRIX, type.count, type.count)
        return as_diagonal(apply("np.diag", as_float(array), type=square))
    if type.form is Form.MATRIX and same(type.rows, type.columns) and call.scope.at_least(type.rows, 1):
        return replace(array.view(f"np.diag({array.text})", type.along(Form.COLUMN, type.rows)), fresh=False)
    return None
