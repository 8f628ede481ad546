"""Holds lines of Octave, run through the runtime, against real Octave."""

import contextlib
import copy
import io
import json
import warnings
from pathlib import Path

import numpy as np

from octnn import runtime as rt
from octnn.runtime.builtins.predicates import are_equal
from octnn.runtime.values import is_diagonal, is_permutation, is_sparse, is_structured, numeric, shape_of
from tests.runtime.evaluator import Evaluator

FOLDER = Path(__file__).parent


def watch(helper, fresh, *arguments, **options):
    """Call a helper, and hold it to the aliasing rule and to the value model."""
    arrays = [each for each in arguments if isinstance(each, np.ndarray | dict) or is_structured(each)]
    before = copy.deepcopy(arrays)
    result = helper(*arguments, **options)
    assert all(are_equal(a, b, equal_nan=True) for a, b in zip(arrays, before, strict=True)), (
        "changed its argument"
    )
    for output in result if isinstance(result, tuple) else [result]:
        assert not isinstance(output, bool | int | list) and type(output) is not float, "not canonical"
        if is_sparse(output):
            assert output.format == "csc" and output.has_canonical_format and output.data.all(), (
                "not canonical"
            )
        if is_structured(output):
            others = [each.data for each in arrays if is_structured(each)]
            assert not (fresh and any(np.shares_memory(output.data, each) for each in others)), "alias"
        if isinstance(output, np.ndarray):
            assert output.ndim >= 2 and output.dtype.char != "l", "not canonical"
            assert output.size != 1 or output.dtype == object, "not canonical"
            assert not (
                fresh and any(np.shares_memory(output, a) for a in arrays if isinstance(a, np.ndarray))
            ), "alias"
    return result


def describe(x):
    names, kind = [], rt.class_(x)
    if kind == "function_handle":
        parts = []
    elif kind == "struct":
        names = list(rt.matrix(x).dtype.names)
        parts = [describe(record[name]) for record in rt.vector(x) for name in names]
    elif kind == "cell":
        parts = [describe(item) for item in rt.vector(x)]
    else:
        parts = [[z.real, z.imag] for z in rt.vector(numeric(x)).tolist()]
        names = (
            ["sparse"] * is_sparse(x) + ["diagonal"] * is_diagonal(x) + ["permutation"] * is_permutation(x)
        )
    return [kind, list(shape_of(x)), names, parts]


def agree(ours, theirs):
    if ours[:3] != theirs[:3]:
        return False
    if ours[0] in ("struct", "cell"):
        return all(map(agree, ours[3], theirs[3]))
    a, b = (
        np.array([[float(str(n).replace("NA", "nan")) for n in z] for z in side[3]])
        for side in (ours, theirs)
    )
    tolerance = 1e-6 if ours[0] == "single" else 1e-12
    return np.allclose(a, b, tolerance, tolerance * abs(b[np.isfinite(b)]).max(initial=0), equal_nan=True)


def brief(description):
    kind, shape, names, parts = description
    if kind in ("struct", "cell"):
        content = " ".join(map(brief, parts))
    elif kind == "char":
        content = repr("".join(chr(int(float(z[0]))) for z in parts))
    else:
        content = " ".join(
            f"{float(z[0]):g}" + f"{float(z[1]):+g}i" * bool(float(z[1])) for z in parts if z[0] != "NA"
        )
    return f"{kind}{'x'.join(map(str, shape))}{','.join(names) and names}({content})"


def disagreement(source, outcome):
    """How the runtime's outcome differs from Octave's, or None. `% message` asks for the same error text."""
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="error"):
            others = "scipy|matplotlib|pyparsing"  # not ours to mend
            warnings.filterwarnings("ignore", category=DeprecationWarning, module=others)
            variables = Evaluator(watch).run(source)
    except (AssertionError, KeyError, NotImplementedError, rt.Unsupported, Warning) as error:
        return f"broke: {error!r}; Octave: {outcome[0][:80] if len(outcome) == 1 else 'a value'}"
    except Exception as error:
        if len(outcome) > 1:
            return f"raised {error!r}; Octave: {brief(json.loads(outcome[0]))}"
        return (
            f"says '{error}'; Octave: '{outcome[0]}'"
            if "% message" in source and str(error) != outcome[0]
            else None
        )
    finally:
        rt.format()
    ours = describe(dict(sorted(variables.items())))
    if len(outcome) == 1:
        return f"gave {brief(ours)}; Octave raised {outcome[0][:80]}"
    theirs = json.loads(outcome[0])
    if ours[2] != theirs[2]:
        return f"left {ours[2]}; Octave: {theirs[2]}"
    wrong = [
        f"{n}: {brief(a)}; Octave: {brief(b)}"
        for n, a, b in zip(ours[2], ours[3], theirs[3], strict=True)
        if not agree(a, b)
    ]
    if printed.getvalue() != outcome[1]:
        wrong.append(f"printed {printed.getvalue()!r}; Octave: {outcome[1]!r}")
    return "\n    ".join(wrong) or None


def disagreements(octave, sources):
    outcomes = octave.call(FOLDER / "run_cases.m", tuple(sources))
    found = [
        disagreement(source, list(outcome.flat))
        for source, outcome in zip(sources, outcomes.flat, strict=True)
    ]
    return [f"{source}\n    {how}" for source, how in zip(sources, found, strict=True) if how]


def read_cases(path):
    """One case to a line. `«a ¦ b»` stands for a and then b, as does `«NAME»` after `NAME := a ¦ b`."""
    lists, cases = {}, []
    for line in path.read_text(encoding="utf-8").splitlines():
        if " := " in line:
            name, choices = line.split(" := ")
            lists[name] = choices
        elif line and not line.startswith("%"):
            cases += _expanded(line, lists)
    return cases


def _expanded(line, lists):
    before, found, rest = line.partition("«")
    if not found:
        return [line]
    choices, _, after = rest.partition("»")
    return [
        before + choice + tail
        for choice in lists.get(choices, choices).split(" ¦ ")
        for tail in _expanded(after, lists)
    ]
