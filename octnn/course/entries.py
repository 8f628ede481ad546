"""What the catalogue says of one function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from octnn.course.draw import Draw

Case = tuple[Any, ...]
"""One call's arguments: scalars are np.float64, and vectors are columns."""

Shape = tuple[int | str, ...]
"""() for a scalar, else rows and columns. A str is an expression in size symbols and `count` parameters."""

Kind = Literal["real", "count", "labels", "binary", "indices", "text", "function"]
"""A function is a handle that gives one number."""


def name_key(name: str) -> str:
    """What two spellings of a name share: `nn_cost_function` and `nnCostFunction`, `lambda_` and `lambda`."""
    return name.replace("_", "").lower()


@dataclass(frozen=True)
class Variable:
    """A parameter or an output. An output's orientation and class are only the usual ones."""

    name: str
    shape: Shape | None  # None: any shape; an output then has the first parameter's
    kind: Kind = "real"
    highest: int | str | None = None  # labels and indices run from 1 to this
    parts: "tuple[Variable, ...]" = ()  # the matrices that this vector unrolls, column by column
    bias: Callable[[Case], np.ndarray] | None = None  # a mask of the entries that belong to a bias
    sign_free: bool = False  # each column may be negated
    objective: Callable[[Case, Any], float] | None = None  # an optimiser's end point is judged by this cost
    tolerance: float | None = None  # relative to the largest entry, or to the objective


@dataclass(frozen=True)
class Declared:
    """A function of which the course fixes the parameters."""

    exercise: str
    name: str
    parameters: tuple[Variable, ...]

    def matches(self, name: str, parameters: Sequence[str]) -> bool:
        """A few parameters may be renamed, but none may have moved."""
        given = [name_key(parameter) for parameter in parameters]
        usual = [name_key(parameter.name) for parameter in self.parameters]
        if name_key(self.name) != name_key(name) or len(usual) != len(given):
            return False
        renamed = [mine for mine, theirs in zip(given, usual, strict=True) if mine != theirs]
        return len(given) <= 1 or (2 * len(renamed) < len(given) and not set(renamed) & set(usual))


@dataclass(frozen=True)
class CourseFunction(Declared):
    """A function that is graded."""

    outputs: tuple[Variable, ...]
    make: Callable[[Draw], Sequence[Any]]
    case_count: int = 3
    random: bool = False
    # Where many answers are right: the complaints about one call's outputs.
    properties: Callable[[Case, Sequence[Any]], list[str]] | None = None

    def case(self, rng: np.random.Generator, step: int, examples: int | None = None) -> Case:
        """Case number `step`. `examples` sets m, and leaves the other sizes as they would be."""
        values = self.make(Draw(rng, step, examples))
        return tuple(np.float64(value) if isinstance(value, int | float) else value for value in values)

    def inputs(self, rng: np.random.Generator) -> list[Case]:
        """Several cases. The first is the smallest, with short numbers, and so the one to show."""
        return [self.case(rng, step) for step in range(self.case_count)]
