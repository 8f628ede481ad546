"""The values that two right programs need not share. Each hides its own entries, and nothing beside them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from octnn.bridge.drawing import HANDLE
from octnn.bridge.opaque import Opaque
from octnn.compare.dependence import Dependence
from octnn.compare.differences import NO_FIELD, Allowances, Mismatch, dense, is_numeric, mismatches, parts_of
from octnn.compare.model import NOT_COMPARED, Caveat
from octnn.compare.texts import Text, TextComparison

UNSTEADY = "run-dependent value"
_OPTIONS = """
    AbsTol Algorithm AutoScaling ComplexEqn Display FinDiffType FunValCheck GradObj InitialStep Jacobian
    MaxFunEvals MaxIter MaxStep OutputFcn RelTol TolFun TolX TypicalX Updating
""".split()  # noqa: SIM905


@dataclass
class Exemptions:
    """`caveats` gathers what was set aside."""

    unsteady: Dependence  # what two runs of the reference do not share: clock readings, paths, file numbers
    hides_options: bool
    caveats: list[Caveat] = field(default_factory=list)

    def remaining(self, name: str, expected: Any, actual: Any, allowances: Allowances) -> Iterator[Mismatch]:
        for mismatch in mismatches(name, expected, actual, allowances):
            if mismatch.difference.aspect == "values":
                yield from self._other_entries(mismatch, allowances)
            elif not self._covers(mismatch):
                yield mismatch

    def hides(self, name: str, value: Any) -> bool:
        """Whether nothing in the value is to be compared, so that a port need not have it."""
        kinds = self.kinds_in(name, value)
        if kinds and all(kinds):
            self.caveats.append(Caveat(NOT_COMPARED, name, kinds[0]))
        return bool(kinds) and all(kinds)

    def kinds_in(self, name: str, value: Any) -> list[str]:
        """For each part, as what it is exempt; an empty string where it is not."""
        return [self._kind(path, part) for path, part in parts_of(name, value)]

    def _kind(self, name: str, part: Any) -> str:
        if self.hides_options and name.rpartition(".")[2] in _OPTIONS and "." in name:
            return "optimiser setting"
        if isinstance(part, Opaque) and part != NO_FIELD:
            return "handle" if part.description.startswith("function handle") else "object"
        if _is_floats(part) and part.size and np.all(part == HANDLE):
            return "handle"
        mask = self.unsteady.get(name, False)
        if isinstance(part, str) and np.ndim(mask):  # A date, of which some digits may stay the same.
            return UNSTEADY if np.mean(mask) > 0.5 else ""
        return UNSTEADY if np.all(mask) else ""

    def _other_entries(self, mismatch: Mismatch, allowances: Allowances) -> Iterator[Mismatch]:
        name, expected = mismatch.output, dense(mismatch.expected)
        if self.hides(name, mismatch.expected):
            return
        hidden = {
            UNSTEADY: self.unsteady.get(name, False),
            "handle": _is_floats(expected) and expected == HANDLE,
        }
        hidden = {kind: mask for kind, mask in hidden.items() if np.any(mask & mismatch.difference.wrong)}
        self.caveats += [Caveat(NOT_COMPARED, f"in {name}", kind) for kind in hidden]
        actual = dense(mismatch.actual).reshape(expected.shape)
        for mask in hidden.values():
            actual = np.where(mask, expected, actual)
        yield from mismatches(name, mismatch.expected, actual, allowances) if hidden else [mismatch]

    def _covers(self, mismatch: Mismatch) -> bool:
        """For a part that is missing, or of another kind or size."""
        name, expected, actual = mismatch.output, mismatch.expected, mismatch.actual
        if expected is NO_FIELD:  # Python's optimiser has settings of its own.
            return self.hides_options and any(
                each.kind == "optimiser setting" and each.name.startswith(name.rpartition(".")[0] + ".")
                for each in self.caveats
            )
        if isinstance(expected, Opaque) and (is_numeric(actual) or isinstance(actual, str)):
            return False
        mask = self.unsteady.get(name)
        if isinstance(expected, str) and isinstance(actual, str) and isinstance(mask, np.ndarray):
            if TextComparison(Text(expected), Text(actual), excused=mask.ravel()).as_written(True).complaints:
                return False
            self.caveats.append(Caveat(NOT_COMPARED, f"in {name}", UNSTEADY))
            return True
        return self.hides(name, expected)


def _is_floats(part: Any) -> bool:
    return isinstance(part, np.ndarray | np.generic) and part.dtype == float
