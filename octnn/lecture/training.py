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
from octnn.lecture.descent import Descent
from octnn.lecture.features import WIDE, Ranges, Span, default_lambda
from octnn.lecture.labels import cost_of_guessing, label_vector, output_units
from octnn.lecture.model import Model
from octnn.lecture.network import Block, Objective, randInitializeWeights
from octnn.lecture.options import Options, with_defaults
from octnn.lecture.search import Ending, Search
from octnn.lecture.unrolling import theta_shapes, unroll, unrolled

SINGLE, DOUBLE = np.dtype("float32"), np.dtype("float64")
MOST_PARAMETERS = 50_000_000
SAMPLE_ROWS = 500
LEAST_WORK_FOR_SINGLE = 100_000
WEAKER_PENALTIES_TRIED = 3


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

    `hidden` holds the hidden layers' sizes. `lambda_` is 1 unless given, or less where that penalty would
    keep the network from learning. `options` come from `optimset`; TolFun is 1e-5 unless set.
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
    start = None
    if initialTheta is not None:
        start = unrolled(initialTheta, theta_shapes(layers), "initialTheta").astype(float, copy=False)
        arguments.require_finite(start, "initialTheta")

    def fit(penalty: float | None) -> Model:
        rng = np.random.default_rng(seed)
        thetaVec, penalty, costs, ending = _minimise(X, units, layers, penalty, start, settings, wanted, rng)
        return Model(thetaVec, layers, labels, penalty, np.array(costs), ending.info, ending.message, names)

    if lambda_ is not None:
        return fit(arguments.penalty(lambda_))
    # On few examples the penalty can outweigh the data, and the minimum is a network that ignores X.
    model = fit(None)
    for _ in range(WEAKER_PENALTIES_TRIED):
        if model.info not in (2, 3) or model.cost < 0.98 * cost_of_guessing(units, outputs):
            break
        model = fit(model.lambda_ / 10)
    return model


def _minimise(
    X: np.ndarray,
    units: np.ndarray,
    layers: list[int],
    lambda_: float | None,
    theta: np.ndarray | None,
    options: Options,
    dtype: np.dtype,
    rng: np.random.Generator,
) -> tuple[np.ndarray, float, list[float], Ending]:
    """The weights, the lambda used, the costs on the way, and how the search ended."""
    sample = np.sort(rng.permutation(len(X))[:SAMPLE_ROWS])
    blocks = row_blocks(len(X), layers)
    with workers(len(blocks)) as mapper:
        ranges = Ranges(X, blocks, mapper)
        if lambda_ is None:
            lambda_ = default_lambda(X, units, sample)
        if theta is None:
            theta = _random_start(layers, X, ranges, lambda_, rng)
        single_pays = dtype == SINGLE or len(X) * theta.size > LEAST_WORK_FOR_SINGLE
        fast = SINGLE if single_pays and ranges.suit_single_precision(lambda_) else DOUBLE
        dtype = max(dtype, fast)

        spread, search = ranges.spread, Search(options, np.copy)
        if X.shape[1] >= WIDE * len(X) and ranges.varies.any() and ranges.are_alike():
            span = Span(X, layers[1])
            X, theta, search = span.coordinates, span.inward(theta), Search(options, span.outward)
            layers, spread = [X.shape[1], *layers[1:]], np.full(X.shape[1], np.median(spread))
            blocks = row_blocks(len(X), layers)

        exact = Objective(layers, [(X[rows], units[rows]) for rows in blocks], lambda_, dtype, mapper)
        coarse = _converted(exact, fast)
        curvature = Curvature(layers, X[sample].astype(fast, copy=False), spread, lambda_ / len(X), rng)
        ending = Descent(search, coarse, coarse if dtype == fast else exact, curvature).run(theta)
        return search.present(search.x).astype(dtype, copy=False), lambda_, search.costs, ending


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
    # The sigmoid's slope is 1/4. Without this gain a deep network's signal fades, and the penalty wins.
    for Theta in Thetas[1:-1]:
        Theta[:, 1:] *= 4
        Theta[:, 0] -= Theta[:, 1:].sum(axis=1) / 2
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
