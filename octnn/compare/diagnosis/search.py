"""Trying edits until the program agrees. All of this happens inside the sandbox."""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass

import octnn.compare.diagnosis.rules  # noqa: F401 - registers them
from octnn.compare.diagnosis.edits import Code, Edit, proposals, together
from octnn.compare.diagnosis.observe import Observation, observe
from octnn.compare.diagnosis.traces import Mark, marks_of
from octnn.compare.python.calling import Calling
from octnn.compare.python.program import Program
from octnn.compare.python.screen import Score, Screen, is_distinctive

MOST_MISTAKES = 4
_BEAM = 3
_MOST_COMBINED = {2: 45, 3: 14}
_MOST_PATCHES = 4
_FAILED = Score(False, True, -2)


@dataclass(frozen=True)
class Step:
    """An edit, with the text that it applies to."""

    edit: Edit
    before: str


@dataclass(frozen=True)
class Patch:
    text: str
    steps: tuple[Step, ...] = ()

    def then(self, *edits: Edit) -> "Patch":
        whole = together(list(edits))
        assert whole
        return Patch(whole.applied_to(self.text), (*self.steps, *(Step(edit, self.text) for edit in edits)))


@dataclass(frozen=True)
class Brief:
    """What a search is given."""

    screen: Screen
    calling: Calling
    octave_text: str
    octave_marks: set[Mark]  # the values that Octave's lines assign
    variations: Screen | None  # other inputs, which tell a right edit from a lucky one
    line: int  # where the first variable differs
    seconds: float


def search(program: Program, brief: Brief) -> list[Patch]:
    """The patches that pass the screen, likeliest first."""
    return _Search(program, brief).run()[:_MOST_PATCHES]


def _is_plausible_after(patch: Patch, edit: Edit) -> bool:
    """Enough unlikely edits can fit any numbers, so they neither pile up nor share a line."""
    earlier = [step.edit for step in patch.steps]
    if any(each.line == edit.line and max(each.tier, edit.tier) > 1 for each in earlier):
        return False
    return sum(max(each.tier - 1, 0) for each in [*earlier, edit]) <= 3


class _Search:
    def __init__(self, program: Program, brief: Brief) -> None:
        self.program, self.brief = program, brief
        self.deadline = time.process_time() + brief.seconds
        self.tried = {program.text}
        self.tidying_lines = Code(program.text).tidying_lines()

    def run(self) -> list[Patch]:
        frontier = [Patch(self.program.text)]
        for depth in range(MOST_MISTAKES):
            promising: list[tuple[tuple[float, ...], Patch]] = []
            for patch in frontier:
                seen = self._observe(patch.text, expressions=True)
                edits = sorted(
                    proposals(Code(patch.text, seen, self.brief.octave_text)), key=self._likelihood
                )
                found, scored = self._one_more(patch, edits)
                if found:
                    return found
                own_score = self._score(patch.text, self.brief.screen)
                changing = [(score, each) for score, each in scored if score != own_score]
                promising += self._improving(changing, self._progress(own_score, seen))
                if depth == 0:
                    partial = [
                        each.steps[-1].edit
                        for score, each in changing
                        if score.closeness > 0 or own_score.closeness < 0
                    ]
            # An edit can be right and show no gain, where no traced variable lies between two mistakes.
            if depth == 0 and (found := self._ranked(list(self._combinations(frontier[0], partial)))):
                return found
            frontier = [patch for _, patch in sorted(promising, key=lambda row: row[0], reverse=True)[:_BEAM]]
        return []

    def _one_more(self, patch: Patch, edits: list[Edit]) -> tuple[list[Patch], list[tuple[Score, Patch]]]:
        """The edits that finish the patch, from the first tier that has any; else the scores of all."""
        scored: list[tuple[Score, Patch]] = []
        # Tiers that are tried together compete on the trace. Where a run is cheap, more of them can.
        pooled = sum(self.brief.screen.seconds_a_case < limit for limit in (1e-3, 3e-3))
        edits = [edit for edit in edits if _is_plausible_after(patch, edit)]
        for _, tier in itertools.groupby(edits, key=lambda edit: max(edit.tier, pooled)):
            fresh = [
                (self._score(each.text, self.brief.screen), each)
                for each in self._untried(map(patch.then, tier))
            ]
            if found := self._ranked([each for score, each in fresh if score.agrees]):
                return found, []
            scored += fresh
        return [], scored

    def _combinations(self, patch: Patch, edits: list[Edit]) -> Iterator[Patch]:
        for count, most in _MOST_COMBINED.items():
            groups = (group for group in itertools.combinations(edits[:most], count) if together(list(group)))
            for each in self._untried(patch.then(*group) for group in groups):
                if self._score(each.text, self.brief.screen).agrees:
                    yield each
                    return

    def _improving(
        self, scored: list[tuple[Score, Patch]], baseline: tuple[float, ...]
    ) -> Iterator[tuple[tuple[float, ...], Patch]]:
        for score, patch in scored:
            # Tracing is slow, so an unlikely edit must first show some gain without it.
            is_worth_tracing = patch.steps[-1].edit.tier < 2 or score.closeness > baseline[-1]
            if is_worth_tracing and time.process_time() < self.deadline and score != _FAILED:
                progress = self._progress(score, self._observe(patch.text, expressions=False))
                if progress > baseline:
                    yield (*progress[:-1], -max(patch.steps[-1].edit.tier, 1), progress[-1]), patch

    def _progress(self, score: Score, seen: Observation) -> tuple[float, ...]:
        shared = len(marks_of(seen.assignments) & self.brief.octave_marks)
        return score.values_agree, shared, score.keeps_arguments, score.closeness > 0, score.closeness

    def _ranked(self, patches: list[Patch]) -> list[Patch]:
        """Those that hold on other inputs come first; then those that put the most variables right."""
        variations = self.brief.variations
        holds = {patch: variations is None or self._score(patch.text, variations).agrees for patch in patches}
        # The variations may break what the function takes for granted. But only a single edit that hits many
        # digits is beyond chance without them.
        is_beyond_chance = is_distinctive(self.brief.screen)
        patches = [patch for patch in patches if holds[patch] or (is_beyond_chance and len(patch.steps) == 1)]

        def rank(patch: Patch) -> tuple[object, ...]:
            shared = (
                marks_of(self._observe(patch.text, expressions=False).assignments) & self.brief.octave_marks
            )
            last = patch.steps[-1].edit
            return not holds[patch], -len(shared), last.places > 1, self._likelihood(last)

        return sorted(patches, key=rank)

    def _likelihood(self, edit: Edit) -> tuple[int, ...]:
        """A mistake lies at or before the first variable that it spoils; mending it at its source is best."""
        is_late, tidies = edit.line > self.brief.line, edit.line in self.tidying_lines
        # A column is no mistake until it meets a 1-D vector, so that one is mended where they meet.
        line = -edit.line if edit.kind == "vector-broadcast" else edit.line
        return edit.tier, is_late, tidies, line, edit.growth

    def _untried(self, patches: Iterator[Patch]) -> Iterator[Patch]:
        for patch in patches:
            if time.process_time() > self.deadline:
                return
            if patch.text not in self.tried:
                self.tried.add(patch.text)
                yield patch

    def _score(self, text: str, screen: Screen) -> Score:
        try:
            with self.program.edited(text):
                return screen.score(self.program, self.brief.calling)
        except SyntaxError:
            return _FAILED

    def _observe(self, text: str, expressions: bool) -> Observation:
        return observe(self.program, text, self.brief.screen, self.brief.calling, expressions)
