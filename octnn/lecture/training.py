"""`train`: from examples and labels of any kind to a model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from octnn.errors import InputError
from octnn.lecture import arguments, curvature
from octnn.lecture.blocks import row_blocks, workers
from octnn.lecture.curvature import Curvature
from octnn.lecture.lbfgs import Memory, Point, line_search
from octnn.lecture.model import Model
from octnn.lecture.network import Objective, randInitializeWeights
from octnn.lecture.options import Options, with_defaults
from octnn.lecture.search import Ending, Search
from octnn.lecture.unrolling import theta_shapes, unroll, unrolled

PAIRS = 20
REFRESH = 3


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
    """Minimise `costFunction` on X as it is, with an example in each row. Labels may be numbers or words."""
    X = arguments.examples(X)
    y = arguments.flat(np.asarray(y), "y")
    y = np.array(y.tolist()) if y.dtype == object else y
    arguments.require_one_label_each(X, y)
    arguments.require_finite(X, "X")
    labels, units = np.unique(y, return_inverse=True)
    if len(labels) < 2:
        raise InputError("y holds only one label")
    binary = labels.tolist() == [0, 1]
    units = units - binary
    layers = arguments.layer_sizes([X.shape[1], *np.ravel(hidden), len(labels) - binary])
    lambda_ = arguments.penalty(1 if lambda_ is None else lambda_)
    rng = np.random.default_rng(seed)
    spread = X.max(axis=0).astype(float) - X.min(axis=0)
    sample = X[rng.permutation(len(X))[: curvature.SAMPLE_ROWS]].astype(dtype)
    if initialTheta is None:
        Thetas = [randInitializeWeights(*sizes, rng) for sizes in pairwise(layers)]
        Thetas[0][:, 1:] /= np.maximum(spread, 1)
        Thetas[0][:, 0] -= Thetas[0][:, 1:] @ sample.mean(axis=0)
        initialTheta = unroll(*Thetas)
    theta = unrolled(initialTheta, theta_shapes(layers), "initialTheta").astype(float)
    search = Search(with_defaults(options, TolFun=1e-5), np.copy)
    blocks = [(X[rows].astype(dtype, copy=False), units[rows]) for rows in row_blocks(len(X), layers)]
    with workers(len(blocks)) as mapper:
        objective = Objective(layers, blocks, lambda_, np.dtype(dtype), mapper)
        estimate = Curvature(layers, sample, spread, lambda_ / len(X), rng)

        def evaluate(x: np.ndarray) -> Point:
            search.count_evaluation()
            return Point(x, *objective(x))

        def steps() -> Ending:
            memory = Memory(PAIRS, theta.size, np.dtype(dtype))
            point = evaluate(theta)
            search.move(point.x, point.cost)
            while True:
                if search.iterations % REFRESH == 0:
                    estimate.refresh(point.x)
                after = line_search(evaluate, point, memory.direction(point.gradient, estimate.solve))
                if after is None:
                    return Ending.STUCK
                memory.add(point, after)
                point = after
                search.move(point.x, point.cost)
                if ending := search.settled():
                    return ending

        ending = search.run(steps)
    return Model(
        search.x,
        layers,
        labels,
        lambda_,
        np.array(search.costs),
        ending.info,
        ending.message,
        tuple(feature_names),
    )
