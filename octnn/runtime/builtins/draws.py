"""Gamma, exponential and Poisson random numbers.

They cannot be seeded, as the streams are not Octave's. `rng` does not seed them in Octave either.
"""

import numpy as np

from octnn.runtime.arguments import of_one_size, reals
from octnn.runtime.classes import Class, class_named
from octnn.runtime.forms import only_options
from octnn.runtime.random import draw_with
from octnn.runtime.registry import Function, builtin
from octnn.runtime.values import DOUBLE, Array, Value, sizes

_generator = np.random.default_rng()


_CLASS_ONLY = only_options("double", "single")


def _size_and_class(arguments: tuple[Value, ...]) -> tuple[tuple[Value, ...], Class]:
    if arguments and isinstance(arguments[-1], str):
        return arguments[:-1], class_named(arguments[-1])
    return arguments, DOUBLE


@builtin(returns="real-default sized", effects=True, fresh=True, check=_CLASS_ONLY)
def rande(*arguments: Value) -> Array:
    size, dtype = _size_and_class(arguments)
    return draw_with("rande", sizes(size), lambda: _generator.standard_exponential(sizes(size))).astype(dtype)


def _with_parameter(name: str, is_valid: Function, draw: Function) -> None:
    @builtin(name, returns="real-default sized2", effects=True, fresh=True, check=_CLASS_ONLY)
    def sample(parameter: Value, *arguments: Value) -> Array:
        (size, dtype), a = _size_and_class(arguments), reals(name, parameter)
        a = of_one_size(name, a, np.empty(sizes(size)))[0] if size else a
        valid = np.isfinite(a) & is_valid(a)
        return draw_with(name, a.shape, lambda: np.where(valid, draw(np.where(valid, a, 1)), np.nan)).astype(
            dtype
        )


_with_parameter("randg", lambda shape: shape > 0, _generator.standard_gamma)
_with_parameter("randp", lambda rate: rate >= 0, _generator.poisson)
