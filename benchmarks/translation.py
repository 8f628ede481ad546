"""How long translating takes, and how that grows with the code."""

import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from benchmarks.exercise_folders import exercises
from benchmarks.timing import OCTNN, Ratio, best_seconds, command
from octnn.port import port

STEP = """  % step {0}
  h{0} = X * theta - y;
  if sum(h{0} .^ 2) > {0}
    theta = theta - X' * h{0} / size(X, 1);
  end
"""
LINK = "function theta = f{0}(X, y, theta)\n" + STEP + "  theta = {1};\n  y = y + 1;\nend\n\n"


def one_function(lines: int) -> str:
    return f"function theta = f0(X, y, theta)\n{''.join(map(STEP.format, range(lines // 5)))}end\n"


def chain(lines: int, last: str = "2 * theta") -> str:
    calls = [*(f"f{number}(X, y, theta)" for number in range(1, lines // 10)), last]
    return "".join(LINK.format(number, call) for number, call in enumerate(calls))


FORMS: dict[str, Callable[[int], str]] = {
    "one function": one_function,
    "a chain of calls": chain,
    "a ring of recursion": lambda lines: chain(lines, "theta; if y(1) < 0, theta = f0(X, y, theta); end"),
}


def measure() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as name:
        outs = (Path(name, f"out{number}") for number in count())
        folder = max(exercises(Path(name)), key=lambda each: len(list(each.glob("*.m"))))
        [seconds] = best_seconds(lambda: command(OCTNN, "port", folder, "-o", next(outs), "--no-verify")())
        yield Ratio(f"`octnn port {folder.name} --no-verify`", seconds, "the limit", 1.0, 1.0)

        def translating(text: str) -> Callable[[], object]:
            (file := next(outs) / "f0.m").parent.mkdir()
            file.write_text(text)
            return lambda: port(file, next(outs), verify=False)

        for label, form in FORMS.items():
            short, long = best_seconds(translating(form(1_000)), translating(form(10_000)), repeats=2)
            yield Ratio(f"10,000 lines, {label}", long, "the limit", 5.0, 1.0)
            yield Ratio("the same", long, "10 times 1,000 lines", 10 * short, 0.8)
