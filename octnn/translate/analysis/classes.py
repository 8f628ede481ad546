"""Which variables may well hold something else than real doubles, though inference cannot see what."""

from collections import defaultdict

from octnn.runtime.shapes import STORED
from octnn.syntax import nodes
from octnn.translate.analysis import variables
from octnn.translate.analysis.graph import reversed_edges
from octnn.translate.lower.routines import Routine

_PICTURES = ("imread", "im2uint8", "im2single", "rgb2gray", "fread", "typecast", "cast")
_SPARSE = ("sparse", "speye", "spdiags", "spalloc", "sprand", "sprandn")
_COMPLEX = ("complex", "fft", "ifft", "fft2", "ifft2", "fftn", "roots", "i", "j", "I", "J")
_OBJECTS = ("inline", "inputParser", "MException", "containers.Map")
_MAKING = {*_PICTURES, *_SPARSE, *_COMPLEX, *_OBJECTS, *STORED}
_CLEANSING = {"size", "numel", "length", "rows", "columns", "isempty", "find", "nnz", "norm", "nonzeros"}
_CLEANSING |= {"full", "double", "im2double", "real", "imag", "abs", "angle"}


class Exotic:
    """It follows assignments and calls, in any order. The sets only grow."""

    def __init__(self, routines: list[Routine]) -> None:
        self.names: defaultdict[Routine, set[str]] = defaultdict(set)
        callers = reversed_edges({each: each.callees for each in routines})
        self._pending = dict.fromkeys(filter(_makes_one, routines))
        giving: set[Routine] = set()
        while self._pending:
            routine, _ = self._pending.popitem()
            self._spread(routine)
            if self._gives_one(routine) and routine not in giving:
                giving.add(routine)
                self._pending.update(dict.fromkeys(callers.get(routine, ())))

    def _gives_one(self, routine: Routine | None) -> bool:
        return routine is not None and not self.names[routine].isdisjoint(routine.outputs)

    def _spread(self, routine: Routine) -> None:
        for node in routine.nodes:
            match node:
                case nodes.Assign() | nodes.MultiAssign() if self._holds(routine, node.value):
                    self._add(routine, *variables.names(*map(variables.root, variables.targets(node))))
                case nodes.Index(nodes.Name(name), arguments) if name not in routine.locals:
                    callee = routine.home.function(name)
                    for place, each in enumerate(arguments if callee and callee.parameters else ()):
                        if callee and self._holds(routine, each):
                            self._add(callee, callee.parameters[min(place, len(callee.parameters) - 1)])

    def _add(self, routine: Routine, *names: str) -> None:
        if not self.names[routine].issuperset(names):
            self.names[routine].update(names)
            self._pending[routine] = None

    def _holds(self, routine: Routine, value: nodes.Node) -> bool:
        pending = [value]
        for node in pending:
            match node:
                case nodes.Name(name) if name in routine.locals:
                    if name in self.names[routine]:
                        return True
                case nodes.Name(name) if name in _MAKING or self._gives_one(routine.home.function(name)):
                    return True
                case nodes.Number(complex()):
                    return True
                case nodes.Index(nodes.Name(name)) if name in _CLEANSING and name not in routine.locals:
                    continue
                case nodes.Index(nodes.Name(name) as base) if name in routine.locals:
                    pending.append(base)
                case _:
                    pending += nodes.children(node)
        return False


def _makes_one(routine: Routine) -> bool:
    numbers = (each.value for each in routine.nodes if isinstance(each, nodes.Number))
    return routine.asks_for(*_MAKING) or any(isinstance(each, complex) for each in numbers)
