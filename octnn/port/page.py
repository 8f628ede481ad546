"""A report as one self-contained HTML page, or as a fragment for Jupyter."""

from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

from jinja2 import Environment, PackageLoader

from octnn.errors import InputError
from octnn.files.atomic import write_atomically
from octnn.files.source import read_source

SIGNATURE = '<meta name="generator" content="octnn port">'
MAX_LINES = 2000  # of each listing
MAX_COLUMNS = 400


class Listed(Protocol):
    """What the page needs to know of a `Report`, beside the fields that its template reads."""

    results: list[Any]

    def within(self, result: Any) -> Path: ...


def html(report: Listed, is_whole_page: bool = True) -> str:
    environment = Environment(
        loader=PackageLoader("octnn.port", "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    folders = groupby(report.results, lambda each: report.within(each).parent.as_posix())
    text = environment.get_template("page.html").render(
        report=report,
        folders=[(name, list(results)) for name, results in folders],
        listing=_listing,
        is_whole_page=is_whole_page,
    )
    return text.encode(errors="replace").decode()


def check_place(path: Path, force: bool) -> None:
    """Before the work starts."""
    if path.is_dir() or (path.is_file() and not force and SIGNATURE not in read_source(path)[:1000]):
        raise InputError("this is not a page that `octnn port` wrote: name another file for --html", path)


def write(report: Listed, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, html(report).encode())


def _listing(path: Path) -> list[str]:
    try:
        lines = read_source(path).rstrip("\n").split("\n")
    except OSError as error:
        return [str(error)]
    shown = [line[:MAX_COLUMNS] + " …" * (len(line) > MAX_COLUMNS) for line in lines[:MAX_LINES]]
    return shown + [f"… and {len(lines) - MAX_LINES} more lines"] * (len(lines) > MAX_LINES)
