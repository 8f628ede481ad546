"""What stands behind `rt.jit`. Numba runs a function's usual course, and Python all else.

Compiled code gives up wherever the two might differ: an int that overflows, a bad subscript, an error of the
code's own. The function changes nothing but its own variables, so Python can then run it from its start.
"""

import functools
import warnings

from octnn.runtime.errors import Unsupported
from octnn.runtime.registry import Function
from octnn.runtime.values import Double, Value

try:
    from numba import NumbaError
except ImportError as error:
    raise ImportError("this port was made with --jit, which needs Numba: pip install numba") from error

from octnn.runtime.compiler.rewriting import dispatcher_of

__all__ = ["compiled"]


def compiled(function: Function) -> Function:
    quick: Function | None = None

    @functools.wraps(function)
    def run(*arguments: Value, **keywords: Value) -> Value:
        nonlocal quick
        if quick is function:
            return function(*arguments, **keywords)
        try:
            quick = quick or dispatcher_of(function)
            return _as_numpy(quick(*arguments, **keywords))
        except (NumbaError, Unsupported) as error:
            warnings.warn(f"{function.__name__} runs as plain Python: {error}", stacklevel=2)
            quick = function
        except (ArithmeticError, IndexError, ValueError):
            pass
        return function(*arguments, **keywords)

    return run


def _as_numpy(x: Value) -> Value:
    """Python's own floats raise where Octave gives Inf."""
    return tuple(map(_as_numpy, x)) if type(x) is tuple else Double(x) if type(x) is float else x
