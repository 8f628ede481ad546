"""Functions of each pair of elements, where one side is sparse."""

import numpy as np

from octnn.runtime.classes import class_name, type_name
from octnn.runtime.errors import Error, nonconformant
from octnn.runtime.registry import Function
from octnn.runtime.sparsity.making import flattened, looked_up, mapped, refilled, to_sparse, unflattened
from octnn.runtime.values import Value, is_sparse, is_structured, kind_of, matrix, shape_of, value, vector

_ONE = (1, 1)


def paired(function: Function, name: str, x: Value, y: Value, scales: bool = False) -> Value:
    """`function`, which takes full arrays, as a sparse matrix. Nothing is broadcast but a scalar.

    If it `scales`, the zeros of `x` stay so whatever scalar `y` is.
    """
    check_operands(name, x, y)
    if shape_of(y) == _ONE and is_sparse(x) and shape_of(x) != _ONE:
        number = value(matrix(y))
        return (refilled if scales else mapped)(lambda a: function(a, number), x)
    if shape_of(x) == _ONE and is_sparse(y) and shape_of(y) != _ONE:
        number = value(matrix(x))
        return mapped(lambda a: function(number, a), y)
    if is_structured(x) and is_structured(y) and shape_of(x) == shape_of(y) and function(0.0, 0.0) == 0:
        return _where_stored(function, x, y, scales)
    return to_sparse(function(matrix(x), matrix(y)))


def check_operands(name: str, x: Value, y: Value) -> None:
    for each in x, y:
        if kind_of(each) not in "bfcU" or class_name(each) == "single":
            raise Error(f"{name}: not defined for a sparse matrix and '{type_name(each)}'")
    if _ONE not in (shape_of(x), shape_of(y)) and shape_of(x) != shape_of(y):
        raise nonconformant(name, shape_of(x), shape_of(y))


def _where_stored(function: Function, x: Value, y: Value, in_both: bool) -> Value:
    sides = flattened(x), flattened(y)
    combine: Function = np.intersect1d if in_both else np.union1d
    places = combine(sides[0][0], sides[1][0])
    a, b = (looked_up(*side, places)[:, None] for side in sides)
    return unflattened(places, vector(function(a, b)), x.shape)
