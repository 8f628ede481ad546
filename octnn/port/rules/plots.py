"""Drawing functions become matplotlib calls, by the plans of `octnn.runtime.plotting`."""

import re
from collections import Counter
from typing import Any

import numpy as np

from octnn.port.code import Code, sharing
from octnn.port.kinds import TRUTH, UNKNOWN, Form, Kind
from octnn.port.rules.table import Call, rule
from octnn.port.sizes import Size
from octnn.runtime import Error, Unsupported
from octnn.runtime.plotting import PLANS, plans
from octnn.runtime.plotting.plans import NeedsValue, Unknown

_OWNERS = {"plt": "plt", "axes": "plt.gca()", "plotting": "plotting"}
_RANKS = {Form.SCALAR: 0, Form.COLUMN: 1, Form.ROW: 1, Form.MATRIX: 2}
_BLIND_TO_ORIENTATION = {"flat", "series", "levels", "surface", "label", "number"}
_NUMERAL = re.compile(r"-?[\d.]+(e[-+]?\d+)?")
_BUILTIN_CALL = re.compile(r"rt\.(\w+)\(\)")
_F_STRING_WITHOUT_TEX = re.compile(r"""f(['"])([^\\$^_{'"]|\{[^{}]*:[.\d]*[defg]\})*\1""")
# Octave gives numbers for these, where a port has a drawing or nothing.
_NO_OUTPUT = {"contour", "contourf", "colormap", "view", "set", "print", "close", "hold"}


def _constant(code: Code) -> Any:
    """The value of a number, or a vector of numbers, that is written out in the call."""
    numerals = [each.text for each in code.parts or [code]]
    if all(map(_NUMERAL.fullmatch, numerals)):
        return np.array([[float(each) for each in numerals]])
    return np.zeros((0, 0)) if code.type.plain and code.type.count == Size.of(0) else None


def _argument(code: Code) -> Any:
    type = code.type
    if code.spread or type.form is Form.LIKE:
        raise NeedsValue
    if type.literal is not None and not code.text.isidentifier():
        return type.literal
    if table := _BUILTIN_CALL.fullmatch(code.text):
        return Unknown(code, name=table[1])
    kind = "number" if type.numeric else "text" if type.kind is Kind.TEXT else "any"
    return Unknown(code, kind, _RANKS.get(type.form), _constant(code))


class _Writer:
    def __init__(self) -> None:
        self.uses: Counter[str] = Counter()

    def call(self, call: plans.Call, owner: str = "") -> str:
        if call.owner == "plotting" and call.name == "label":
            words = call.arguments[0].code.text
            if _F_STRING_WITHOUT_TEX.fullmatch(words):
                return words
        as_in_octave = call.owner == "plotting" and call.name not in _BLIND_TO_ORIENTATION
        texts = [self.value(each, as_in_octave) for each in call.arguments]
        texts += [f"{name}={self.value(each, as_in_octave)}" for name, each in call.keywords.items()]
        return f"{'*' * call.spread}{owner or _OWNERS[call.owner]}.{call.name}({', '.join(texts)})"

    def value(self, value: Any, as_in_octave: bool = False) -> str:
        if isinstance(value, plans.Call):
            return self.call(value)
        if isinstance(value, Unknown):
            text = value.code.accepted if as_in_octave else value.code.text
            self.uses[text] += 1
            if self.uses[text] > 1 and not value.code.text.isidentifier() and "(" in text:
                raise NeedsValue  # it would be computed twice
            return text
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, list | tuple):
            items = ", ".join(map(self.value, value))
            return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
        return repr(value).removesuffix(".0")


def _written_out(call: Call) -> Code | None:
    """The matplotlib calls themselves, where the arguments are known well enough."""
    try:
        steps, writer = PLANS[call.name](*map(_argument, call.args)), _Writer()
        if not call.nargout:
            return Code("\n".join(map(writer.call, steps)), outputs=())
        if [step.name for step in steps] == ["newplot", "imshow"]:
            return Code(writer.call(steps[1], owner=writer.call(steps[0])))
        return Code(writer.call(steps[0])) if call.name in ("gca", "gcf") else None
    except Unsupported as error:
        raise call.refusal(error.cause) from None
    except (NeedsValue, Error, TypeError, ValueError, IndexError):
        return None  # a wrong call raises when it is reached, as in Octave


def _import(call: Call) -> None:
    call.scope.imports["plt"] = "import matplotlib.pyplot as plt"
    call.scope.imports["plotting"] = "from octnn.runtime import plotting"


@rule(*PLANS)
def drawing(call: Call) -> Code:
    _import(call)
    most = 2 if call.name == "hist" else int(call.name not in _NO_OUTPUT)
    if call.nargout > most:
        raise call.refusal(f"octnn cannot port this output of '{call.name}'")
    if code := _written_out(call):
        return code
    told = [f"nargout={call.nargout}"] * (call.name == "hist" and call.nargout > 0)
    text = f"plotting.{call.name}({', '.join([*(each.accepted for each in call.args), *told])})"
    if call.nargout == 1:
        return sharing(Code(text), *call.args)
    return Code(text, outputs=(UNKNOWN,) * call.nargout)


@rule("ishold")
def ishold(call: Call) -> Code | None:
    _import(call)
    return None if call.args else Code("plotting.ishold()", TRUTH)
