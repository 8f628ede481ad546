"""What users' Python meets in the sandbox in place of a keyboard, a screen and a window."""

import builtins
import io
import logging
import os
import re
import sys
import warnings

_KEPT_CHARACTERS = 4000


class WaitsForInputError(BaseException):
    """Not an Exception, so that a retry loop around `input()` cannot swallow it."""


class Printed(io.TextIOBase):
    """Keeps the start of what is printed, however much there is."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._text = ""

    def write(self, text: str) -> int:
        if len(self._text) < _KEPT_CHARACTERS:
            self._text += text[:_KEPT_CHARACTERS]
        return len(text)

    def take(self) -> str:
        text, self._text = self._text, ""
        return text


class Keyboard(io.TextIOBase):
    """As in Octave, a script gets Enter, or q where its prompt offers that. A function gets nothing."""

    def __init__(self, answers_prompts: bool) -> None:
        self._answers_prompts = answers_prompts
        self._prompt = ""

    def readline(self, size: int | None = -1) -> str:  # type: ignore[override]
        if not self._answers_prompts:
            raise WaitsForInputError
        return "q\n" if re.search(r"\bq\b", self._prompt) else "\n"

    read = readline

    def input(self, prompt: object = "") -> str:
        self._prompt = str(prompt)
        return self.readline().rstrip("\n")


def go_unattended(answers_prompts: bool) -> Printed:
    sys.stdout = sys.stderr = printed = Printed()
    sys.stdin = keyboard = Keyboard(answers_prompts)
    builtins.input = keyboard.input
    sys.breakpointhook = lambda *arguments, **options: None
    sys.dont_write_bytecode = True
    warnings.resetwarnings()
    warnings.simplefilter("ignore")
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # Its remarks are not the code's own output.
    os.environ["MPLBACKEND"] = "Agg"
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.use("Agg")
    return printed
