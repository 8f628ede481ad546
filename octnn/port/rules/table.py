"""The table of rules. A rule gives plain NumPy for a builtin, in the cases where that is exact."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from octnn.compare.describe import count
from octnn.port.code import Code, helper, sharing
from octnn.port.kinds import UNKNOWN, Type
from octnn.port.rules.arguments import seen
from octnn.port.scope import Scope
from octnn.runtime import BUILTINS, Builtin, Error, Unsupported
from octnn.runtime.forms import NeedsValue
from octnn.syntax import SourceError, nodes


@dataclass(frozen=True)
class Call:
    scope: Scope
    node: nodes.Node
    name: str
    args: list[Code]
    nargout: int  # 0 for a statement

    @property
    def types(self) -> list[Type]:
        return [each.type for each in self.args]

    def refusal(self, cause: str) -> SourceError:
        return self.scope.refusal(cause, self.node)

    def check_form(self) -> None:
        """Refuse a form that the runtime says it lacks, as far as the arguments are known."""
        builtin = BUILTINS[self.name]
        if builtin.check is None or any(each.spread for each in self.args):
            return
        self._check_counts(builtin)
        try:
            builtin.check(self.name, tuple(map(seen, self.args)), self.nargout)
        except Unsupported as error:
            raise self.refusal(error.cause) from None
        except (NeedsValue, Error):
            return  # a wrong call raises when it is reached, as in Octave

    def _check_counts(self, builtin: Builtin) -> None:
        given = sum(not each.spread for each in self.args)
        if builtin.max_args is not None and given > builtin.max_args:
            limit = f"at most {count(builtin.max_args, 'argument')}"
        elif given == len(self.args) < builtin.min_args:
            limit = f"at least {count(builtin.min_args, 'argument')}"
        elif builtin.max_outputs and self.nargout > builtin.max_outputs:
            limit = f"at most {count(builtin.max_outputs, 'output')}"
        else:
            return
        raise self.refusal(f"octnn can port '{self.name}' with {limit}")

    def by_runtime(self, type: Type = UNKNOWN) -> Code:
        """The runtime's function of the same name. `type` is that of its first output."""
        builtin = BUILTINS.get(self.name)
        if builtin is None:
            raise self.refusal(f"'{self.name}' is not defined here, and is not a builtin that octnn can port")
        self._check_counts(builtin)
        self.scope.settle(*self.args)
        told = builtin.takes_nargout and self.nargout != 1
        usual = (builtin.function.__kwdefaults__ or {}).get("nargout", self.nargout)
        keywords = [f"nargout={self.nargout}"] * (self.nargout != usual)
        code = helper(builtin.attribute, *self.args, *keywords, type=type)
        if builtin.max_outputs == 0:
            return Code(code.text, outputs=())
        if not builtin.fresh:
            code = sharing(code, *self.args)
        if told and self.nargout > 1:
            return Code(
                code.text, views=code.views, fresh=code.fresh, outputs=(type, *[UNKNOWN] * (self.nargout - 1))
            )
        return Code(code.text, optional=True) if told and type is UNKNOWN else code


Rule = Callable[[Call], Code | None]
RULES: defaultdict[str, list[Rule]] = defaultdict(list)


def rule(*names: str) -> Callable[[Rule], Rule]:
    """Register a rule for these builtins. Where it gives None, the next rule or the runtime has the call."""

    def register(function: Rule) -> Rule:
        for name in names:
            RULES[name].append(function)
        return function

    return register


def is_builtin(name: str) -> bool:
    return name in RULES or name in BUILTINS


def builtin_call(call: Call) -> Code:
    if call.name in BUILTINS:
        call.check_form()
    if not any(each.spread for each in call.args) or call.name not in BUILTINS:
        for function in RULES.get(call.name, []):
            code = function(call)
            if code is not None and (call.nargout <= 1 or code.outputs):
                return code
    return call.by_runtime()
