"""Where a value that inference cannot see into may well be something else than real doubles."""

from octnn.runtime.shapes import STORED
from octnn.syntax import nodes
from octnn.translate.analysis.graph import reached, reaching
from octnn.translate.lower.routines import Routine

_PICTURES = ("imread", "im2uint8", "im2single", "rgb2gray", "fread", "typecast", "cast")
_SPARSE = ("sparse", "speye", "spdiags", "spalloc", "sprand", "sprandn")
_COMPLEX = ("complex", "fft", "ifft", "fft2", "ifft2", "fftn", "roots", "i", "j", "I", "J")
_MAKERS = (*_PICTURES, *_SPARSE, *_COMPLEX, *STORED, "inline", "inputParser", "MException", "containers.Map")


def exotic_among(routines: list[Routine]) -> set[Routine]:
    """The routines that make such values, their callers, and all that those may hand them to."""
    return reached(reaching(filter(_makes_one, routines), routines))


def _makes_one(routine: Routine) -> bool:
    numbers = (each.value for each in routine.nodes if isinstance(each, nodes.Number))
    return routine.asks_for(*_MAKERS) or any(isinstance(each, complex) for each in numbers)
