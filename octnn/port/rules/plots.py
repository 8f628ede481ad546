"""Drawing functions become matplotlib calls, by the plans of `octnn.runtime.plotting`."""

import re
from collections import Counter
from typing import Any

import numpy as np

from octnn.port.code import Code, sharing
from octnn.port.kinds import TRUTH, UNKNOWN, Form
from octnn.port.rules.arguments import seen
from octnn.port.rules.table import Call, rule
from octnn.runtime import Error, Unsupported
from octnn.runtime.forms import NeedsValue, Unknown
from octnn.runtime.plotting import PLANS, plans

_OWNERS = {"plt": "plt", "axes": "plt.gca()", "plotting": "plotting"}
_BLIND_TO_ORIENTATION = {"flat", "series", "levels", "surface", "label", "number"}
_F_STRING_WITHOUT_TEX = re.compile(r"""f(['"])([^\\$^_{'"]|\{[^{}]*:[.\d]*[defg]\})*\1""")
# Octave gives numbers for these, where a port has a drawing or nothing.
_NO_OUTPUT = {"contour", "contourf", "colormap", "view", "set", "print", "close", "hold"}


def _argument(code: Code) -> Any:
    if code.spread or code.type.form is Form.LIKE:
        raise NeedsValue
    return seen(code, through_variables=False)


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


@rule("imwrite")
def write_picture(call: Call) -> None:
    """A file that the code writes itself is not missing when it reads it."""
    if file := call.types[1:] and call.types[1].literal:
        call.scope.surroundings.saved.setdefault(file, [])
