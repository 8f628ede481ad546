"""What a run of the port says of each file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from octnn.errors import OctnnError

if TYPE_CHECKING:
    from octnn.compare.model import Result

Verdict = Literal["verified", "unverified", "different", "refused"]


@dataclass
class Ported:
    name: str
    source: Path
    verdict: Verdict = "unverified"
    reason: str = ""
    output: Path | None = None
    is_script: bool = False
    draws_other_numbers: bool = False  # than Octave does, though the code seeds them
    inputs: int = 0  # on how many the port and Octave agreed
    notes: list[str] = field(default_factory=list)
    refusal: OctnnError | None = None
    comparison: "Result | None" = field(default=None, repr=False)

    def refuse(self, refusal: OctnnError) -> None:
        self.verdict, self.refusal, self.reason = "refused", refusal, str(refusal)

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "name": self.name,
            "verdict": self.verdict,
            "reason": self.reason,
            "inputs": self.inputs,
            "source": str(self.source),
            "output": self.output and str(self.output),
            "notes": self.notes,
        }
        if error := self.refusal:
            found |= {"file": str(error.file), "line": error.line, "column": error.column}
            found["source_line"] = getattr(error, "source_line", None)
        if self.comparison:
            found["findings"] = self.comparison.as_json()["findings"]
        return found


@dataclass
class Report:
    results: list[Ported] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # a file or folder, and why
    copied: list[str] = field(default_factory=list)  # data files
    errors: list[str] = field(default_factory=list)  # what was asked for and could not be done

    @property
    def exit_code(self) -> int:
        verdicts = {result.verdict for result in self.results}
        return 1 if "different" in verdicts else 2 if "refused" in verdicts or self.errors else 0

    def as_json(self) -> dict[str, Any]:
        return {
            "results": [result.as_json() for result in self.results],
            "skipped": [{"name": name, "reason": reason} for name, reason in self.skipped.items()],
            "copied": self.copied,
            "errors": self.errors,
        }
