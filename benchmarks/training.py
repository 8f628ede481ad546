"""Training, the cost, prediction and fminunc, beside their peers. Needs the `bench` extra.

Set OCTNN_BENCH_DATA to a .mat file with X and y (labels 1..K) to use it as the course-sized set.
"""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
from scipy.ndimage import affine_transform

import octnn
from benchmarks import training_peers as peers
from benchmarks.timing import Ratio, best_seconds
from benchmarks.training_peers import Task
from octnn.lecture.digits import load_digits
from octnn.locations import OCTAVE_FOLDER

MODULES = {"PyTorch": "torch", "JAX": "jax", "scikit-learn": "sklearn"}


def distorted_digits(count: int, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The embedded digits, enlarged, and turned and shifted at random."""
    small, labels = load_digits()
    rng = np.random.default_rng(0)
    picks = rng.integers(len(small), size=count)
    X = np.empty((count, side, side))
    for image, pick in zip(X, picks, strict=True):
        warp = (np.eye(2) + rng.normal(0, 0.12, (2, 2))) * 10.5 / side
        offset = 3.5 + rng.normal(0, 0.3, 2) - warp.sum(axis=1) * (side - 1) / 2
        affine_transform(small[pick].reshape(8, 8), warp, offset, output=image, order=1)
    return X.reshape(count, -1), labels[picks]


def course_sized() -> tuple[np.ndarray, np.ndarray]:
    if path := os.environ.get("OCTNN_BENCH_DATA"):
        variables = octnn.load(path)
        return variables["X"], variables["y"].ravel()
    return distorted_digits(5000, 20)


def clusters(rows: int, features: int, labels: int) -> tuple[np.ndarray, np.ndarray]:
    """Four overlapping clouds for each label."""
    rng = np.random.default_rng(0)
    cloud = np.arange(rows) % (4 * labels)
    centres = rng.normal(size=(4 * labels, features)) * 3 / features**0.5
    return centres[cloud] + rng.normal(size=(rows, features)), cloud % labels + 1


def task_for(X: np.ndarray, y: np.ndarray, hidden: list[int], iterations: int = 150) -> Task:
    """The target is a fifth above the cost after a long run: on the course's digits, about 0.37."""
    layers, rng = [X.shape[1], *hidden, int(y.max())], np.random.default_rng(0)
    start = octnn.unroll(*(octnn.randInitializeWeights(*sizes, rng) for sizes in pairwise(layers)))
    low = octnn.train(X, y, hidden, 1, start, {"MaxIter": iterations}).cost
    return Task(X, y, layers, start, 1.2 * low)


def race(job: str, task: Task, rivals: dict[str, Callable[[Task], float]], goal: float) -> Iterator[Ratio]:
    """Each runs once; those near the lead run twice more, in turn with octnn. The fastest sets the goal."""
    seconds, best = peers.ours(task), {name: rival(task) for name, rival in rivals.items()}
    close = [name for name in best if best[name] <= 2.5 * min(best.values()) and best[name] < 3]
    for _ in range(2):
        for name in close:
            best[name] = min(best[name], rivals[name](task))
            seconds = min(seconds, peers.ours(task))
    for name in sorted(best, key=best.get):
        yield Ratio(job, seconds, name, best[name], goal if best[name] == min(best.values()) else None)


def octave_seconds(octave, statement: str, repeats: int, **variables) -> float:
    code = (
        f"best = Inf; for i = 1:{repeats}, t = tic; {statement}; best = min(best, toc(t)); end; clear -x best"
    )
    return float(octave.run(code, **variables).variables["best"])


def one_pass(octave, task: Task) -> Iterator[Ratio]:
    X, y, layers, theta = task.X, task.y, task.layers, task.start
    W, delta = task.weights_and_biases[0][0].T.copy(), np.ones((layers[1], len(X)))
    given = {"theta": theta, "layers": layers, "X": X, "y": y}
    (cost,) = best_seconds(lambda: octnn.costFunction(theta, layers, X, y, 1), repeats=50)
    (predict,) = best_seconds(lambda: octnn.predict(theta, layers, X), repeats=50)
    (products,) = best_seconds(lambda: (W @ X.T, delta @ X), repeats=50)
    theirs = octave_seconds(octave, "[J, g] = costFunction(theta, layers, X, y, 1)", 30, **given)
    yield Ratio("costFunction, course size", cost, "Octave", theirs, 2)
    yield Ratio("costFunction, course size", cost, "its two large products", products, 1 / 1.2)
    theirs = octave_seconds(octave, "p = predict(theta, layers, X)", 30, **given)
    yield Ratio("predict, course size", predict, "Octave", theirs, 2)


def thousand_parameters(octave) -> Ratio:
    X, y = load_digits()
    task = task_for(X[:500], y[:500], [13])
    code = """
        options = optimset('GradObj', 'on', 'OutputFcn', @(x, values, state) values.fval <= target);
        fminunc(@(t) costFunction(t, layers, X, y, 1), start, options)
    """
    given = {"X": task.X, "y": task.y, "layers": task.layers, "start": task.start, "target": task.target}
    theirs = octave_seconds(octave, code.strip(), 1, **given)
    cost = partial(octnn.costFunction, layers=task.layers, X=task.X, y=task.y, lambda_=1)
    options = octnn.optimset("GradObj", "on", "ObjectiveLimit", task.target)
    assert octnn.fminunc(cost, task.start, options).fval <= task.target
    (seconds,) = best_seconds(lambda: octnn.fminunc(cost, task.start, options))
    return Ratio(f"fminunc, {task.start.size} parameters", seconds, "Octave", theirs, 10)


def measure() -> Iterator[Ratio]:
    X, y = load_digits()
    course = task_for(*course_sized(), [25])
    with octnn.Octave(OCTAVE_FOLDER) as octave:
        rivals = {
            "PyTorch": peers.pytorch,
            "JAX": peers.jax_jit,
            "scikit-learn": peers.scikit_learn,
            "Octave": partial(peers.in_octave, octave),
        }
        for name in (name for name, module in MODULES.items() if not find_spec(module)):
            print(f"{name} is not installed, and is left out", file=sys.stderr)
            del rivals[name]
        tiny = task_for(*clusters(100, 2, 3), [5])
        for rival in rivals.values():
            rival(tiny)  # imports are not counted
        yield from race(f"train 400-25-10 to {course.target:.3f}", course, rivals, 6)
        yield from race("the same in float32", replace(course, dtype="float32"), rivals, 2)
        others = {
            "train 64-32-16-10, 1797 rows": task_for(X, y, [32, 16]),
            "train 64-200-10, 1797 rows": task_for(X, y, [200]),
            "train 40-30-5, 4000 rows of clusters": task_for(*clusters(4000, 40, 5), [30]),
        }
        for job, task in others.items():
            yield next(race(job, task, rivals, 2))
        yield from one_pass(octave, course)
        yield thousand_parameters(octave)

    awkward = {
        "train 100x2": lambda: tiny,
        "train 200x10000": lambda: task_for(*clusters(200, 10_000, 3), [25]),
        "train with constant and duplicate columns": lambda: task_for(
            np.c_[X, X, np.ones((len(X), 9))], y, [25]
        ),
        "train 60000x784": lambda: task_for(*distorted_digits(60_000, 28), [25], iterations=15),
    }
    for job, make in awkward.items():
        yield from race(job, make(), {"the plain path": peers.plain}, 1)
