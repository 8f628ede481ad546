"""`load` against Octave's, and the command line against the least that a peer needs for the same job."""

import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import octnn
from benchmarks.timing import OCTNN, Ratio, best_seconds, command

SAVES = {
    **{options: f"save {options} data X" for options in ("-v6", "-v7", "-binary", "-text", "-zip", "-ascii")},
    "CSV": "dlmwrite('data', X, 'precision', 6)",
}
AT_TEN_TIMES = "-v6", "-v7", "-binary", "-text"

SCIKIT_LEARN_TRAIN = """
import pickle, scipy.io, threadpoolctl
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
threadpoolctl.threadpool_limits(1)  # The threads of NumPy and SciPy would fight.
data = scipy.io.loadmat("images.mat")
X, X_held, y, y_held = train_test_split(data["X"], data["y"].ravel(), test_size=0.2, random_state=0)
model = MLPClassifier([25], "logistic", solver="lbfgs", alpha=1, max_iter=100, random_state=0).fit(X, y)
print(model.score(X_held, y_held))
pickle.dump(model, open("model.pickle", "wb"))
"""
SCIKIT_LEARN_PREDICT = """
import pickle, scipy.io
print(*pickle.load(open("model.pickle", "rb")).predict(scipy.io.loadmat("images.mat")["X"]), sep="\\n")
"""


def measure() -> Iterator[Ratio]:
    ours, peer = best_seconds(
        command(OCTNN, "--help"), command(sys.executable, "-c", "import click"), repeats=15
    )
    yield Ratio("octnn --help", ours, "import click", peer, goal=0.5)
    with tempfile.TemporaryDirectory() as folder:
        yield from commands(Path(folder))
        yield from loading(Path(folder), 5000, SAVES, repeats=3)
        yield from loading(Path(folder), 50_000, {name: SAVES[name] for name in AT_TEN_TIMES}, repeats=2)


def commands(folder: Path) -> Iterator[Ratio]:
    """Whole commands, start-up included, beside the shortest scikit-learn scripts that do the same."""
    if not find_spec("sklearn"):
        print("scikit-learn is not installed, so `octnn train` and `predict` have no peer", file=sys.stderr)
        return
    rng = np.random.default_rng(0)
    y = rng.integers(10, size=5000)
    octnn.save(folder / "images.mat", X=0.15 * rng.random((10, 400))[y] + rng.random((5000, 400)), y=y + 1.0)
    jobs = {
        "octnn train, 5000x400, 100 iterations": (
            ["train", "images.mat", "-o", "model.mat", "--force", "--iterations", 100],
            SCIKIT_LEARN_TRAIN,
        ),
        "octnn predict, 5000x400": (["predict", "model.mat", "images.mat"], SCIKIT_LEARN_PREDICT),
    }
    for job, (words, script) in jobs.items():
        ours, peer = best_seconds(
            command(OCTNN, *words, cwd=folder), command(sys.executable, "-c", script, cwd=folder), repeats=3
        )
        yield Ratio(job, ours, "a scikit-learn script", peer, goal=2)


def loading(folder: Path, rows: int, saves: dict[str, str], repeats: int) -> Iterator[Ratio]:
    """Images, as in the course: most pixels are 0, and the others need all their digits."""
    rng = np.random.default_rng(0)
    octnn.save(folder / "source.mat", X=rng.random((rows, 400)) * (rng.random((rows, 400)) < 0.4))
    with octnn.Octave(folder) as octave:
        for name, save in saves.items():
            octave.run(f"load source.mat; {save}; clear")
            (ours,) = best_seconds(lambda: octnn.load(folder / "data"), repeats=repeats)
            timed = "tic; loaded = load('data'); seconds = toc; clear loaded"
            peer = min(octave.run(timed).variables["seconds"] for _ in range(repeats))
            yield Ratio(f"load {name}, {rows}x400", ours, "Octave's load", peer, goal=2)
