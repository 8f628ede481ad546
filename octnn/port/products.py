"""The matrix product, division and power."""

from dataclasses import replace
from math import inf

from octnn.port import intervals
from octnn.port.code import (
    Code,
    apply,
    arranged,
    as_float,
    as_matrix,
    column_major,
    helper,
    infix,
    simplest,
)
from octnn.port.intervals import NOT_NEGATIVE
from octnn.port.kinds import REALS, UNKNOWN, Form, Kind, Type
from octnn.port.scope import Scope
from octnn.port.sizes import same


def is_square(a: Code, b: Code) -> bool:
    return a.text == b.text and a.is_pure


def product(scope: Scope, a: Code, b: Code) -> Code:
    s, t = a.type, b.type
    span = intervals.combined("*", s.span, t.span).summed()
    scope.settle(a, b)
    if s.vector and t.form is Form.COLUMN and is_square(a, b):
        span = NOT_NEGATIVE
    if not (s.plain and t.plain):
        return helper("mtimes", a, b, type=replace(REALS, span=span) if s.numeric and t.numeric else UNKNOWN)
    # Where a side may be 1x1, Octave scales the other even if the inner sizes differ.
    if not same(s.columns, t.rows) and not (_several(scope, s) and _several(scope, t)):
        return helper("mtimes", a, b, type=replace(REALS, span=span))
    if all(each.bits or each.kind is Kind.BOOL for each in (s, t)):
        a = as_float(a)
    result = replace(REALS, span=span)
    how, matrix = b.made_by or ("", b)
    if how == "ravel" and s.form is Form.ROW and a.text == b.text and matrix.is_pure and not scope.to_the_bit:
        return apply("np.vdot", *[as_float(matrix)] * 2, type=result.shaped(Form.SCALAR))
    if s.form is Form.COLUMN and t.form is Form.ROW:
        return apply("np.outer", a, b, type=result.shaped(Form.MATRIX, s.rows, t.columns))
    if s.form is Form.COLUMN or t.form is Form.ROW:
        return simplest(infix(as_matrix(a), "@", as_matrix(b), result.shaped(Form.MATRIX, s.rows, t.columns)))
    form = Form.SCALAR if s.vector and t.vector else s.form if s.vector else t.form
    type = result.shaped(form, s.rows, t.columns)
    if not scope.to_the_bit:
        return infix(a, "@", b, type)
    if type.scalar:
        return (
            helper("mtimes", a, b, type=type)
            if a.text == b.text and a.text.isidentifier()
            else apply("rt.product", a, b, type=type)
        )
    side, operand = ("left", a) if a.is_transpose else ("right", b)
    told = [f"transposed={side!r}"] * (operand.is_transpose and operand.type.form is Form.MATRIX)
    a, b = (
        column_major(each)
        if each.type.form is Form.MATRIX
        and type.vector  # BLAS repacks two matrices, so that their order does not show
        and (each.fresh or ".T" in each.text)
        and not (told and each is operand)
        else each
        for each in (a, b)
    )
    return apply("rt.product", a, b, *told, type=type)


def _several(scope: Scope, type: Type) -> bool:
    return scope.at_least(type.rows, 2) or scope.at_least(type.columns, 2)


def matrix_operation(scope: Scope, name: str, a: Code, b: Code) -> Code:
    s, t = a.type, b.type
    scope.settle(a, b)
    if not (s.numeric and t.numeric) or (name == "mpower" and not t.whole):
        return helper(name, a, b)
    code = helper(name, a, b, type=REALS)
    if name == "mpower" and s.form is Form.MATRIX:
        return arranged(code, REALS.shaped(Form.MATRIX, s.rows, s.columns))
    if name == "mldivide" and s.form is Form.MATRIX and t.plain and same(s.rows, t.rows):
        return arranged(
            code, REALS.shaped(t.form if t.form is Form.COLUMN else Form.MATRIX, s.columns, t.columns)
        )
    return code


def infinite_diagonal(a: Code, b: Code) -> Code | None:
    """`Inf * eye(n)`. Octave scales only the diagonal, where NumPy would make NaN of the zeros."""
    for matrix, factor in (a, b), (b, a):
        is_infinite = factor.type.scalar and (factor.type.span.low == inf or factor.type.span.high == -inf)
        if is_infinite and matrix.made_by and matrix.made_by[0] == "eye":
            return helper("value", apply("np.where", matrix.accepted, factor, "0.0"), type=REALS)
    return None
