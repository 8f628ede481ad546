"""Drawing functions become matplotlib calls, by the plans of `octnn.runtime.plotting`."""

import inspect
import re
from collections import Counter
from typing import Any

import numpy as np

from octnn.compare.describe import count
from octnn.port import flow
from octnn.port.code import Code, sharing
from octnn.port.kinds import TRUTH, UNKNOWN, Form, Kind
from octnn.port.rules.arguments import seen
from octnn.port.rules.table import Call, rule
from octnn.runtime import Error, Unsupported
from octnn.runtime.forms import NeedsValue, Unknown
from octnn.runtime.plotting import PLANS, plans
from octnn.runtime.plotting.styles import UnsupportedProperty
from octnn.syntax import nodes

_OWNERS = {"plt": "plt", "axes": "plt.gca()", "plotting": "plotting"}
_BLIND_TO_ORIENTATION = {"flat", "series", "levels", "surface", "label", "number"}
_F_STRING_WITHOUT_TEX = re.compile(r"""f(['"])([^\\$^_{'"]|\{[^{}]*:[.\d]*[defg]\})*\1""")
# Octave gives numbers for these, where a port has a drawing or nothing.
_NO_OUTPUT = {"contour", "contourf", "colormap", "view", "set", "print", "close", "hold"}


def _axes_variables(call: Call) -> set[str]:
    """The variables that are given axes anywhere in this function or script."""
    found = set()
    for node in nodes.walk(*call.scope.body.statements):
        match node:
            case nodes.Assign(value=nodes.Name("gca") | nodes.Index(nodes.Name("gca" | "subplot"))):
                found.add(next(flow.names(flow.root(node.target))))
    return found


def _is_axes(call: Call) -> bool:
    """Whether the first argument is the axes to draw in, as in `plot(ax, x, y)`."""
    if not call.args or call.types[0].kind is not Kind.UNKNOWN or not isinstance(call.node, nodes.Index):
        return False
    first = flow.root(call.node.arguments[0])
    return isinstance(first, nodes.Name) and (first.name == "gca" or first.name in _axes_variables(call))


def _obstacle(name: str, arguments: list[Any]) -> Error | Unsupported | None:
    """What the plan would raise, whatever the values that are not known."""
    try:
        inspect.signature(PLANS[name]).bind(*arguments)
    except TypeError:
        return Unsupported(f"{name} with {count(len(arguments), 'argument')}")
    try:
        PLANS[name](*arguments)
    except (Error, Unsupported) as error:
        return error
    except NeedsValue:
        # Any property that is named further on has the same place if what stands before it is data.
        data = [each._replace(kind="number") if isinstance(each, Unknown) else each for each in arguments]
        if any(isinstance(each, Unknown) and each.kind != "number" for each in arguments):
            found = _obstacle(name, data)
            return found if isinstance(found, UnsupportedProperty) else None
    except (TypeError, ValueError, IndexError):
        pass  # a wrong call raises when it is reached, as in Octave
    return None


def _check_form(call: Call) -> None:
    if any(each.spread for each in call.args):
        return
    arguments = list(map(seen, call.args))
    if call.args and call.args[0].text == "plt.gcf()":
        arguments[0] = arguments[0]._replace(kind="number")
    if _is_axes(call):
        arguments[:1] = [arguments[0]._replace(kind="axes")] * (call.name == "set")
    found = _obstacle(call.name, arguments)
    may_be_axes = call.args and call.types[0].kind is Kind.UNKNOWN and not _is_axes(call)
    if found and may_be_axes and call.name != "set":
        found = _obstacle(call.name, arguments[1:]) and found
    if found:
        raise call.refusal(found.cause)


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
    except (NeedsValue, Error, Unsupported, TypeError, ValueError, IndexError):
        return None


def _import(call: Call) -> None:
    call.scope.imports["plt"] = "import matplotlib.pyplot as plt"
    call.scope.imports["plotting"] = "from octnn.runtime import plotting"


@rule(*PLANS)
def drawing(call: Call) -> Code:
    _import(call)
    most = 2 if call.name == "hist" else int(call.name not in _NO_OUTPUT)
    if call.nargout > most:
        raise call.refusal(f"octnn cannot port this output of '{call.name}'")
    _check_form(call)
    if not _is_axes(call) and (code := _written_out(call)):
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
