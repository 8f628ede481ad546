"""Gamma, exponential and Poisson random numbers.

They cannot be seeded, as the streams are not Octave's. `rng` does not seed them in Octave either.
"""

import numpy as np

from octnn.runtime.arguments import of_one_size, reals
from octnn.runtime.forms import only_options
from octnn.runtime.random import draw_with
from octnn.runtime.registry import Function, builtin
from octnn.runtime.values import Array, Value, sizes

_generator = np.random.default_rng()


@builtin(returns="double sized", effects=True, fresh=True, check=only_options())
def rande(*size: Value) -> Array:
    return draw_with("rande", sizes(size), lambda: _generator.standard_exponential(sizes(size)))


def _with_parameter(name: str, is_valid: Function, draw: Function) -> None:
    @builtin(name, returns="double array", effects=True, fresh=True, check=only_options())
    def sample(parameter: Value, *size: Value) -> Array:
        a = reals(name, parameter)
        a = of_one_size(name, a, np.empty(sizes(size)))[0] if size else a
        valid = np.isfinite(a) & is_valid(a)
        return draw_with(name, a.shape, lambda: np.where(valid, draw(np.where(valid, a, 1)), np.nan))


_with_parameter("randg", lambda shape: shape > 0, _generator.standard_gamma)
_with_parameter("randp", lambda rate: rate >= 0, _generator.poisson)
