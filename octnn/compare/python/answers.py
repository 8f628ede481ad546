"""Answering for Octave's function handles, inside the sandbox: from the calls that they got, or by asking."""

from collections import defaultdict
from typing import Any, NoReturn, Self

import numpy as np

from octnn.bridge.opaque import Opaque, opaque_parts
from octnn.compare.differences import is_numeric, mismatches, numeric_parts, relative_gap
from octnn.compare.model import Case, Cues, Exchange, Failure
from octnn.compare.python.calling import Calling, from_python
from octnn.compare.python.sandbox import ask_parent
from octnn.compare.python.stand_in import StandIn

MOST_NEW_QUESTIONS = 1000
_SAME_QUESTION = 1e-14  # of its largest entry; a finite difference asks two questions that are nearly alike
_NEIGHBOURS = 50  # how far from its place in Octave's order a question is looked for


class _UnansweredError(BaseException):
    """Not an Exception, so that a ported `catch` cannot swallow it."""


class Interview:
    """While it is open, the stand-ins answer as Octave's handles do."""

    def __init__(self, case: Case, cues: Cues, calling: Calling) -> None:
        self._case, self._cues, self._calling = case, cues, calling
        self._known: defaultdict[int, list[Exchange]] = defaultdict(list)
        for exchange in cues.exchanges:
            self._known[exchange.handle].append(exchange)
        self._next: defaultdict[int, int] = defaultdict(int)
        self._new = self.asked = 0
        self.failure: Failure | None = None

    def __enter__(self) -> Self:
        StandIn.answerers.append(self._answer)
        return self

    def __exit__(self, *details: object) -> None:
        StandIn.answerers.pop()

    def _answer(self, handle: Opaque, given: tuple[Any, ...], nargout: int | None) -> Any:
        assert handle.recipe
        number = int(handle.recipe["number"])
        known, place = self._known[number], self._next[number]
        usual = known[min(place, len(known) - 1)] if known else None
        question = tuple(_as_octave_asks(each, usual, index) for index, each in enumerate(given))
        self.asked += 1
        self._next[number] += 1
        nearby = [
            *range(place, min(place + _NEIGHBOURS, len(known))),
            *range(min(place, len(known)))[::-1][:_NEIGHBOURS],
        ]
        found = next((each for each in nearby if _fits(known[each], question, nargout)), None)
        if found is not None:
            exchange, self._next[number] = known[found], found + 1
        else:
            count = nargout or (len(usual.answer) if usual and usual.answer else 1)
            exchange = self._ask_octave(handle, number, question, count)
        if opaque_parts(exchange.answer):
            self._give_up(
                handle, f"gives a {opaque_parts(exchange.answer)[0].description}, which has no twin"
            )
        if exchange.error:
            from octnn.runtime.errors import Error

            raise Error(*exchange.error)
        answer = tuple(map(self._calling.given, exchange.answer[: nargout or None]))
        return answer if len(answer) > 1 else next(iter(answer), None)

    def _ask_octave(self, handle: Opaque, number: int, question: tuple[Any, ...], nout: int) -> Exchange:
        self._new += 1
        if opaque_parts(question):
            self._give_up(handle, f"is given {opaque_parts(question)[0].description}, which has no twin")
        if self._new > MOST_NEW_QUESTIONS:
            self._give_up(
                handle, f"is asked more than {MOST_NEW_QUESTIONS} things that Octave's run did not ask"
            )
        exchange = self._cues.may_ask_octave and ask_parent(self._case, number, question, nout)
        return exchange or self._give_up(
            handle, "is asked what Octave's run did not ask, and Octave cannot be"
        )

    def _give_up(self, handle: Opaque, why: str) -> NoReturn:
        self.failure = self.failure or Failure("unanswered", f"the {handle.description} {why}")
        raise _UnansweredError


def _as_octave_asks(argument: Any, usual: Exchange | None, index: int) -> Any:
    """A 1-D array or a list is a row where Octave's own question has one; Python's integers are doubles."""
    value = from_python(argument)
    model: Any = usual.question[index] if usual and index < len(usual.question) else None
    if is_numeric(value) and value.dtype == np.int64 and getattr(model, "dtype", None) != np.int64:
        value = value.astype(float)
    is_flat = isinstance(argument, list) or getattr(argument, "ndim", 0) == 1
    if is_flat and np.ndim(model) == 2 == np.ndim(value) and 1 in value.shape and 1 in np.shape(model):
        return value.reshape((1, -1) if np.shape(model)[0] == 1 else (-1, 1))
    return value


def _fits(exchange: Exchange, question: tuple[Any, ...], nargout: int | None) -> bool:
    if len(exchange.question) != len(question) or not (
        exchange.error or len(exchange.answer) >= (nargout or 0)
    ):
        return False
    for wanted, given in zip(exchange.question, question, strict=True):
        parts, own = dict(numeric_parts("", wanted)), dict(numeric_parts("", given))
        for path, part in parts.items():
            twin = own.get(path)
            # A handle may tell apart what a comparison of values lets pass.
            if twin is None or (
                part.size and (part.shape, part.dtype == bool) != (twin.shape, twin.dtype == bool)
            ):
                return False
            if not np.array_equal(part, twin) and relative_gap(part, twin) > _SAME_QUESTION:
                return False
        if not is_numeric(wanted) and any(mismatches("", wanted, given, dict.fromkeys(parts, np.inf))):
            return False
    return True
