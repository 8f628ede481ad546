"""`train`: from examples and labels of any kind to a model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from octnn.errors import InputError
from octnn.lecture import arguments
from octnn.lecture.minimising.options import DEFAULTS, Options, optimset
from octnn.lecture.minimising.search import Ending, Search
from octnn.lecture.network import randInitializeWeights
from octnn.lecture.unrolling import theta_shapes, unroll, unrolled, views
from octnn.threads import row_blocks, workers
from octnn.training.curvature import Curvature
from octnn.training.descent import Descent
from octnn.training.features import WIDE, Ranges, Span
from octnn.training.labels import cost_of_guessing, label_vector, output_units
from octnn.training.model import Model
from octnn.training.objective import Objective

SINGLE, DOUBLE = np.dtype("float32"), np.dtype("float64")
MOST_PARAMETERS = 50_000_000
SAMPLE_ROWS = 500
LEAST_WORK_FOR_SINGLE = 100_000
DEFAULT_PENALTIES = 1.0, 0.1, 0.01, 0.001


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
    """Minimise `costFunction`, with an example in each row of X. Labels may be numbers or words.

    `hidden` holds the hidden layers' sizes. A `lambda_` that is given applies to X as it is. Otherwise it is
    1 (less if the network then learns nothing), on features that count as scaled to near 1. Training ends
    when the cost levels off, unless `options` from `optimset` set MaxIter, a tolerance or ObjectiveLimit.
    """
    X, y = arguments.examples(X), label_vector(y)
    arguments.require_one_label_each(X, y)
    labels, units, outputs = output_units(y)
    layers = [X.shape[1], *arguments.whole_numbers(hidden, "the hidden layers' sizes", least=1), outputs]
    if (count := sum(rows * columns for rows, columns in theta_shapes(layers))) > MOST_PARAMETERS:
        raise InputError(f"layers of {layers} have {count:,} weights, and the limit is {MOST_PARAMETERS:,}")
    names = arguments.column_names(feature_names, layers[0])
    guessing = partial(cost_of_guessing, units, outputs)
    settings, may_level_off = _settings(options)
    baseline = guessing() if may_level_off else 0
    wanted, start = _precision(dtype), _start(initialTheta, layers)

    rng = np.random.default_rng(seed)
    sample = np.sort(rng.permutation(len(X))[:SAMPLE_ROWS]) if len(X) > SAMPLE_ROWS else np.arange(len(X))
    blocks = row_blocks(len(X), layers)
    with workers(len(blocks)) as mapper:
        ranges = Ranges(X, sample, blocks, mapper)
        if lambda_ is None:
            ranges.scale_near_one()
        scales, examples = ranges.scales, [(X[rows], units[rows]) for rows in blocks]
        # On few examples the penalty can outweigh the data, and the minimum is a network that ignores X.
        for penalty in DEFAULT_PENALTIES if lambda_ is None else [arguments.penalty(lambda_)]:
            exact = Objective(layers, examples, penalty, wanted, mapper, scales)
            theta = _random_start(layers, ranges, penalty, rng) if start is None else start
            thetaVec, costs, ending = _minimise(exact, X, ranges, theta, settings, baseline, rng)
            if ending.info not in (2, 3) or costs[-1] < 0.98 * guessing():
                break
    if ending.info in (1, 2, 3) and _is_symmetric(start, layers) and costs[-1] >= 0.98 * guessing():
        ending = Ending.SYMMETRIC
    return Model(thetaVec, layers, labels, penalty, scales, costs, ending.info, ending.message, names)


def _settings(options: Options | None) -> tuple[Options, bool]:
    """Every option's value, and whether the caller leaves it to us when to stop."""
    asked = optimset({} if options is None else options)
    limits = (
        {"TolFun": 1e-10, "TolX": 0, "MaxIter": 10_000} if "ObjectiveLimit" in asked else {"TolFun": 1e-5}
    )
    return {**DEFAULTS, **limits, **asked}, not asked.keys() & {"MaxIter", "TolFun", "TolX", "ObjectiveLimit"}


def _start(initialTheta: ArrayLike | None, layers: Sequence[int]) -> np.ndarray | None:
    if initialTheta is None:
        return None
    start = unrolled(initialTheta, theta_shapes(layers), "initialTheta").astype(float, copy=False)
    arguments.require_finite(start, "initialTheta")
    return start


def _is_symmetric(start: np.ndarray | None, layers: Sequence[int]) -> bool:
    """Whether the units of the first hidden layer all start alike."""
    if start is None or len(layers) == 2 or layers[1] == 1:
        return False
    Theta1 = views(start, theta_shapes(layers))[0]
    return bool((Theta1 == Theta1[0]).all())


def _minimise(
    exact: Objective,
    X: np.ndarray,
    ranges: Ranges,
    theta: np.ndarray,
    options: Options,
    baseline: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, Ending]:
    """The weights, the costs on the way, and how the search ended."""
    single_pays = exact.dtype == SINGLE or len(X) * theta.size > LEAST_WORK_FOR_SINGLE
    fast = SINGLE if single_pays and ranges.suit_single_precision(exact.lambda_) else DOUBLE
    exact = replace(exact, dtype=max(exact.dtype, fast))

    spread, search = ranges.spread, Search(options, np.copy)
    if X.shape[1] >= WIDE * len(X) and ranges.varies.any() and ranges.are_alike():
        span = Span(X, exact.scales, exact.layers[1])
        X, theta, search = span.coordinates, span.inward(theta), Search(options, span.outward)
        layers, spread = (
            [X.shape[1], *exact.layers[1:]],
            np.full(X.shape[1], np.median(spread / exact.scales)),
        )
        units = np.concatenate([block[1] for block in exact.blocks])
        blocks = [(X[rows], units[rows]) for rows in row_blocks(len(X), layers)]
        exact = replace(exact, layers=layers, blocks=blocks, scales=np.ones(layers[0]))

    coarse = exact.converted(fast)
    rows = X[ranges.sample].astype(fast, copy=False)
    curvature = Curvature(exact.layers, rows, spread, exact.scales, exact.lambda_ / len(X), rng)
    ending = Descent(search, coarse, coarse if exact.dtype == fast else exact, curvature, baseline).run(theta)
    return search.present(search.x).astype(exact.dtype, copy=False), np.array(search.costs), ending


def _precision(dtype: DTypeLike) -> np.dtype:
    with suppress(TypeError):
        if np.dtype(dtype) in (SINGLE, DOUBLE):
            return np.dtype(dtype)
    raise InputError(f'dtype must be "float64" or "float32", not {dtype!r}')


def _random_start(
    layers: Sequence[int], ranges: Ranges, lambda_: float, rng: np.random.Generator
) -> np.ndarray:
    """The usual random weights, as if each feature were centred and had a range of 1, so none saturates."""
    Thetas = [randInitializeWeights(inputs, units, rng) for inputs, units in pairwise(layers)]
    Thetas[0][:, 1:] *= ranges.varies / np.maximum(ranges.spread, lambda_**0.5 * ranges.scales)
    Thetas[0][:, 0] -= Thetas[0][:, 1:] @ ranges.means()
    # The sigmoid's slope is 1/4. Without this gain a deep network's signal fades, and the penalty wins.
    for Theta in Thetas[1:-1]:
        Theta[:, 1:] *= 4
        Theta[:, 0] -= Theta[:, 1:].sum(axis=1) / 2
    return unroll(*Thetas)
