"""Run in a new Python, this prints the module and line that register each builtin, as JSON."""

import inspect
import json
from typing import Any


class _Watched(dict[str, Any]):
    places: dict[str, tuple[str, int]]

    def __setitem__(self, name: str, entry: Any) -> None:
        frame = inspect.currentframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        assert frame
        self.places[name] = self.places[entry.attribute] = frame.f_globals["__name__"], frame.f_lineno
        super().__setitem__(name, entry)


def main() -> None:
    import importlib.util
    import sys

    # The package's own __init__ would register some before they can be watched.
    spec = importlib.util.find_spec("octnn.runtime")
    assert spec and spec.loader
    sys.modules[spec.name] = package = importlib.util.module_from_spec(spec)
    registry: Any = importlib.import_module("octnn.runtime.registry")
    registry._entries = watched = _Watched()
    watched.places = {}
    spec.loader.exec_module(package)
    len(registry.BUILTINS)  # imports them all
    print(json.dumps(watched.places))


if __name__ == "__main__":
    main()
