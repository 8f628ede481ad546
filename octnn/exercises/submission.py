"""Finding the course's graded functions in a learner's folder, as it stands."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from octnn.course import FUNCTIONS, CourseFunction, name_key
from octnn.errors import InputError
from octnn.exercises.definitions import Definition, octave_definition, python_definitions
from octnn.exercises.tasks import full_name

MOST_FILES = 20_000

_NOT_WORK = {"lib", "venv", "site-packages", "node_modules", "__pycache__", "__MACOSX"}
# Later exercises come with finished copies of these.
_HANDED_OUT = {"ex1/featureNormalize", "ex2/sigmoid", "ex3/predict"}
_SCRIPT = re.compile(r"ex[1-8](?=\.m$)")
_EXERCISE = re.compile(r"(?<![a-z])ex(?:ercise)?[ _-]*0?([1-8])(?!\d)", re.IGNORECASE)
_COST = re.compile("cost", re.IGNORECASE)
_GRADIENT = re.compile("(?!.*(desc|check|numeri|sigmoid)).*grad", re.IGNORECASE)
_COSTS_WITH_GRADIENT = [each for each in FUNCTIONS if [o.name for o in each.outputs] == ["J", "grad"]]


@dataclass(frozen=True)
class Answer:
    function: CourseFunction
    definition: Definition
    gradients: tuple[Definition, ...] = ()  # functions that may give the gradient, if it gives the cost alone
    namesake: CourseFunction | None = (
        None  # what its name alone says that it is, where its place says otherwise
    )

    @property
    def file(self) -> Path:
        return self.definition.file


@dataclass
class Submission:
    answers: list[Answer] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # what was not graded, and why


def read_submission(folder: Path) -> Submission:
    """A folder with an exercise's script owes all of that exercise's files, so absent ones are listed too."""
    submission = Submission()
    handouts: list[Answer] = []
    others: list[str] = []
    for files in _folders_below(folder):
        found = _Folder(files, submission.skipped)
        answers = found.answers()
        for answer in answers:
            (handouts if _is_handout(answer, answers, found.scripts) else submission.answers).append(answer)
        present = {answer.function.name for answer in answers}
        submission.answers += [
            Answer(function, Definition(files[0].with_name(f"{function.name}.m"), function.name))
            for function in FUNCTIONS
            if function.exercise in found.scripts and function.name not in present
        ]
        others += found.note_misfits(answers)
    if submission.answers and handouts:
        names = ", ".join(f"{each.definition.name} in {each.file.relative_to(folder)}" for each in handouts)
        submission.skipped.append(f"the finished copies that later exercises hand out: {names}")
    if others:
        submission.skipped.append(f"names that the course does not grade: {', '.join(dict.fromkeys(others))}")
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
        files = [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
        yield [file for file in files if file.suffix in (".m", ".py", ".ipynb") and file.is_file()]


class _Folder:
    """The definitions in one folder's own files."""

    def __init__(self, files: list[Path], skipped: list[str]) -> None:
        self.scripts = {found[0] for file in files if (found := _SCRIPT.match(file.name))}
        self._skipped = skipped
        self._definitions = [each for file in files for each in self._read(file)]

    def answers(self) -> list[Answer]:
        """Those that bear the course's names; then those that stand in for one that is missing."""
        graded = {each: function for each in self._definitions if (function := self._by_name(each))}
        for each in self._definitions:
            if each not in graded and (function := self._by_place(each, graded)):
                graded[each] = function
        return [self._answer(function, definition) for definition, function in graded.items()]

    def note_misfits(self, answers: list[Answer]) -> list[str]:
        """Say why a function with one of the course's names is no answer. Returns the others' names."""
        used = {each for answer in answers for each in (answer.definition, *answer.gradients)}
        unused = [each for each in self._definitions if each not in used]
        for each in unused:
            if fitting := [other for other in _namesakes(each.name) if each.takes(len(other.parameters))]:
                cause = f"is not in {fitting[0].exercise}, and is no answer to the exercise that it is in"
                self._skipped.append(f"{each.file}: {each.name} {cause}")
            elif _namesakes(each.name):
                self._skipped.append(f"{each.file}: {each.name} does not take the course's parameters")
        return [each.name for each in unused if each.arities and not _namesakes(each.name)]

    def _read(self, file: Path) -> list[Definition]:
        try:
            if file.suffix == ".m":
                return [octave_definition(file)] if _namesakes(file.stem) else []
            definitions = python_definitions(file)
        except (InputError, OSError) as error:
            self._skipped.append(str(error))
            return []
        if not file.name.lower().startswith("submi"):
            return definitions
        if any(_namesakes(each.name) for each in definitions):
            self._skipped.append(f"{file}: a file of this name may contact a grader, so it is never run")
        return []

    def _place(self, file: Path) -> set[str]:
        """The exercises that the file seems to belong to."""
        numbers = _EXERCISE.findall(file.stem) or _EXERCISE.findall(file.absolute().parent.name)
        return self.scripts or {f"ex{number}" for number in numbers}

    def _by_name(self, definition: Definition) -> CourseFunction | None:
        namesakes, place = _namesakes(definition.name), self._place(definition.file)
        fitting = [each for each in namesakes if definition.takes(len(each.parameters))]
        if len(fitting) != 1:  # The signature does not tell, but the folder may.
            fitting = [each for each in namesakes if each.exercise in (place if fitting else self.scripts)]
        if not fitting:
            return None
        # Python editions call each exercise's cost `computeCost` or `costFunction`.
        is_python_cost = definition.file.suffix != ".m" and _COST.search(definition.name)
        has_own_cost = any(each.exercise in place for each in _COSTS_WITH_GRADIENT)
        return None if is_python_cost and has_own_cost and fitting[0].exercise not in place else fitting[0]

    def _by_place(
        self, definition: Definition, graded: dict[Definition, CourseFunction]
    ) -> CourseFunction | None:
        """A file's only function goes by the file's name, and any cost by its exercise."""
        file = definition.file
        if file.suffix == ".m":
            return None
        is_alone = sum(each.file == file for each in self._definitions) == 1
        candidates = _namesakes(file.stem) if is_alone else []
        if _COST.search(definition.name) and not _GRADIENT.match(definition.name):
            place = self._place(file)
            candidates += [each for each in reversed(_COSTS_WITH_GRADIENT) if each.exercise in place]
        fitting = [
            each
            for each in candidates
            if definition.takes(len(each.parameters)) and each not in graded.values()
        ]
        return fitting[0] if fitting else None

    def _answer(self, function: CourseFunction, definition: Definition) -> Answer:
        namesakes = (each for each in _namesakes(definition.name) if definition.takes(len(each.parameters)))
        namesake = next(namesakes, None) if function not in _namesakes(definition.name) else None
        if function not in _COSTS_WITH_GRADIENT or definition.file.suffix == ".m":
            return Answer(function, definition, (), namesake)
        gradients = tuple(
            each
            for each in self._definitions
            if _GRADIENT.match(each.name)
            and each != definition
            and each.takes(len(function.parameters))
            and (each.file == definition.file or _is_module_of(each))
        )
        return Answer(function, definition, gradients, namesake)


def _is_module_of(definition: Definition) -> bool:
    """Whether its file is named after it, and so is no script that importing would run."""
    file = definition.file
    return (
        file.suffix == ".py" and file.stem.isidentifier() and name_key(file.stem) == name_key(definition.name)
    )


def _namesakes(name: str) -> list[CourseFunction]:
    return [function for function in FUNCTIONS if name_key(function.name) == name_key(name)]


def _is_handout(answer: Answer, neighbours: list[Answer], scripts: set[str]) -> bool:
    if full_name(answer.function) not in _HANDED_OUT:
        return False
    graded = [each for each in neighbours if full_name(each.function) not in _HANDED_OUT]
    company = [each for each in graded if each.file == answer.file] or graded
    return answer.function.exercise not in scripts | {each.function.exercise for each in company}
