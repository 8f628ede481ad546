"""The course's catalogue as a provider of hints, for a function that is seen to be the course's."""

from functools import lru_cache

from octnn.course import Variable, declared_in
from octnn.runtime.shapes import Shape
from octnn.translate.lower.routines import Routine


@lru_cache(maxsize=1024)
def _parameters(routine: Routine) -> tuple[Variable, ...]:
    found = None if routine.owner else declared_in(routine.home.path, routine.name, routine.parameters)
    return found.parameters if found else ()


def shape(routine: Routine, place: int) -> Shape | None:
    variable = next(iter(_parameters(routine)[place:]), None)
    if variable is None:
        return None
    if variable.kind in ("text", "function"):
        return Shape("str", "str") if variable.kind == "text" else Shape("function", parts=(Shape("scalar"),))
    if variable.shape is None:
        return Shape("any")
    element = {"count": "int", "labels": "index", "indices": "index"}.get(variable.kind, "float")
    if not variable.shape:
        return Shape("scalar", element)
    # A list of indices alone may be empty.
    length = "0+" if variable.kind == "indices" and len(routine.parameters) == 1 else "_"
    return Shape("array", element, (length,) if variable.shape[1] == 1 else ("_", "_"))
