"""`optimset` and `fminunc`, by way of the lecture's."""

from octnn.runtime.calling import feval
from octnn.runtime.registry import builtin
from octnn.runtime.values import EMPTY, Value, is_empty, text, value


@builtin()
def optimset(first: Value, *others: Value) -> dict[str, Value]:
    from octnn.lecture import options

    return {name: value(setting) for name, setting in options.optimset(first, *others).items()}


@builtin()
def optimget(options: Value, name: Value, default: Value = EMPTY) -> Value:
    found = next((setting for key, setting in options.items() if key.lower() == text(name).lower()), EMPTY)
    return default if is_empty(found) else found


@builtin(outputs=4, bare=True)
def fminunc(function: Value, start: Value, options: Value = EMPTY, *, nargout: int = 1) -> Value:
    from octnn.lecture import optimisers

    settings = {} if is_empty(options) else optimset(options)
    count = 2 if settings.get("GradObj") == "on" else 1
    x, cost, info, output = optimisers.fminunc(
        lambda x: feval(function, x, nargout=count), value(start), settings
    )
    counts = {name: value(output[name]) for name in ("iterations", "successful", "funcCount")}
    return (value(x), value(cost), value(info), counts)[:nargout] if nargout > 1 else value(x)
