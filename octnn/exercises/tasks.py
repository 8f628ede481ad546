"""The exercises, read from the files in `tracks/`."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path, PurePath
from typing import Any, Literal, NamedTuple

from octnn.course import FUNCTIONS, CourseFunction, name_key
from octnn.errors import InputError
from octnn.exercises.signatures import LECTURES, PORTING

Language = Literal["python", "octave"]
SUFFIXES: dict[Language, str] = {"python": ".py", "octave": ".m"}


class Variant(NamedTuple):
    """The Python solution with `old` replaced by `new`, and what to tell a learner whose results match it."""

    old: str
    new: str
    message: str


class Corner(NamedTuple):
    """The case whose kind of input the course never gives, and what to say where only that one fails."""

    case: int
    remark: str


@dataclass(frozen=True)
class Exercise:
    function: CourseFunction
    title: str
    hints: Sequence[str | dict[Language, str]]
    task: str = ""
    vectorised: bool | None = None  # True refuses a loop over the examples, and False asks for one
    mistakes: Sequence[Variant] = ()
    accepted: Sequence[Variant] = ()  # what the course's Python editions ask for
    corner: Corner | None = None
    placeholders: Sequence[float] = ()  # what the course's template returns, where that is not zero
    # For a port: the kind of its mistake, the edit that plants it, and what to say once it is mended.
    kind: str = ""
    planted: Sequence[str] = ()
    lesson: str = ""

    @property
    def folder(self) -> str:
        return self.function.exercise

    @property
    def name(self) -> str:
        return full_name(self.function)

    @property
    def solution(self) -> Callable[..., Any]:
        return getattr(import_module(f"octnn.exercises.solutions.{self.folder}"), self.function.name)

    def hints_in(self, language: Language) -> list[str]:
        return [hint if isinstance(hint, str) else hint[language] for hint in self.hints]


def full_name(function: CourseFunction) -> str:
    return f"{function.exercise}/{function.name}"


IN_ORDER = {full_name(function): function for function in (*LECTURES, *FUNCTIONS, *PORTING)}


@cache
def _track(folder: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("tracks").joinpath(f"{folder}.toml").read_text("utf-8"))


def exercise(name: str) -> Exercise:
    """The exercise with this full name."""
    function = IN_ORDER[name]
    texts = _track(function.exercise)[function.name]
    variants = {key: [Variant(*each) for each in texts.get(key, ())] for key in ("mistakes", "accepted")}
    corner = Corner(**texts["corner"]) if "corner" in texts else None
    return Exercise(function, **texts | variants | {"corner": corner})


def exercise_called(text: str) -> Exercise:
    """`ex2/predict`, its file's path, or a function's name where only one exercise has it."""
    path = PurePath(text)
    found = [name for name, function in IN_ORDER.items() if name_key(function.name) == name_key(path.stem)]
    found = [name for name in found if IN_ORDER[name].exercise == path.parent.name.lower()] or found
    if len(found) == 1:
        return exercise(found[0])
    if found:
        raise InputError(f"{text!r} could be {' or '.join(found)}")
    from difflib import get_close_matches

    close = get_close_matches(path.stem, [function.name for function in IN_ORDER.values()], 1)
    advice = f"did you mean {close[0]}?" if close else "`octnn exercise list` names them all"
    raise InputError(f"no exercise is called {text!r}; {advice}")
