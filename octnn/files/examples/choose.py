"""The examples in a file of either kind: variables, or a table."""

from pathlib import Path
from typing import Any

import numpy as np

from octnn.errors import InputError
from octnn.files.cursor import blaming
from octnn.files.examples import columns, variables
from octnn.files.examples.labelled import Examples, Trained, are_measurements, label_texts
from octnn.files.table import Table

Content = dict[str, Any] | Table


def to_train_on(
    content: Content, path: Path, features: str | None, label: str | None, exact_labels: bool = False
) -> tuple[Examples, np.ndarray]:
    """The examples and their labels. Where `features` or `label` is None, the likely one is taken."""
    with blaming(path):
        content = _table_if_one_matrix(content, path, features)
        if isinstance(content, Table):
            examples = columns.to_train_on(content, features, label, exact_labels)
        else:
            examples = variables.from_variables(content, features, label)
    assert examples.y is not None
    distinct = label_texts(np.unique(examples.y))
    if len(distinct) == 1:
        cause = f"every example has the label {distinct[0]}, so there is nothing to tell apart"
    elif are_measurements(examples.y):
        cause = f"{len(examples.y)} examples have {len(distinct)} different labels, so these are no classes"
    else:
        return examples, examples.y
    raise InputError(f"{cause} ({examples.origin}); name the labels with --label", path)


def to_predict(
    content: Content, path: Path, features: str | None, label: str | None, trained: Trained
) -> Examples:
    """The examples, with the features in the model's order, and their labels if the file has them."""
    with blaming(path):
        content = _table_if_one_matrix(content, path, features)
        if isinstance(content, Table):
            return columns.to_predict(content, features, label, trained)
        return variables.from_variables(content, features, label, trained.inputs)


def _table_if_one_matrix(content: Content, path: Path, features: str | None) -> Content:
    """A lone matrix may end in a column of labels, unless it is called X."""
    if isinstance(content, Table) or features in content or {"X", "x"} & set(content):
        return content
    matrix = variables.lone_matrix(content)
    return content if matrix is None else Table(path, None, matrix, {}, list(range(1, len(matrix) + 1)))
