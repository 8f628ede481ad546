"""Small Octave programs, run in real Octave and as ports.

A case is the body of a function that sets `r`. Its subfunctions follow it, from the first line that starts
with `function`. In the files under language/, an indented line continues the case above it.
"""

import contextlib
import io
import re
import warnings
from pathlib import Path

import numpy as np

from octnn import runtime as rt
from octnn.files.values import cell_value, normalise
from octnn.syntax import SourceError
from tests.port.translating import translated

RUN = """
warning('off', 'all'); results = cell(size(names)); addpath(folder);
for number = 1:numel(names)
  try
    printed = evalc('r = feval(names{number});');
    results{number} = {r, printed};
  catch failure
    results{number} = failure.message;
  end
end
rmpath(folder); clear r failure"""


def read_cases(topic):
    text = (Path(__file__).parent / "language" / f"{topic}.txt").read_text()
    return [re.sub(r"\n  ", "\n", case) for case in re.split(r"\n+(?=\S)", text.strip())]


def function_text(name, case):
    body, keyword, rest = case.partition("\nfunction ")
    return f"function r = {name}()\n{body}\nend{keyword}{rest}\n"


def in_octave(octave, folder, cases):
    """For each case, its value and what it printed, or its error's message."""
    names = [f"{folder.name}_{number}" for number in range(len(cases))]
    for name, case in zip(names, cases, strict=True):
        (folder / f"{name}.m").write_text(function_text(name, case))
    run = octave.run(RUN, names=cell_value(names, (1, len(names))), folder=str(folder))
    return [each if isinstance(each, str) else tuple(each.flat) for each in run.variables["results"].flat]


def ported(case, folder, general):
    return translated(folder, {"case_": function_text("case_", case)}, general=general)["case_"]


def identical(expected, actual):
    """In class and in shape too, but for a 1-D array, which may be a row or a column."""
    if isinstance(actual, list):  # a cell vector, or a struct vector
        items = np.atleast_2d(expected) if not isinstance(expected, dict) else np.array([[expected]])
        names = items.dtype.names
        items = [dict(zip(names, each, strict=True)) if names else each for each in items.ravel().tolist()]
        return len(items) == len(actual) and all(map(identical, items, actual))
    if isinstance(actual, dict) and isinstance(expected, dict):
        return list(expected) == list(actual) and all(identical(expected[key], actual[key]) for key in actual)
    if isinstance(actual, np.ndarray) and actual.shape == (0,) and np.shape(expected) == (0, 0):
        actual = actual.reshape(0, 0)
    expected, actual = (each.toarray() if hasattr(each, "toarray") else each for each in (expected, actual))
    if isinstance(actual, np.ndarray) and actual.ndim == 1 and 1 in np.shape(np.atleast_2d(expected)):
        actual = actual.reshape(np.atleast_2d(expected).shape) if actual.size == np.size(expected) else actual
    expected, actual = normalise(expected), normalise(rt.value(actual))
    if isinstance(expected, str) or isinstance(actual, str):
        return isinstance(expected, str) and isinstance(actual, str) and expected == actual
    if isinstance(expected, dict) or isinstance(actual, dict):
        return type(expected) is type(actual) and identical(expected, actual)
    if (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return False
    if expected.dtype.names:
        return all(identical(expected[name], actual[name]) for name in expected.dtype.names)
    if expected.dtype == object:
        return all(map(identical, expected.flat, actual.flat))
    if expected.dtype.kind in "fc":
        expected, actual = rt.full(expected), rt.full(actual)
        return np.allclose(
            actual, expected, rtol=1e-6 if expected.dtype == "f" else 1e-13, atol=0, equal_nan=True
        )
    return np.array_equal(expected, actual)


def fault(case, expected, folder, general):
    """How the port departs from Octave, or None. A case must raise in Octave if and only if it says so."""
    if isinstance(expected, str) != ("% raises" in case):
        return f"Octave gives {expected!r}"
    translation = ported(case, folder, general)
    if isinstance(translation, SourceError):
        return (
            None
            if isinstance(expected, str) and "bug" not in translation.cause
            else f"refused: {translation}"
        )
    if any("has a bug" in each.cause for each in translation.gaps):
        return translation.text
    namespace, printed = {}, io.StringIO()
    exec(translation.text, namespace)
    rt.GLOBALS.clear()
    try:
        with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
            actual = namespace["case_"]()
    except Exception as error:
        return None if isinstance(expected, str) else f"raises {error!r}\n{translation.text}"
    if isinstance(expected, str) or not identical(expected[0], actual) or expected[1] != printed.getvalue():
        return f"gives {actual!r}, {printed.getvalue()!r}\nOctave: {expected!r}\n{translation.text}"
    return None
