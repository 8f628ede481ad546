"""`octnn demo`: each step of the lecture in real Octave and in Python, on real handwritten digits."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import click
import numpy as np

import octnn
from octnn.cli.output import activity, console
from octnn.compare.differences import difference, relative_gap
from octnn.lecture.digits import CREDIT, load_digits
from octnn.lecture.unrolling import theta_shapes
from octnn.locations import OCTAVE_FOLDER
from octnn.threads import single_threaded_blas

LAYERS = [64, 10, 10]
LAMBDA = 1.0
TRAINING_ROWS = 1400
ITERATIONS = 60
SMALL_ROWS = 200
SMALL_ITERATIONS = 10  # Few, as each step of a search magnifies the rounding of the last.
MOST_TRAINING_SECONDS = 6


@dataclass(frozen=True)
class Answer:
    value: Any
    seconds: float


@dataclass(frozen=True)
class Step:
    """`show` sums an answer up in a few characters. Steps that need not agree are not `judged`."""

    name: str
    show: Callable[[Any], str]
    octave: Answer
    python: Answer
    judged: bool = True

    @property
    def differs(self) -> bool:
        return self.judged and difference(self.octave.value, self.python.value) is not None


@click.command("demo")
def command() -> None:
    """Run the lecture's workflow in both languages, side by side.

    Unrolling, the forward pass, cost, gradient and training, on handwritten digits. Exits with 1 if Octave
    and Python differ.
    """
    steps = []
    with (
        activity("Starting Octave") as announce,
        single_threaded_blas(),  # as Octave has, so that the times compare
        octnn.Octave(OCTAVE_FOLDER) as octave,
    ):
        version = octave.version()
        for step in _steps(octave):
            steps.append(step)
            announce(f"Done: {step.name}")
    _print(steps, version)
    if any(step.differs for step in steps):
        sys.exit(1)


def _steps(octave: Any) -> Iterator[Step]:
    rng = np.random.default_rng(0)
    digits, labels = load_digits()
    known, held_out = np.split(rng.permutation(len(digits)), [TRAINING_ROWS])
    X, y, Xtest, ytest = digits[known], labels[known], digits[held_out], labels[held_out]
    Thetas = [octnn.randInitializeWeights(*LAYERS[layer : layer + 2], rng) for layer in range(2)]
    W, b = octnn.splitTheta(Thetas)
    theta = octnn.unroll(*Thetas)
    shared = {"X": X, "y": y, "Xtest": Xtest, "layers": LAYERS, "lambda": LAMBDA, "initialTheta": theta}
    shared |= {"Thetas": tuple(Thetas), "W": tuple(W), "b": tuple(b)}

    def both(code: str, job: Callable[[], Any], runs: int = 2, **variables: Any) -> tuple[Answer, Answer]:
        """The last run is timed: in the first, each language still loads its code."""
        timed = f"for pass = 1:{runs}, started = tic; {code}; seconds = toc(started); end"
        left = octave.run(timed, **shared, **variables).variables
        for _ in range(runs):
            started = time.perf_counter()
            value = job()
        return Answer(left["r"], left["seconds"]), Answer(value, time.perf_counter() - started)

    def cost(thetaVec: np.ndarray) -> tuple[float, np.ndarray]:
        return octnn.costFunction(thetaVec, LAYERS, X, y, LAMBDA)

    yield Step("unroll", _size, *both("r = unroll(Thetas{:})", lambda: octnn.unroll(*Thetas)))
    yield Step(
        "reshape Theta2",
        _size,
        *both(
            "r = roll(initialTheta, thetaShapes(layers)){2}",
            lambda: octnn.roll(theta, theta_shapes(LAYERS))[1],
        ),
    )
    loop = both(
        "[~, A] = forwardPropLoop(W, b, X'); r = A{end}", lambda: octnn.forwardPropLoop(W, b, X.T)[1][-1]
    )
    at_once = both("[~, A] = forwardProp(W, b, X'); r = A{end}", lambda: octnn.forwardProp(W, b, X.T)[1][-1])
    yield Step("forward, loop", _size, *loop)
    yield Step("forward, vectorised", _size, *at_once)
    yield Step("loop vs vectorised", _size, loop[0], at_once[1])

    at_start = "costFunction(initialTheta, layers, X, y, lambda)"
    yield Step("cost", _number, *both(f"r = {at_start}", lambda: cost(theta)[0]))
    yield Step("gradient", _norm, *both(f"[~, r] = {at_start}", lambda: cost(theta)[1]))
    yield Step(
        "gradient check",
        lambda ok: "passes" if ok else "FAILS",
        *both(
            "f = @(t) costFunction(t, [4 3 2], X(1:5, 19:22), [1 2 2 1 2], 1);"
            "r = checkGradient(f, initialTheta(1:23)).ok",
            lambda: (
                octnn.checkGradient(
                    lambda t: octnn.costFunction(t, [4, 3, 2], X[:5, 18:22], [1, 2, 2, 1, 2], 1), theta[:23]
                ).ok
            ),
        ),
    )

    yield _across(octave, X[:SMALL_ROWS, 18:22], 1 + y[:SMALL_ROWS] % 2, theta[:23])

    options = octnn.optimset("GradObj", "on", "MaxIter", ITERATIONS)
    trained = both(
        f"options.OutputFcn = @(varargin) toc(started) > {MOST_TRAINING_SECONDS}; trainNetwork; r = thetaVec",
        lambda: octnn.train(X, y, LAYERS[1], LAMBDA, theta, options).thetaVec,
        runs=1,
        hidden=LAYERS[1],
        options=options,
    )

    def accuracy(predicted: np.ndarray) -> str:
        return f"{np.mean(np.ravel(predicted) == ytest):.1%}"

    yield Step("train: final cost **", lambda thetaVec: _number(cost(thetaVec)[0]), *trained, judged=False)
    for language, answer in zip(("Octave", "Python"), trained, strict=True):
        job = partial(octnn.predict, answer.value, LAYERS, Xtest)
        yield Step(
            f"held out, {language}'s net",
            accuracy,
            *both("r = predict(t, layers, Xtest)", job, t=answer.value),
        )


def _across(octave: Any, X: np.ndarray, y: np.ndarray, start: np.ndarray) -> Step:
    """Octave's own fminunc minimises its costFunction, and then Python's."""
    layers = [4, 3, 2]
    shared: dict[str, Any] = {"X": X, "y": y, "layers": layers, "start": start}
    shared["options"] = octnn.optimset("GradObj", "on", "MaxIter", SMALL_ITERATIONS)
    in_octave = octave.run("f = @(t) costFunction(t, layers, X, y, 1);", **shared).variables["f"]
    code = "for pass = 1:2, tic; [~, r] = fminunc(f, start, options); seconds = toc; end"
    costs = in_octave, lambda t: octnn.costFunction(t, layers, X, y, 1)
    runs = (octave.run(code, f=f, **shared).variables for f in costs)
    own, across = (Answer(each["r"], each["seconds"]) for each in runs)
    return Step("Octave's fminunc *", _number, own, across)


def _size(array: np.ndarray) -> str:
    return f"{len(array)}x{array.size // len(array)}"


def _number(value: float) -> str:
    return f"{value:.6f}"


def _norm(vector: np.ndarray) -> str:
    return f"|{np.linalg.norm(vector):.4f}|"


def _print(steps: list[Step], version: str) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table("step", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in "Octave", "ms", "Python", "ms", "difference":
        table.add_column(heading, justify="right", style="dim" if heading == "ms" else "")
    for step in steps:
        answers = step.octave, step.python
        cells = [
            text for answer in answers for text in (step.show(answer.value), f"{1000 * answer.seconds:.2f}")
        ]
        gap = f"{relative_gap(step.octave.value, step.python.value):.1g}" if step.judged else ""
        table.add_row(step.name, *cells, Text(gap, "bold red" if step.differs else "green"))

    out = console()
    network = "-".join(map(str, LAYERS))
    out.print(f"Octave {version} beside Python: a {network} network on {TRAINING_ROWS} handwritten digits")
    out.print(f"({CREDIT})", style="dim")
    out.print(table)
    out.print(
        "*  It minimises Octave's costFunction, and then Python's, on a small network.\n"
        f"** Octave's fminunc and octnn.train: one start, up to {ITERATIONS} iterations each.\n"
        "   Their paths differ, so both languages then run both networks.\n",
        style="dim",
    )
    if differing := [step.name for step in steps if step.differs]:
        out.print(f"Octave and Python differ in: {', '.join(differing)}.", style="bold red")
    else:
        out.print("Octave and Python agree at every step.", style="bold green")
