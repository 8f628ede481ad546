"""What a run of the port says of each file."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from octnn.errors import OctnnError
from octnn.translate.translation import Gap

if TYPE_CHECKING:
    from octnn.compare.report.comparison import Comparison

Verdict = Literal["verified", "unverified", "partial", "different", "refused"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


@dataclass
class Ported:
    name: str
    source: Path
    verdict: Verdict = "unverified"
    reason: str = ""
    output: Path | None = None
    is_script: bool = False
    is_kept: bool = False  # the user's own version stands in the port's place
    inputs: int = 0  # on how many the port and Octave agreed
    notes: list[str] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)  # its own
    findings: list[dict[str, Any]] = field(default_factory=list)  # as in the JSON of `compare`
    coverage: dict[str, Any] | None = None  # likewise
    refusal: OctnnError | None = None
    comparison: "Comparison | None" = field(default=None, repr=False)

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
            "kept": self.is_kept,
            "notes": self.notes,
            "findings": self.findings,
            "coverage": self.coverage,
            "gaps": [vars(gap) for gap in self.gaps],
        }
        if error := self.refusal:
            found |= {"file": str(error.file), "line": error.line, "column": error.column}
            found["source_line"] = getattr(error, "source_line", None)
        return found


@dataclass
class Blocker:
    """One cause of gaps."""

    name: str
    cause: str
    places: list[str] = field(default_factory=list)  # each as file:line
    files: list[str] = field(
        default_factory=list
    )  # those that it holds up: they have it, or call one that has


@dataclass
class Report:
    root: Path = Path()
    out: Path = Path()
    results: list[Ported] = field(default_factory=list)
    blockers: list[Blocker] = field(default_factory=list)  # the one that holds up most files is first
    skipped: dict[str, str] = field(default_factory=dict)  # a file or folder, and why it is not ported
    not_run: dict[str, str] = field(default_factory=dict)  # a file that is ported, and why it was not run
    copied: list[str] = field(default_factory=list)  # data files
    garbled: list[str] = field(default_factory=list)  # sources that are not UTF-8
    notes: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)  # what to do next
    errors: list[str] = field(default_factory=list)  # what was asked for and could not be done
    is_cached: bool = False  # it is an earlier run's, since which nothing has changed

    @property
    def counts(self) -> dict[Verdict, int]:
        found = Counter(result.verdict for result in self.results)
        return {verdict: found[verdict] for verdict in VERDICTS if found[verdict]}

    @property
    def exit_code(self) -> int:
        if "different" in self.counts:
            return 1
        return 2 if self.counts.keys() & {"refused", "partial"} or self.errors else 0

    def within(self, result: Ported) -> Path:
        """Its path below the root; for a file from outside, its port's path below the output folder."""
        if result.source.is_relative_to(self.root):
            return result.source.relative_to(self.root)
        return result.output.relative_to(self.out).with_suffix(".m") if result.output else result.source

    def as_json(self) -> dict[str, Any]:
        return {
            "results": [result.as_json() for result in self.results],
            "blockers": [vars(each) for each in self.blockers],
            "skipped": [{"name": name, "reason": reason} for name, reason in self.skipped.items()],
            "not_run": [{"name": name, "reason": reason} for name, reason in self.not_run.items()],
            "copied": self.copied,
            "notes": self.notes,
            "errors": self.errors,
            "cached": self.is_cached,
        }

    def _repr_html_(self) -> str:
        from octnn.port.page import html

        return html(self, is_whole_page=False)
