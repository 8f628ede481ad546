"""Finding the course's graded functions in a learner's folder, as it stands."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from octnn.compare.python_side import read_python
from octnn.course import FUNCTIONS, CourseFunction, name_key
from octnn.errors import InputError
from octnn.exercises.tasks import full_name
from octnn.files.source import read_source
from octnn.syntax import signature

MOST_FILES = 20_000

_NOT_WORK = {"lib", "venv", "site-packages", "node_modules", "__pycache__", "__MACOSX"}
# Later exercises come with finished copies of these.
_HANDED_OUT = {"ex1/featureNormalize", "ex2/sigmoid", "ex3/predict"}
_DEFINITION = re.compile(r"^(?:# \(not Python\) )?def +(\w+)", re.MULTILINE)
_SCRIPT = re.compile(r"ex[1-8](?=\.m$)")


@dataclass(frozen=True)
class Answer:
    function: CourseFunction
    file: Path


@dataclass
class Submission:
    answers: list[Answer] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # what bears a graded name but was not graded, and why


def read_submission(folder: Path) -> Submission:
    """A folder with an exercise's script owes all of that exercise's files, so absent ones are listed too."""
    submission = Submission()
    handouts: list[Answer] = []
    for files in _folders_below(folder):
        scripts = {found[0] for file in files if (found := _SCRIPT.match(file.name))}
        answers = [answer for file in files for answer in _answers_in(file, scripts, submission.skipped)]
        present = {answer.function.name for answer in answers}
        for answer in answers:
            (handouts if _is_handout(answer, answers, scripts) else submission.answers).append(answer)
        submission.answers += [
            Answer(function, files[0].with_name(f"{function.name}.m"))
            for function in FUNCTIONS
            if function.exercise in scripts and function.name not in present
        ]
    submission.answers = submission.answers or handouts
    if not submission.answers:
        details = "".join(f"\n  {line}" for line in submission.skipped)
        raise InputError(f"none of the course's graded functions is in this folder{details}", folder)
    submission.answers.sort(key=lambda answer: FUNCTIONS.index(answer.function))
    return submission


def _folders_below(folder: Path) -> Iterator[list[Path]]:
    seen = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _NOT_WORK and not name.startswith("."))
        seen += len(names) + len(folders)
        if seen > MOST_FILES:
            raise InputError(f"there are over {MOST_FILES} files here: name the course's own folder", folder)
        files = [Path(parent, name) for name in sorted(names) if not name.lower().startswith((".", "submi"))]
        yield [file for file in files if file.suffix in (".m", ".py", ".ipynb") and file.is_file()]


def _answers_in(file: Path, scripts: set[str], skipped: list[str]) -> Iterator[Answer]:
    try:
        definitions = _octave_definitions(file) if file.suffix == ".m" else _python_definitions(file)
    except (InputError, OSError) as error:
        skipped.append(str(error))
        return
    for name, arities in definitions.items():
        namesakes = _namesakes(name)
        fitting = [each for each in namesakes if arities is None or len(each.parameters) in arities]
        if len(fitting) != 1:  # The signature does not tell, but the folder may.
            near = scripts or set(re.findall(r"ex[1-8]", file.parent.name + file.stem))
            fitting = [each for each in namesakes if each.exercise in (near if fitting else scripts)]
        if fitting:
            yield Answer(fitting[0], file)
        elif namesakes:
            skipped.append(f"{file}: {name} does not take the course's parameters")


def _namesakes(name: str) -> list[CourseFunction]:
    return [function for function in FUNCTIONS if name_key(function.name) == name_key(name)]


def _octave_definitions(file: Path) -> dict[str, range | None]:
    """Each function, with how many arguments it takes: None where that cannot be read."""
    if not _namesakes(file.stem):
        return {}
    head = signature(read_source(file))
    return {file.stem: head and range(len(head.parameters), len(head.parameters) + 1)}


def _python_definitions(file: Path) -> dict[str, range | None]:
    text = read_python(file).text
    if _namesakes(file.stem) and not text.strip():
        return {file.stem: None}
    definitions: dict[str, range | None] = {
        name: None for name in _DEFINITION.findall(text) if _namesakes(name)
    }
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(text).body if definitions else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return definitions
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name in definitions:
            most = len(node.args.posonlyargs + node.args.args)
            definitions[node.name] = range(most - len(node.args.defaults), most + 1)
    return definitions


def _is_handout(answer: Answer, neighbours: list[Answer], scripts: set[str]) -> bool:
    if full_name(answer.function) not in _HANDED_OUT:
        return False
    graded = [each for each in neighbours if full_name(each.function) not in _HANDED_OUT]
    company = [each for each in graded if each.file == answer.file] or graded
    return answer.function.exercise not in scripts | {each.function.exercise for each in company}
