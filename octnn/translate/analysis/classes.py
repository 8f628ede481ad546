"""Which variables may well hold something else than real doubles, though inference cannot see what."""

from collections import defaultdict

from octnn.runtime.shapes import STORED
from octnn.syntax import nodes
from octnn.translate.analysis import habits, variables
from octnn.translate.analysis.graph import reversed_edges
from octnn.translate.lower.routines import Routine

_PICTURES = {"imread", "im2uint8", "im2single", "rgb2gray", "typecast", "cast", *STORED}
_COMPLEX = {"complex", "fft", "ifft", "fft2", "ifft2", "fftn", "i", "j", "I", "J"}
_OBJECTS = {"inline", "inputParser", "MException", "containers.Map"}
_SPARSE = {"sparse", "speye", "spdiags", "spalloc", "sprand", "sprandn"}
_CLEANSING = {"size", "numel", "length", "rows", "columns", "isempty", "find", "nnz", "norm", "nonzeros"}
_CLEANSING |= {"full", "double", "im2double", "real", "imag", "abs", "angle"}

Names = defaultdict[Routine, set[str]]


def exotic_names(routines: list[Routine]) -> Names:
    names = _Spread(routines, _PICTURES | _COMPLEX | _OBJECTS).names
    for routine, more in _Spread(routines, _SPARSE).names.items():
        names[routine] |= more
    return names


class _Spread:
    """From the builtins that make such values along assignments, in any order: up to callers, then down."""

    def __init__(self, routines: list[Routine], makers: set[str]) -> None:
        self.names: Names = defaultdict(set)
        self._makers, self._giving = makers, set[Routine]()
        callers = reversed_edges({each: each.callees for each in routines})
        self._pending = dict.fromkeys(filter(self._makes_one, routines))
        reached = dict(self._pending)
        while self._pending:
            routine, _ = self._pending.popitem()
            self._assign(routine)
            if routine not in self._giving and not self.names[routine].isdisjoint(routine.outputs):
                self._giving.add(routine)
                self._pending |= dict.fromkeys(callers.get(routine, ()))
                reached |= self._pending
        self._pending = reached
        while self._pending:
            routine, _ = self._pending.popitem()
            self._assign(routine)
            self._pass(routine)

    def _makes_one(self, routine: Routine) -> bool:
        own = {each.name for one in routine.lambdas for each in one.parameters}
        return routine.asks_for(*self._makers - own) or any(map(self._is_imaginary, routine.nodes))

    def _is_imaginary(self, node: nodes.Node) -> bool:
        return self._makers is not _SPARSE and isinstance(getattr(node, "value", None), complex)

    def _assign(self, routine: Routine) -> None:
        for node in routine.nodes:
            if isinstance(node, nodes.Assign | nodes.MultiAssign) and self._holds(routine, node.value):
                self._add(routine, *variables.names(*map(variables.root, variables.targets(node))))

    def _pass(self, routine: Routine) -> None:
        for node in routine.nodes:
            match node:
                case nodes.Index(nodes.Name(name), arguments) if name not in routine.locals:
                    callee = routine.home.function(name)
                    for place, each in enumerate(arguments):
                        if callee and callee.parameters and self._holds(routine, each):
                            self._add(callee, callee.parameters[min(place, len(callee.parameters) - 1)])

    def _add(self, routine: Routine, *names: str) -> None:
        if not self.names[routine].issuperset(names):
            self.names[routine].update(names)
            self._pending[routine] = None

    def _holds(self, routine: Routine, node: nodes.Node) -> bool:
        match node:
            case nodes.Name(name) | nodes.Index(nodes.Name(name)) if name in routine.locals:
                return name in self.names[routine]
            case nodes.Name(name):
                return name in self._makers or routine.home.function(name) in self._giving
            case nodes.Index(nodes.Name(name)) if name in _CLEANSING:
                return False
            case nodes.Lambda():
                return False
            case nodes.Binary("*" | "+" | "-" | "\\" as operator) if self._makers is _SPARSE:
                sides = [(each, self._holds(routine, each)) for each in (node.left, node.right)]
                scales = operator == "*" and any(holds for _, holds in sides)
                return all(holds or (scales and not habits.looks_like_array(each)) for each, holds in sides)
        return self._is_imaginary(node) or any(self._holds(routine, each) for each in nodes.children(node))
