"""Rules for Octave's builtins. For one name, they are tried in the order in which they are registered."""

from importlib import import_module

from octnn.port.rules.table import Call, builtin_call, is_builtin

__all__ = ["Call", "builtin_call", "is_builtin"]

for _module in ("arrays", "elementwise", "reductions", "algebra", "text", "workspace", "plots", "results"):
    import_module(f"{__name__}.{_module}")
