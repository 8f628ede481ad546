"""`train`: from examples and labels of any kind to a model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from octnn.errors import InputError
from octnn.lecture import arguments
from octnn.lecture.blocks import row_blocks, workers
from octnn.lecture.curvature import Curvature
from octnn.lecture.features import WIDE, Ranges, Span, default_lambda
from octnn.lecture.labels import label_vector, output_units
from octnn.lecture.lbfgs import Memory, Point, line_search
from octnn.lecture.model import Model
from octnn.lecture.network import Block, Objective, randInitializeWeights
from octnn.lecture.options import Options, with_defaults
from octnn.lecture.search import Ending, Search
from octnn.lecture.unrolling import theta_shapes, unroll, unrolled

SINGLE, DOUBLE = np.dtype("float32"), np.dtype("float64")
MOST_PARAMETERS = 50_000_000
SAMPLE_ROWS = 500
REMEMBERED_STEPS = 12
STEPS_BETWEEN_ESTIMATES = 4
# A share of the cost, well above single precision's rounding.
COARSE_RESOLUTION = 1e-5


def train(
    X: ArrayLike,
    y: ArrayLike,
    hidden: int | Sequence[int] = (25,),
    lambda_: float | None = None,
    initialTheta: ArrayLike | None = None,
    options: Options | None = None,
    dtype: DTypeLike = "float64",
    *,
    seed: int | None = 0,
    feature_names: Sequence[str] = (),
) -> Model:
    """Minimise `costFunction` on X as it is, with an example in each row. Labels may be numbers or words.

    `hidden` holds the hidden layers' sizes. `lambda_` is 1 unless given, or less where the features are too
    small to be learnt under that penalty. `options` come from `optimset`; TolFun is 1e-5 unless set.
    """
    X, y = arguments.examples(X), label_vector(y)
    arguments.require_one_label_each(X, y)
    labels, units, outputs = output_units(y)
    layers = [X.shape[1], *arguments.whole_numbers(hidden, "the hidden layers' sizes", least=1), outputs]
    if (count := sum(rows * columns for rows, columns in theta_shapes(layers))) > MOST_PARAMETERS:
        raise InputError(f"layers of {layers} have {count:,} weights, and the limit is {MOST_PARAMETERS:,}")
    names = arguments.column_names(feature_names, layers[0])
    settings = with_defaults(options, TolFun=1e-5)
    wanted = _precision(dtype)
    rng = np.random.default_rng(seed)
    sample = np.sort(rng.permutation(len(X))[:SAMPLE_ROWS])

    blocks = row_blocks(len(X), layers)
    with workers(len(blocks)) as mapper:
        ranges = Ranges(X, blocks, mapper)
        if lambda_ is None:
            lambda_ = default_lambda(X, units, sample)
        lambda_ = arguments.penalty(lambda_)
        if initialTheta is None:
            initialTheta = _random_start(layers, X, ranges, lambda_, rng)
        theta = unrolled(initialTheta, theta_shapes(layers), "initialTheta").astype(float, copy=False)
        arguments.require_finite(theta, "initialTheta")
        fast = SINGLE if ranges.suit_single_precision(lambda_) else DOUBLE
        wanted = max(wanted, fast)

        sizes, spread, search = layers, ranges.spread, Search(settings, np.copy)
        if X.shape[1] >= WIDE * len(X) and ranges.varies.any() and ranges.are_alike():
            span = Span(X, layers[1])
            X, theta, search = span.coordinates, span.inward(theta), Search(settings, span.outward)
            sizes, spread = [X.shape[1], *layers[1:]], np.full(X.shape[1], np.median(spread))
            blocks = row_blocks(len(X), sizes)

        exact = Objective(sizes, [(X[rows], units[rows]) for rows in blocks], lambda_, wanted, mapper)
        coarse = _converted(exact, fast)
        curvature = Curvature(sizes, X[sample].astype(fast, copy=False), spread, lambda_ / len(X), rng)
        descent = _Descent(search, coarse, coarse if wanted == fast else exact, curvature)
        ending = descent.run(theta)
        thetaVec = search.present(search.x).astype(wanted, copy=False)
    return Model(
        thetaVec, layers, labels, lambda_, np.array(search.costs), ending.info, ending.message, names
    )


class _Descent:
    """L-BFGS on the coarse objective, and on the exact one once the steps are too fine for the coarse."""

    def __init__(self, search: Search, coarse: Objective, exact: Objective, curvature: Curvature) -> None:
        self._search, self._objective, self._exact, self._curvature = search, coarse, exact, curvature

    def run(self, theta: np.ndarray) -> Ending:
        ending = self._search.run(lambda: self._steps(theta))
        if self._objective is not self._exact:
            self._search.costs[-1] = self._exact(self._search.x)[0]
        return ending

    def _steps(self, theta: np.ndarray) -> Ending:
        search = self._search
        memory = Memory(REMEMBERED_STEPS, theta.size, self._objective.dtype)
        point = self._evaluate(theta)
        if not np.isfinite(point.cost):
            raise InputError(f"the cost is {point.cost} at the start point")
        point = self._move(point)
        while True:
            with np.errstate(all="ignore"):
                if search.iterations % STEPS_BETWEEN_ESTIMATES == 0:
                    self._curvature.refresh(point.x)
                direction = memory.direction(point.gradient, self._curvature.solve)
                after = line_search(self._evaluate, point, direction)
                if after:
                    memory.add(point, after)
            if after:
                point = self._move(after)
                if ending := search.settled():
                    return ending
            elif self._objective is not self._exact:
                point = self._refined(point)
            elif memory.count:
                memory.clear()
            else:
                # Nothing is lower: a minimum if the fall that the curvature promises is negligible.
                share = max(search.options["TolFun"], 1000 * float(np.finfo(self._exact.dtype).eps))
                promised = -point.gradient @ direction
                return Ending.SMALL_CHANGE if 0 <= promised <= share * max(point.cost, 1) else Ending.STUCK

    def _evaluate(self, x: np.ndarray) -> Point:
        self._search.count_evaluation()
        return Point(x, *self._objective(x))

    def _refined(self, point: Point) -> Point:
        self._objective = self._exact
        return Point(point.x, *self._exact(point.x))

    def _move(self, point: Point) -> Point:
        search = self._search
        if self._objective is not self._exact:
            fall = search.cost - point.cost if search.costs else np.inf
            if min(fall, point.cost - search.options["ObjectiveLimit"]) < COARSE_RESOLUTION * point.cost:
                point = self._refined(point)
        search.move(point.x, point.cost)
        return point


def _precision(dtype: DTypeLike) -> np.dtype:
    with suppress(TypeError):
        if np.dtype(dtype) in (SINGLE, DOUBLE):
            return np.dtype(dtype)
    raise InputError(f'dtype must be "float64" or "float32", not {dtype!r}')


def _random_start(
    layers: Sequence[int], X: np.ndarray, ranges: Ranges, lambda_: float, rng: np.random.Generator
) -> np.ndarray:
    """The usual random weights, as if each feature were centred and had a range of 1, so none saturates."""
    Thetas = [randInitializeWeights(inputs, units, rng) for inputs, units in pairwise(layers)]
    Thetas[0][:, 1:] *= ranges.varies / np.maximum(ranges.spread, np.sqrt(lambda_))
    Thetas[0][:, 0] -= Thetas[0][:, 1:] @ X[:: 1 + len(X) // SAMPLE_ROWS].mean(axis=0, dtype=float)
    return unroll(*Thetas)


def _converted(objective: Objective, dtype: np.dtype) -> Objective:
    """The objective in `dtype`. What is past a budget of memory is converted anew at each evaluation."""
    size = sum(X.nbytes for X, _ in objective.blocks)
    needed = sum(X.size for X, _ in objective.blocks) * dtype.itemsize
    kept = int(len(objective.blocks) * min(1, max(2**24, 0.3 * size) / needed))

    def convert(block: Block) -> Block:
        return block[0].astype(dtype, copy=False), block[1]

    blocks = [*objective.mapper(convert, objective.blocks[:kept]), *objective.blocks[kept:]]
    return replace(objective, blocks=blocks, dtype=dtype)
