"""How strictly a comparison judges, and in whose words it gives advice."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Policy:
    # A translation is called in one way only, and must do just what Octave does: print the same words, and
    # end at the same point. For a port by hand, another right answer is as good.
    is_translation: bool = False
    is_strict: bool = False  # differences on edge inputs count too
    options: Literal["command", "keywords", "none"] = "command"  # those that the user can give
    can_fix: bool = True  # a command that has `--fix`

    def advice_to_allow(self, convention: str, effect: str) -> str:
        """A sentence, with a space before it; nothing where there is no such option."""
        option = {"command": f"--allow {convention}", "keywords": f'allow="{convention}"'}.get(self.options)
        return f" `{option}` {effect}." if option else ""


BY_HAND = Policy()
TRANSLATION = Policy(is_translation=True, is_strict=True, options="none")
