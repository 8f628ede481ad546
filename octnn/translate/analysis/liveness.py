"""The one backward dataflow analysis. It tells which variables are read, bound or changed in place later."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from octnn.syntax import nodes
from octnn.translate.analysis.variables import Loop, overwritten
from octnn.translate.terms import Path, Place


class Liveness:
    """For each point of a body, the places whose present value some later statement `uses`.

    A set of places is a mask of bits. Masks only grow, so the passes end.
    """

    def __init__(
        self,
        body: nodes.Block,
        uses: Callable[[nodes.Statement], Iterable[Place | str]],
        at_exit: Iterable[str] = (),
    ) -> None:
        self._bits: defaultdict[str, dict[Path, int]] = defaultdict(dict)
        self._count = 0
        self._uses = cache(lambda statement: self._mask(uses(statement)))
        self._kills = cache(overwritten)
        self._exit = self._mask(at_exit)
        self._after: dict[nodes.Statement, int] = {}
        self._ahead: dict[nodes.Statement, int] = {}
        self._heads: dict[nodes.Statement, int] = {}
        while True:
            heads = dict(self._heads)
            self._entry = self._block(body, self._exit, (0, 0), 0)
            if heads == self._heads:
                break

    def at_entry(self, name: str) -> list[Path]:
        return self._paths(self._entry, name)

    def after(self, statement: nodes.Statement, name: str) -> list[Path]:
        return self._paths(self._after.get(statement, -1), name)

    def before(self, statement: nodes.Statement, name: str) -> list[Path]:
        return self._paths(self._ahead.get(statement, -1), name)

    def at_head(self, loop: Loop, name: str) -> list[Path]:
        return self._paths(self._heads[loop], name)

    def _paths(self, mask: int, name: str) -> list[Path]:
        return [path for path, bit in self._bits.get(name, {}).items() if mask >> bit & 1]

    def _mask(self, found: Iterable[Place | str]) -> int:
        mask = 0
        for each in found:
            name, path = (each, ()) if isinstance(each, str) else each
            if path not in self._bits[name]:
                self._bits[name][path] = self._count
                self._count += 1
            mask |= 1 << self._bits[name][path]
        return mask

    def _killed(self, statement: nodes.Statement) -> int:
        return sum({1 << bit for name in self._kills(statement) for bit in self._bits.get(name, {}).values()})

    def _block(self, body: nodes.Block | None, later: int, jumps: tuple[int, int], on_error: int) -> int:
        for statement in reversed(body or []):
            self._after[statement] = later | on_error
            later = self._before(statement, later, jumps, on_error) | self._uses(statement) | on_error
            self._ahead[statement] = later
        return later

    def _before(self, statement: nodes.Statement, later: int, jumps: tuple[int, int], on_error: int) -> int:
        match statement:
            case nodes.If(branches, otherwise) | nodes.Switch(_, branches, otherwise):
                found = self._block(otherwise, later, jumps, on_error)
                for branch in branches:
                    found |= self._uses(branch) | self._block(branch.body, later, jumps, on_error)
                return found
            case nodes.For() | nodes.While():
                tested = self._uses(statement) if isinstance(statement, nodes.While) else 0
                head = self._heads.get(statement, 0) | later | tested
                inside = self._block(statement.body, head, (later, head), on_error)
                self._heads[statement] = head | inside & ~self._killed(statement)
                return self._heads[statement]
            case nodes.Try(body, _, handler):
                return self._block(
                    body, later, jumps, on_error | self._block(handler, later, jumps, on_error)
                )
            case nodes.UnwindProtect(body, cleanup):
                last = self._block(cleanup, later | self._exit | jumps[0] | jumps[1], jumps, on_error)
                return self._block(body, last, jumps, on_error | last)
            case nodes.Break():
                return jumps[0]
            case nodes.Continue():
                return jumps[1]
            case nodes.Return():
                return self._exit
        return later & ~self._killed(statement)
