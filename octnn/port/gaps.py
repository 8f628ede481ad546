"""The verdict of a port that has gaps, or calls one that has."""

from collections.abc import Mapping
from pathlib import Path

from octnn.port.output import Translations, called_by
from octnn.port.report import Blocker, Ported
from octnn.translate.translation import Gap
from octnn.wording import count


def mark_partial(results: Mapping[Path, Ported], translations: Translations) -> list[Blocker]:
    """After the proof, which cannot have covered a gap. Returns the blockers, ranked."""
    blockers: dict[str, Blocker] = {}
    for file, result in results.items():
        called = (results[each] for each in called_by(file, translations) if each in results)
        reached = [(each, gap) for each in called for gap in _gaps_of(each)] if result.output else []
        for holder, gap in reached:
            blocker = blockers.setdefault(gap.name or gap.cause, Blocker(gap.name, gap.cause))
            if holder is result or not holder.output:
                blocker.places.append(f"{holder.source}:{gap.line}")
            if str(result.source) not in blocker.files[-1:]:
                blocker.files.append(str(result.source))
        if reached and not _differs_anyway(result):
            result.verdict, result.reason = "partial", _reason(result, reached)
    for blocker in blockers.values():
        blocker.places = list(dict.fromkeys(blocker.places))
    return sorted(blockers.values(), key=lambda each: (-len(each.files), each.name, each.cause))


def _gaps_of(result: Ported) -> list[Gap]:
    if result.refusal:
        return [Gap(result.refusal.line or 1, 1, f"{result.source.name} is refused: {result.refusal.cause}")]
    return result.gaps


def _differs_anyway(result: Ported) -> bool:
    """Whether it gives a wrong value on an input that meets no gap."""
    trials = result.comparison.trials if result.comparison else []
    return result.verdict == "different" and any(not (each.agrees or each.actual.failure) for each in trials)


def _reason(result: Ported, reached: list[tuple[Ported, Gap]]) -> str:
    holders = ", ".join(dict.fromkeys(each.source.name for each, _ in reached if each is not result))
    parts = [f"it has {count(len(result.gaps), 'gap')}"] * bool(result.gaps)
    parts += [f"it calls code with gaps: {holders}"] * bool(holders)
    if result.verdict == "verified":
        parts.append(f"the lines that ran agree {result.reason}")
    elif result.verdict == "different":
        parts.append("its run stops where Octave's goes on")
    return "\n".join(["; ".join(parts), *(f"line {gap.line}: {gap.cause}" for gap in result.gaps)])
