"""The bridge and `octnn compare`, against what a user would write by hand on oct2py."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import octnn
from benchmarks.timing import OCTNN, Ratio, best_seconds, command

OCTAVE = """function [Z, spread] = scores(X)
  centred = X - mean(X);
  spread = std(X);
  Z = centred ./ spread;
end
"""
PYTHON = """def scores(X):
    centred = X - X.mean(axis=0)
    spread = X.std(axis=0{ddof})
    return centred / spread, spread
"""
LONGER_OCTAVE = """function [Z, spread] = scores(X)
  [m, n] = size(X);
  Z = zeros(m, n);
  spread = zeros(1, n);
  for j = 1:n
    centred = X(:, j) - mean(X(:, j));
    spread(j) = sqrt(centred' * centred / m);
    if spread(j) == 0
      continue;
    end
    for i = 1:m
      z = centred(i) / spread(j);
      if abs(z) > 1.5
        Z(i, j) = 1.5 * sign(z);
      else
        Z(i, j) = z;
      end
    end
  end
end
"""
LONGER_PYTHON = """import numpy as np


def scores(X):
    spread = X.std(axis=0)
    Z = (X - X.mean(axis=0)) / np.where(spread == 0, 1, spread)
    return np.clip(Z, -1.5, 1.5), spread
"""
BY_HAND = """import sys
import numpy as np
from oct2py import octave
from scipy.io import loadmat
from good import scores

X = loadmat(sys.argv[1])["X"]
assert all(np.allclose(a, b) for a, b in zip(octave.scores(X, nout=2), scores(X)))
"""
CALLS = """import time
import numpy as np
{start}
for X in np.ones((1, 1)), np.ones((5000, 400)):
    times = []
    for _ in range(15):
        start = time.perf_counter()
        octave.uplus(X)
        times.append(time.perf_counter() - start)
    print(min(times))
"""
PEER = "a minimal oct2py script"


def measure() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "scores.m").write_text(OCTAVE)
        (folder / "good.py").write_text(PYTHON.format(ddof=", ddof=1"))
        (folder / "bad.py").write_text(PYTHON.format(ddof=""))
        (folder / "by_hand.py").write_text(BY_HAND)
        for shape in (7, 3), (5000, 400):
            size, is_small = "x".join(map(str, shape)), shape == (7, 3)
            octnn.save(folder / f"{size}.mat", X=np.random.default_rng(0).normal(size=shape))
            words = OCTNN, "compare", "scores.m", "--args", f"{size}.mat"
            cold, diagnosis, peer = best_seconds(
                command(*words, "good.py", cwd=folder),
                command(*words, "bad.py", cwd=folder, exit_code=1),
                command(sys.executable, "by_hand.py", f"{size}.mat", cwd=folder),
                repeats=3,
            )
            yield Ratio(f"`compare`, cold, {size}", cold, PEER, peer, 1 / 1.3 if is_small else None)
            yield Ratio(
                f"`compare` with a diagnosis, {size}", diagnosis, PEER, peer, 1 / 3 if is_small else None
            )
            if is_small:
                yield Ratio(f"`compare --watch`, a recheck, {size}", _recheck(words, folder), PEER, peer, 5)
        yield _with_no_inputs(folder)
    starts = "import octnn; octave = octnn.Octave()", "from oct2py import octave"
    ours, theirs = (
        subprocess.check_output(
            [sys.executable, "-c", CALLS.format(start=each)], stderr=subprocess.DEVNULL
        ).split()
        for each in starts
    )
    for size, own, peer_seconds in zip(("1x1", "5000x400"), ours, theirs, strict=True):
        yield Ratio(f"a bridge call, {size} there and back", float(own), "oct2py", float(peer_seconds))


def _with_no_inputs(folder: Path) -> Ratio:
    (folder / "scores.m").write_text(LONGER_OCTAVE)
    (folder / "good.py").write_text(LONGER_PYTHON)
    bare, peer = best_seconds(
        command(OCTNN, "compare", "scores.m", "good.py", cwd=folder),
        command(sys.executable, "by_hand.py", "7x3.mat", cwd=folder),
        repeats=3,
    )
    return Ratio("`compare` with no inputs, 20 lines", bare, PEER, peer, 1 / 4)


def _recheck(words: tuple[str, ...], folder: Path) -> float:
    """From saving the file to the end of the next report."""
    options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*words, "good.py", "--watch"], **options) as watcher:
        watcher.stderr.readline()
        times = []
        for turn in range(5):
            time.sleep(0.2)
            start = time.perf_counter()
            (folder / "good.py").write_text(PYTHON.format(ddof=", ddof=1") + f"# {turn}\n")
            watcher.stderr.readline()
            times.append(time.perf_counter() - start)
        watcher.terminate()
    return min(times)
