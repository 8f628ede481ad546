"""Giving Python's results the forms that the script expects of the `.m` function.

To `compare`, a row and a column are one vector, and a list may be a cell. To the script they are not.
"""

from typing import Any

import numpy as np

from octnn.compare.differences import dense, is_numeric
from octnn.files.values import cell_value, is_sparse, struct_value


def kind_of(value: Any) -> tuple[object, ...]:
    """What a function's results may lie by: which of an argument's sizes are 0, 1 or more."""
    return type(value) is dict, *(min(size, 2) for size in getattr(value, "shape", ()))


def is_vector(value: Any) -> bool:
    return np.ndim(value) == 2 and 1 in value.shape and value.shape != (1, 1)


def in_form_of(model: Any, value: Any) -> Any:
    """`value`, lying as `model` does and of its class, as far as that changes no number."""
    if isinstance(model, dict) and isinstance(value, dict):
        return {name: in_form_of(model.get(name), part) for name, part in value.items()}
    if not isinstance(model, np.ndarray | np.generic) or not isinstance(value, np.ndarray | np.generic):
        return _with_sparsity_of(model, value)
    value = _with_elements_of(model, value)
    if is_vector(model) and is_vector(value):
        return value.reshape((1, -1) if model.shape[:1] == (1,) else (-1, 1))
    return value.reshape(model.shape) if value.size == model.size == 0 else value


def _with_elements_of(model: np.ndarray | np.generic, value: Any) -> Any:
    if is_numeric(model) and is_numeric(value):
        return _with_class(value, model.dtype)
    if model.dtype == object and (value.dtype == object or is_numeric(value)):
        return _cell(model, dense(value))
    if model.dtype.names and value.dtype == object and all(isinstance(each, dict) for each in value.flat):
        return _struct_array(model, value)
    return value


def _with_sparsity_of(model: Any, value: Any) -> Any:
    if is_sparse(model) and is_numeric(value):
        from scipy.sparse import csc_array

        return csc_array(
            value if is_sparse(value) else in_form_of(np.empty(np.minimum(model.shape, 2)), dense(value))
        )
    return in_form_of(model, value.toarray()) if is_sparse(value) and is_numeric(model) else value


def _with_class(value: Any, dtype: np.dtype) -> Any:
    if "c" in (value.dtype.kind, dtype.kind):
        return value
    with np.errstate(all="ignore"):
        converted = value.astype(dtype)
    return converted if np.array_equal(converted, value, equal_nan=True) else value


def _cell(model: np.ndarray | np.generic, value: np.ndarray) -> np.ndarray:
    models = list(model.ravel("F")) or [None]
    if is_numeric(value) and not is_vector(value) and is_vector(model) and value.size > 1:
        value = cell_value([row[:, None] for row in value], (1, len(value)))  # A list of equally long lists.
    parts = [in_form_of(models[min(at, len(models) - 1)], each) for at, each in enumerate(value.ravel("F"))]
    return cell_value(parts, value.shape)


def _struct_array(model: Any, cell: Any) -> Any:
    names = model.dtype.names or ()
    if any(each.keys() != set(names) for each in cell.flat) or cell.size == 1:
        return cell
    first = {name: model[name].flat[0] for name in names} if model.size else {}
    records = [in_form_of(first, each) for each in cell.ravel("F")]
    return struct_value({name: [each[name] for each in records] for name in names}, cell.shape)
