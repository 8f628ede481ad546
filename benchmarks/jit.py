"""Scalar loops ported with `--jit`, warm, beside numbl, which runs `.m` files on a JavaScript JIT.

numbl is not part of this project: `npm install numbl` in any folder, and set OCTNN_NUMBL to the
`node_modules/.bin/numbl` there. Both sides call each function several times, and keep the best time.
"""

import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from benchmarks.timing import Ratio, combined
from octnn.port import port

LOOPS = Path(__file__).with_name("loops")
SIZES = {
    "collatz": 30_000,
    "divisors": 700,
    "insertion": 6000,
    "knapsack": 30_000,
    "mandelbrot": 500,
    "orbit": 500_000,
    "plate": 200,
}
# As it starts, numbl would download its package manager.
OFFLINE = {"NODE_OPTIONS": "--import=data:text/javascript,globalThis.fetch=null"}
NUMBL = """
best = Inf;
for turn = 1:7
  tic; result = {name}({size}); best = min(best, toc);
end
fprintf('%.17g %.17g\\n', best, result);
"""
PYTHON = """
import timeit, warnings
from {name} import {name}
warnings.simplefilter("error")
print(min(timeit.repeat(lambda: {name}({size}), number=1, repeat=7)), {name}({size}))
"""


def seconds_and_result(words: list[str], folder: Path) -> list[float]:
    done = subprocess.run(
        words, cwd=folder, env=os.environ | OFFLINE, stdin=subprocess.DEVNULL, capture_output=True, check=True
    )
    return list(map(float, done.stdout.split()))


def loop_time(folder: Path, name: str, numbl: str) -> Ratio:
    if "@rt.jit" not in (folder / "py" / f"{name}.py").read_text():
        raise RuntimeError(f"{name} is not compiled")
    (folder / "timed.m").write_text(NUMBL.format(name=name, size=SIZES[name]))
    theirs, expected = seconds_and_result([numbl, "run", "timed.m"], folder)
    code = PYTHON.format(name=name, size=SIZES[name])
    ours, result = seconds_and_result([sys.executable, "-c", code], folder / "py")
    if not math.isclose(result, expected, rel_tol=1e-6):
        raise RuntimeError(f"{name} gives {expected} in numbl, but its port {result}")
    return Ratio(f"`{name}({SIZES[name]})`", ours, "numbl", theirs)


def measure() -> Iterator[Ratio]:
    if not (numbl := os.environ.get("OCTNN_NUMBL") or shutil.which("numbl")):
        print(__doc__, file=sys.stderr)
        return
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(LOOPS, Path(scratch, "loops"))
        (folder / "main.m").write_text("".join(f"{name}(20);\n" for name in SIZES))
        port(folder, folder / "py", scripts=[folder / "main.m"], verify=False, jit=True)
        for name in SIZES:
            ratios.append(loop_time(folder, name, os.path.abspath(numbl)))
            yield ratios[-1]
    yield combined(f"{len(ratios)} scalar loops, geometric mean", ratios, 2.0, geometric_mean)
