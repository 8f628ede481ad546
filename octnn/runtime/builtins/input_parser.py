"""`inputParser`."""

import functools
from typing import NamedTuple

from octnn.runtime.arguments import call
from octnn.runtime.calling import outputs_of
from octnn.runtime.control import truth
from octnn.runtime.errors import Error, Unsupported, caught
from octnn.runtime.objects import Object
from octnn.runtime.registry import builtin
from octnn.runtime.values import Value, cell_array, copy, text, value

_KINDS = {
    "addRequired": "required",
    "addOptional": "optional",
    "addParameter": "named",
    "addParamValue": "named",
    "addSwitch": "switch",
}
_RANKS = {"required": 0, "optional": 1, "named": 2, "switch": 2}


class _Parameter(NamedTuple):
    kind: str
    name: str
    default: Value
    validator: Value

    def accepts(self, x: Value) -> bool:
        """A validator may give false, or give nothing and raise."""
        try:
            return self.validator is None or all(map(truth, outputs_of(self.validator, (x,), 0)[:1]))
        except Exception as exception:
            caught(exception)
            return False


class InputParser(Object):
    class_name = "inputParser"

    def __init__(self) -> None:
        self.settings = {
            "FunctionName": "",
            "CaseSensitive": value(False),
            "KeepUnmatched": value(False),
            "StructExpand": value(True),
        }
        self.parameters: list[_Parameter] = []
        self.is_parsed = False
        self.results: dict[str, Value] = {}
        self.unmatched: dict[str, Value] = {}
        self.defaulted: list[str] = []

    def field(self, name: str) -> Value:
        if name in _KINDS or name == "parse":
            return functools.partial(call, name, self)
        if name == "Parameters":
            return cell_array([each.name for each in self.parameters])
        if name not in ("Results", "Unmatched", "UsingDefaults"):
            return self.settings[name] if name in self.settings else super().field(name)
        if not self.is_parsed:
            raise Unsupported(f"an inputParser's {name} before a call of parse(...)")
        if name == "UsingDefaults":
            return cell_array([*self.defaulted], None if self.defaulted else (0, 0))
        return dict(self.results if name == "Results" else self.unmatched)

    def put(self, new: Value, *path: Value) -> None:
        if path == (".PartialMatching",) and not truth(new):
            return
        if len(path) > 1 or path[0][1:] not in self.settings:
            raise Unsupported(f"setting an inputParser's {path[0][1:]}")
        self.settings[path[0][1:]] = value(new)

    def _error(self, what: str) -> Error:
        caller = self.settings["FunctionName"]
        return Error(f"{caller}: {what}" if caller else what)

    def _find(self, name: Value, *kinds: str) -> _Parameter | None:
        fold = str if truth(self.settings["CaseSensitive"]) else str.lower
        if not isinstance(name, str):
            return None
        return next(
            (each for each in self.parameters if each.kind in kinds and fold(each.name) == fold(name)), None
        )

    def add(self, kind: str, name: str, *details: Value) -> None:
        if any(_RANKS[each.kind] > _RANKS[kind] for each in self.parameters):
            raise Error("inputParser: required arguments come first, then optional ones, then named ones")
        if self._find(name, *_RANKS):
            raise Error(f"inputParser: argname '{name}' has already been declared")
        default, *validators = details if kind in ("optional", "named") else (False, *details)
        if len(validators) > 1:
            raise Unsupported("this form of adding to an inputParser")
        self.parameters.append(_Parameter(kind, name, copy(value(default)), next(iter(validators), None)))

    def _take(self, parameter: _Parameter, x: Value) -> None:
        if not parameter.accepts(x):
            raise self._error(f"failed validation of {parameter.name.upper()}")
        self.results[parameter.name] = copy(value(x))

    def _default(self, parameter: _Parameter) -> None:
        if parameter.name not in self.results:
            self.results[parameter.name] = copy(parameter.default)
            self.defaulted.append(parameter.name)

    def _of_kind(self, *kinds: str) -> list[_Parameter]:
        return [each for kind in kinds for each in self.parameters if each.kind == kind]

    def _is_expanded(self, x: Value) -> bool:
        return isinstance(x, dict) and truth(self.settings["StructExpand"])

    def _take_optional(self, left: list[Value]) -> None:
        for parameter in self._of_kind("optional"):
            if not left or self._find(left[0], "switch", *["named"] * (len(left) > 1)):
                return
            if (isinstance(left[0], str) or self._is_expanded(left[0])) and not parameter.accepts(left[0]):
                return
            self._take(parameter, left.pop(0))

    def _take_named(self, left: list[Value]) -> None:
        while left:
            name = left.pop(0)
            if self._is_expanded(name):
                left[:0] = [each for pair in name.items() for each in pair]
            elif not isinstance(name, str):
                raise self._error("non-string for Parameter name or Switch")
            elif switch := self._find(name, "switch"):
                self._take(switch, True)
            elif left and (parameter := self._find(name, "named")):
                self._take(parameter, left.pop(0))
            elif left and truth(self.settings["KeepUnmatched"]):
                self.unmatched[name] = copy(value(left.pop(0)))
            else:
                raise self._error(f"argument '{name.upper()}' is not a valid parameter")

    def parse(self, *arguments: Value) -> None:
        self.results, self.unmatched, self.defaulted, self.is_parsed = {}, {}, [], True
        left = list(arguments)
        if len(left) < len(self._of_kind("required")):
            raise self._error("not enough input arguments")
        for parameter in self._of_kind("required"):
            self._take(parameter, left.pop(0))
        self._take_optional(left)
        for parameter in self._of_kind("optional"):
            self._default(parameter)
        self._take_named(left)
        for kind in ("named", "switch"):
            for parameter in sorted(self._of_kind(kind), key=lambda each: each.name):
                self._default(parameter)


@builtin(returns="any scalar", effects=True)
def inputParser() -> InputParser:
    return InputParser()


def _parser(name: str, x: Value) -> InputParser:
    if not isinstance(x, InputParser):
        raise Error(f"'{name}' undefined", "Octave:undefined-function")
    return x


def _adder(method: str) -> None:
    @builtin(method, returns="", outputs=0, effects=True, package="inputParser")
    def add(parser: Value, name: Value, *details: Value) -> None:
        _parser(method, parser).add(_KINDS[method], text(name), *details)


for _method in _KINDS:
    _adder(_method)


@builtin(returns="", outputs=0, effects=True, package="inputParser")
def parse(parser: Value, *arguments: Value) -> None:
    _parser("parse", parser).parse(*arguments)
