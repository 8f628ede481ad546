"""The files of an exercise: its starter, its solution, and the helpers that come with it."""

import inspect
import keyword
import textwrap
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

from octnn.course import Variable
from octnn.exercises.tasks import IN_ORDER, SUFFIXES, Exercise, Language
from octnn.locations import OCTAVE_FOLDER

_WIDTH = 100
_YOUR_CODE = "========== YOUR CODE HERE ==========", "=" * 36
_PORT_TASK = (
    "This is a port of {name}.m, which is beside it and is right. The port has one mistake: mend it.\n"
    "Vectors arrive as 1-D arrays."
)


def statement(exercise: Exercise, language: Language) -> str:
    """The task, the formula and the shapes."""
    function = exercise.function
    task = exercise.task.strip() or _PORT_TASK.format(name=function.name)
    sections = [exercise.title, "\n\n".join(map(_filled, task.split("\n\n")))]
    sections += ["Use no loop over the examples."] * bool(exercise.vectorised)
    if helpers := _helpers(exercise.solution):
        sigmoid = " The sigmoid is written g." * ("sigmoid" in helpers and "g(" in task)
        sections.append(f"You may call {' and '.join(helpers)}, from this folder." + sigmoid)
    width = max(len(variable.name) for variable in (*function.parameters, *function.outputs)) + 3
    for heading, variables in ("Takes", function.parameters), ("Returns", function.outputs):
        rows = [f"    {_name(each, language):{width}}{_shape(each, language)}" for each in variables]
        sections += ["\n".join([heading, *rows])] * bool(rows)
    return "\n\n".join(sections)


def starter(exercise: Exercise, language: Language) -> str:
    function, text = exercise.function, statement(exercise, language)
    parameters = [_name(parameter, language) for parameter in function.parameters]
    outputs = [output.name for output in function.outputs]
    unset = [output for output in outputs if output not in parameters]
    call, returned = f"{function.name}({', '.join(parameters)})", ", ".join(outputs)
    if exercise.planted:
        right, wrong = exercise.planted
        return f'"""{text}\n"""\n\n' + solution(exercise, language).replace(right, wrong)
    if language == "python":
        body = [*(f"{output} = None" for output in unset), "", "# {}\n\n# {}".format(*_YOUR_CODE), ""]
        code = textwrap.indent("\n".join([*body, f"return {returned}"]), "    ")
        return f'"""{text}\n"""\n\n{_imports(exercise.solution, {"np", "octnn"})}\n\n\ndef {call}:\n{code}\n'
    comment = "\n".join(f"% {line}".rstrip() for line in text.split("\n"))
    body = [comment, "", *(f"{output} = [];" for output in unset), "", "% {}\n\n% {}".format(*_YOUR_CODE)]
    head = f"function {returned if len(outputs) == 1 else f'[{returned}]'} = {call}"
    return "\n".join([head, textwrap.indent("\n".join(body), "  "), "end\n"])


def solution(exercise: Exercise, language: Language) -> str:
    """A file that can stand in for the learner's."""
    return _source(exercise.solution, exercise.folder, language)


def companions(exercise: Exercise, language: Language) -> dict[str, str]:
    """The finished files that are handed out beside an exercise, by file name."""
    if exercise.planted:
        return {f"{exercise.function.name}.m": solution(exercise, "octave")}
    return {
        name + SUFFIXES[language]: _source(helper, exercise.folder, language)
        for name, helper in _helpers(exercise.solution).items()
        if f"{exercise.folder}/{name}" not in IN_ORDER
    }


def _filled(paragraph: str) -> str:
    """Formulas are indented, and stay as they are."""
    return (
        paragraph if paragraph.startswith(" ") else textwrap.fill(paragraph, _WIDTH, break_on_hyphens=False)
    )


def _name(variable: Variable, language: Language) -> str:
    return variable.name + "_" * (language == "python" and keyword.iskeyword(variable.name))


def _shape(variable: Variable, language: Language) -> str:
    if variable.kind == "text":
        return "a string"
    if variable.shape is None:
        return "any shape"
    values = {"binary": ", each 0 or 1"}.get(variable.kind, "")
    if variable.highest:
        values = f", whole numbers from 1 to {variable.highest}"
    if not variable.shape:
        return "a whole number" if variable.kind != "real" else "a number"
    sizes = [str(size).replace("+", " + ") for size in variable.shape]
    if language == "python" and "1" in sizes:
        return f"a 1-D array of length {sizes[sizes[0] == '1']}{values}"
    return " x ".join(f"({size})" if "+" in size else size for size in sizes) + values


def _source(function: Callable[..., Any], folder: str, language: Language) -> str:
    if language == "python":
        return f"{_imports(function, {'np', 'octnn', 're'})}\n\n\n{inspect.getsource(function)}"
    file = f"{function.__name__}.m"
    own = OCTAVE_FOLDER / "exercises" / folder / file
    return (own if own.exists() else next(own.parent.parent.glob(f"*/{file}"))).read_text("utf-8")


def _imports(function: Callable[..., Any], modules: set[str]) -> str:
    used = modules & {"np", *_global_names(function.__code__)}
    lines = ["import numpy as np" if name == "np" else f"import {name}" for name in sorted(used)]
    return "\n".join([*lines, *(f"from {name} import {name}" for name in _helpers(function))])


def _helpers(function: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """The functions that a solution calls, directly or not."""
    found: dict[str, Callable[..., Any]] = {}
    for name in _global_names(function.__code__):
        if isinstance(helper := function.__globals__.get(name), FunctionType):
            found |= {name: helper, **_helpers(helper)}
    return dict(sorted(found.items()))


def _global_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
