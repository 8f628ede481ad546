"""What a port assumes of its arguments: from the catalogue, or from arguments that were given or recorded."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from octnn.course import FUNCTIONS, SUPPLIED, Variable
from octnn.port.code import Code
from octnn.port.intervals import Interval
from octnn.port.kinds import REALS, SIZE_BITS, TRUTHS, Form, Kind, Type, size_type
from octnn.port.names import unused_name
from octnn.port.sizes import ONE, Size
from octnn.runtime.entry import Assumption, Check, ShapeError, evaluate, least_sizes

ANY = Assumption("any")
_NAME = re.compile(r"[^\W\d]\w*")


@dataclass(frozen=True)
class Signature:
    """Parameters go by their Python names. One that has no assumption may be anything at all."""

    assumptions: dict[str, Assumption] = field(default_factory=dict)
    limits: dict[str, int] = field(default_factory=dict)
    seen_as_one: frozenset[str] = frozenset()  # sizes that no limit may rule out

    def changed(self, name: str, assumption: Assumption | None) -> Signature:
        """With another assumption, and without those that then speak of a size which nothing gives."""
        kept = {
            key: new for key, old in self.assumptions.items() if (new := assumption if key == name else old)
        }
        known = {key for key, each in kept.items() if each.form == "int"} | {
            size for each in kept.values() for size in each.sizes
        }
        result = replace(
            self, assumptions=kept, limits={key: least for key, least in self.limits.items() if key in known}
        )
        for key, each in kept.items():
            if not known.issuperset(_NAME.findall(each.highest)):
                return result.changed(key, each._replace(highest=""))
            if not known.issuperset(_NAME.findall(" ".join(each.sizes))):
                return result.changed(key, ANY)
        return result

    def limited(self, name: str, least: int) -> Signature:
        limits = {key: old for key, old in self.limits.items() if key != name}
        usual = least_sizes(self.assumptions, {}).get(name, least)
        return replace(self, limits=limits if least == usual else limits | {name: least})

    def sizes(self) -> dict[str, Size]:
        """A new symbol for each size and each whole parameter."""
        return {
            name: Size.unknown(least) for name, least in least_sizes(self.assumptions, self.limits).items()
        }

    def arguments(self) -> list[str]:
        """For the decorator."""
        limits = [repr(f"{name} >= {least}") for name, least in self.limits.items()]
        return [*limits, *(f"{name}={str(each)!r}" for name, each in self.assumptions.items())]


Weakening = Callable[[Signature], Signature]


def type_of(name: str, assumption: Assumption, sizes: Mapping[str, Size], elementwise: bool = False) -> Type:
    if assumption.form == "int":
        return size_type(sizes[name])
    if assumption.form == "function":
        return Type(Kind.HANDLE, gives_number=True)
    elements = (
        TRUTHS
        if assumption.only == "bool"
        else replace(REALS, given=frozenset([name] * (not assumption.only)))
    )
    if assumption.highest:
        highest = Size.of(evaluate(assumption.highest, sizes))
        elements = Type(Kind.INT, span=Interval(1, 2**40, True), least=ONE, most=highest, bits=SIZE_BITS)
    if assumption.form:
        return elements.shaped(
            {"float": Form.SCALAR, "any": Form.LIKE if elementwise else Form.ANY}[assumption.form]
        )
    lengths = [Size.of(evaluate(size, sizes)) for size in assumption.sizes]
    if len(lengths) == 2:
        return elements.shaped(Form.MATRIX, *lengths)
    return elements.along(Form.ROW if assumption.lying == "row" else Form.COLUMN, lengths[0])


def described(type: Type, sizes: Mapping[str, Size]) -> str:
    """An output's shape for the docstring."""
    names = {
        size + more: f"{name} + {more}" if more else name for name, size in sizes.items() for more in (0, 1)
    }
    shown = [
        str(each.constant) if each and each.constant is not None else names.get(each or ONE, "?")
        for each in (type.rows, type.columns)
    ]
    if type.scalar:
        return {Kind.BOOL: "bool", Kind.INT: "int"}.get(type.kind, "float")
    return {
        Form.COLUMN: "vector" if shown[0] == "?" else f"({shown[0]},)",
        Form.ROW: "row vector" if shown[1] == "?" else f"({shown[1]},) row",
        Form.MATRIX: "matrix" if "?" in shown else f"({shown[0]}, {shown[1]})",
        Form.LIKE: "of the same shape",
    }.get(type.form, "")


def from_catalogue(name: str, parameters: list[str]) -> tuple[Signature, list[Weakening]] | None:
    """The course's shapes, and the assumptions among them to drop if the port is no worse without."""
    function = next((each for each in (*FUNCTIONS, *SUPPLIED) if each.matches(name, parameters)), None)
    if function is None:
        return None
    renamed = {
        each.name: mine
        for each, mine in zip(function.parameters, parameters, strict=True)
        if each.kind == "count"
    }
    assumptions = {
        mine: _assumption(each, renamed) for each, mine in zip(function.parameters, parameters, strict=True)
    }
    signature = Signature({key: each for key, each in assumptions.items() if each})
    weakenings: list[Weakening] = []
    for each, mine in zip(function.parameters, parameters, strict=True):
        if each.shape is None:
            signature = signature.limited("rows", 0).limited("columns", 0)
            weakenings.append(_assuming(mine, form="any", sizes=()))
        elif len(each.shape) == 2 and each.shape[0] == each.shape[1]:  # it need not be square
            weakenings.append(_assuming(mine, sizes=(str(each.shape[0]), f"{mine}_columns")))
        elif each.kind in ("labels", "indices"):
            weakenings.append(_assuming(mine, highest=""))
            if len(parameters) == 1:  # a list of indices alone may be empty
                signature = signature.limited(str(each.shape[0]), 0)
        elif each.kind == "count" and least_sizes(signature.assumptions, {})[mine] == 0:
            signature = signature.limited(mine, 1)
            weakenings.append(lambda old, mine=mine: old.limited(mine, 0))  # type: ignore[misc]
    return signature, weakenings


def _assuming(name: str, **changes: object) -> Weakening:
    def weaken(old: Signature) -> Signature:
        assumption = old.assumptions.get(name)
        return old.changed(name, assumption._replace(**changes)) if assumption else old  # type: ignore[arg-type]

    return weaken


def _assumption(variable: Variable, renamed: Mapping[str, str]) -> Assumption | None:
    def size(text: int | str | None) -> str:
        spaced = re.sub(r" *([+*]) *", r" \1 ", str(text))
        return _NAME.sub(lambda match: renamed.get(match[0], match[0]), spaced)

    if variable.kind == "text":
        return None
    if variable.kind == "function":
        return Assumption("function")
    if variable.shape is None:
        return Assumption("", ("rows", "columns"))
    if not variable.shape:
        return Assumption("int" if variable.kind == "count" else "float")
    rows, columns = variable.shape
    highest = size(variable.highest) if variable.kind in ("labels", "indices") else ""
    return Assumption("", (size(rows),) if columns == 1 else (size(rows), size(columns)), highest=highest)


def from_examples(
    parameters: list[str], cases: Sequence[Sequence[object]], calls_siblings: bool, counts: Container[str]
) -> tuple[Signature, list[Weakening]]:
    """The forms that all cases share. Sizes that were always equal are taken to be so, if that helps.

    Only `counts` may be held as ints, since products of other whole numbers may pass 2^53.
    """
    symbols: dict[tuple[int, ...], str] = {}
    assumptions, apart = {}, {}
    for place, name in enumerate(parameters):
        arrays = [_array(case[place]) for case in cases]
        if not all(each.dtype.char in "?d" + np.dtype(int).char for each in arrays):
            continue
        logical = {each.dtype == bool for each in arrays}
        if len(logical) > 1:  # the class may matter, and no one assumption would then admit both
            continue
        only = "bool" * logical.pop()
        if any(each.ndim != 2 or not each.size for each in arrays):
            assumptions[name] = ANY._replace(only=only)
            continue
        lengths = list(zip(*(each.shape for each in arrays), strict=True))
        long = [each for each in lengths if max(each) > 1]
        sizes = tuple(symbols.setdefault(each, _symbol(len(symbols), parameters)) for each in long)
        is_count = (
            name in counts
            and not only
            and all(each.flat[0] >= 0 and float(each.flat[0]).is_integer() for each in arrays)
        )
        lying = "row" if len(long) == 1 and max(lengths[0]) == 1 else ""
        assumptions[name] = Assumption("" if long else "int" if is_count else "float", sizes, lying, only)
        apart[name] = (
            tuple(f"{name}_{axis}" for axis in ("rows", "columns")[: len(long)])
            if len(long) == 2
            else (f"{name}_length",) * len(long)
        )
    weakenings = [_assuming(name, form="float") for name, each in assumptions.items() if each.form == "int"]
    shared = [size for each in assumptions.values() for size in each.sizes]
    weakenings += [
        _assuming(name, sizes=sizes)
        for name, sizes in apart.items()
        if any(shared.count(each) > 1 for each in assumptions[name].sizes)
    ]
    # A sibling that is given a vector of unknown orientation could no longer assume one.
    loose = [name for name, each in assumptions.items() if len(each.sizes) != 1 or not calls_siblings]
    weakenings += [_assuming(name, form="any", sizes=(), lying="") for name in loose]
    short = {name for lengths, name in symbols.items() if min(lengths) == 1}
    short |= {size for name, sizes in apart.items() if short & {*assumptions[name].sizes} for size in sizes}
    return Signature(assumptions, seen_as_one=frozenset(short)), weakenings


def _array(value: object) -> np.ndarray:
    array = np.asarray(value) if isinstance(value, int | float | np.generic | np.ndarray) else np.array(None)
    return array.reshape(-1, 1) if array.ndim < 2 else array


def _symbol(number: int, taken: list[str]) -> str:
    return unused_name("mnpqrs"[number] if number < 6 else f"n{number}", taken)


def admits(signature: Signature, parameters: list[str], cases: Sequence[Sequence[object]]) -> bool:
    """Whether the entry check would pass every case as it stands. Labels may yet be dropped from it."""
    notations = {name: str(each._replace(highest="")) for name, each in signature.assumptions.items()}
    check = Check("", tuple(f"{name} >= {least}" for name, least in signature.limits.items()), notations)
    try:
        for case in cases:
            check([case[parameters.index(name)] for name in notations])
    except (ShapeError, IndexError):
        return False
    return True


def admitting(assumption: Assumption, argument: Code, is_optional: bool) -> Iterator[Assumption | None]:
    """A weaker assumption, where a call's argument is known or likely to break this one."""
    type = argument.type
    if assumption.form == "function":
        yield from [None] * (argument.spread or type.kind not in (Kind.HANDLE, Kind.UNKNOWN))
    elif (
        argument.spread
        or type.kind not in (Kind.BOOL, Kind.INT, Kind.REAL, Kind.UNKNOWN)
        or (assumption.only and type.numeric and (assumption.only == "bool") != (type.kind is Kind.BOOL))
    ):
        yield None
    elif assumption.form in ("float", "int"):
        constant = type.constant
        if type.plain and not type.scalar and not (is_optional and type.count == 0):
            yield ANY
        elif assumption.form == "int" and constant is not None and (constant < 0 or constant % 1):
            yield Assumption("float")
    elif len(assumption.sizes) == 1:
        forms = {"": [Form.COLUMN], "row": [Form.ROW], "or row": [Form.COLUMN, Form.ROW, Form.ANY]}[
            assumption.lying
        ]
        if type.form not in (Form.SCALAR, *forms) and (type.numeric or assumption.lying == "row"):
            yield ANY
