"""A report as lines of text: each file where they are few, and else each folder."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from octnn.port.report import Ported, Report
from octnn.wording import count

MAX_FILES = 25  # that are listed one by one
MAX_FOLDERS = 12
MAX_ROWS = 5  # of any other list in a summary
_INDENT = " " * 12

Style = Callable[[str, str], str]  # takes a verdict and its text


def lines(report: Report, style: Style, lists_all: bool) -> Iterator[str]:
    lists_all = lists_all or len(report.results) <= MAX_FILES
    most = None if lists_all else MAX_ROWS
    if lists_all:
        yield from _files(report, report.results, style, with_notes=True)
    else:
        yield from _folders(report, style)
        yield ""
        faults = [each for each in report.results if each.verdict in ("different", "refused")]
        faults.sort(key=lambda each: each.verdict)
        yield from _files(report, faults[:most], style, with_notes=False)
        yield from _more(len(faults), most)
    yield from _others(report, most)
    if report.blockers:
        yield "\nBlockers, by the files that each holds up:"
        for each in report.blockers[:most]:
            others = f" and {len(each.places) - 1} more" * (len(each.places) > 1)
            yield f"{len(each.files):>10}  {each.cause} ({each.places[0]}{others})"
        yield from _more(len(report.blockers), most)
        if most and (names := [each.name for each in report.blockers[most:] if each.name]):
            yield textwrap.fill(
                ", ".join(names), 110, initial_indent=_INDENT, subsequent_indent=_INDENT, max_lines=3
            )
    written = sum(result.output is not None for result in report.results)
    totals = ", ".join(f"{number} {verdict}" for verdict, number in report.counts.items())
    yield f"\n{written} of {len(report.results)} ported to {report.out}: {totals}"
    if report.is_cached:
        yield "Nothing has changed since these verdicts were reached. To reach them again: add --force"
    yield from report.advice
    if not lists_all:
        yield "See each file's verdict and notes: add --verbose, or --html report.html"


def _files(report: Report, results: list[Ported], style: Style, with_notes: bool) -> Iterator[str]:
    names = [report.within(each).with_suffix("").as_posix() for each in results]
    width = min(max(map(len, names), default=0), 40)
    for name, result in zip(names, results, strict=True):
        reason, *details = result.reason.splitlines() or [""]
        reason = reason if with_notes else reason.removeprefix(f"{result.source}:")[:110]
        yield f"{style(result.verdict, f'{result.verdict:10}')}  {name:{width}}  {reason}"
        yield from (textwrap.indent(line, _INDENT) for line in [*details, *result.notes] if with_notes)


def _folders(report: Report, style: Style) -> Iterator[str]:
    """Folders are merged into their parents until they fit, and the smallest share the last row."""
    places = [report.within(each).parent.parts for each in report.results]
    depths = range(max(map(len, places)), 0, -1)
    depth = next((each for each in depths if len({parts[:each] for parts in places}) <= MAX_FOLDERS), 1)
    if len({parts[:depth] for parts in places}) < MAX_ROWS:
        depth += 1
    sizes = Counter(parts[:depth] for parts in places)
    largest = dict(sizes.most_common(MAX_FOLDERS))
    rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for parts, result in sorted(
        zip(places, report.results, strict=True), key=lambda row: row[0][:depth] not in largest
    ):
        name = (
            Path(*parts[:depth]).as_posix()
            if parts[:depth] in largest
            else count(len(sizes) - len(largest), "other folder")
        )
        rows[name][result.verdict] += 1
    width = max(map(len, ["folder", *rows]))
    yield f"{'folder':{width}}" + "".join(f"  {style(verdict, verdict)}" for verdict in report.counts)
    for name, found in rows.items():
        cells = (f"  {found[verdict] or '':>{len(verdict)}}" for verdict in report.counts)
        yield f"{name:{width}}{''.join(cells)}".rstrip()


def _others(report: Report, most: int | None) -> Iterator[str]:
    for label, reasons in [("skipped", report.skipped), ("not run", report.not_run if most else {})]:
        names = defaultdict(list)
        for name, reason in reasons.items():
            names[reason.partition(" (")[0] if most else reason].append(name)
        yield from (f"{label:10}  {_listed(each, most)}: {reason}" for reason, each in names.items())
    if most and (kept := [str(each.output) for each in report.results if each.is_kept]):
        yield f"{'kept':10}  {_listed(kept, most)}: edited; --force overwrites them"
    if most and report.garbled:
        yield f"{'not UTF-8':10}  {_listed(report.garbled, most)}: letters are lost"
    if report.copied:
        copied = count(len(report.copied), "data file") if most else _listed(report.copied, 20)
        yield f"{'copied':10}  {copied}"
    yield from (f"{'note':10}  {note}" for note in report.notes[:most])
    yield from _more(len(report.notes), most)


def _listed(names: list[str], most: int | None) -> str:
    shown = names if most is None else names[: most // 2]
    return ", ".join(shown) + f" and {len(names) - len(shown)} more" * (len(names) > len(shown))


def _more(total: int, most: int | None) -> list[str]:
    return [f"{_INDENT}and {total - most} more"] if most and total > most else []
