"""`costFunction` as the trainer evaluates it: on checked data, block by block, in either precision."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from octnn.lecture.cost import cross_entropy, regularisation
from octnn.lecture.unrolling import splitTheta, theta_shapes, views
from octnn.threads import Mapper

Block = tuple[np.ndarray, np.ndarray]
"""Some rows of X, and the output unit of each."""


@dataclass(frozen=True)
class Objective:
    """The passes over the data are made in `dtype`. The first layer is penalised as on X / `scales`."""

    layers: Sequence[int]
    blocks: Sequence[Block]
    lambda_: float
    dtype: np.dtype
    mapper: Mapper
    scales: np.ndarray

    def __call__(self, thetaVec: np.ndarray) -> tuple[float, np.ndarray]:
        m = sum(len(units) for _, units in self.blocks)
        cost, gradientVec = regularisation(thetaVec, self.layers, self._lambdas)
        W, b = splitTheta(views(thetaVec.astype(self.dtype, copy=False), theta_shapes(self.layers)))
        for loss, DeltaVec in self.mapper(lambda block: cross_entropy(W, b, *block), self.blocks):
            cost += loss
            gradientVec += DeltaVec
        gradientVec /= m
        return cost / m, gradientVec

    def converted(self, dtype: np.dtype) -> "Objective":
        """The same in `dtype`. What is past a budget of memory is converted anew at each evaluation."""
        size = sum(X.nbytes for X, _ in self.blocks)
        needed = sum(X.size for X, _ in self.blocks) * dtype.itemsize
        # Small integers convert quickly, and a copy would be several times their size.
        budget = needed if needed <= 2**24 else 0.3 * size * (size > needed)
        kept = int(len(self.blocks) * budget / needed)

        def convert(block: Block) -> Block:
            return block[0].astype(dtype, copy=False), block[1]

        blocks = [*self.mapper(convert, self.blocks[:kept]), *self.blocks[kept:]]
        return replace(self, blocks=blocks, dtype=dtype)

    @cached_property
    def _lambdas(self) -> float | np.ndarray:
        """One for all weights, or one for each."""
        if (self.scales == 1).all():
            return self.lambda_
        shapes = theta_shapes(self.layers)
        lambdas = np.full(sum(rows * columns for rows, columns in shapes), self.lambda_)
        views(lambdas, shapes)[0][:, 1:] *= self.scales**2
        return lambdas
