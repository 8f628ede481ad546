"""Andrew Ng's machine learning workflow in Python, held against real Octave."""

from importlib import import_module

# Imported on first use, so that the command line starts without NumPy and nothing starts Octave unasked.
_HOMES = {
    "Octave": "bridge.session",
    "OctaveError": "bridge.failures",
    "OctnnError": "errors",
    "load": "loading",
    "save": "files",
}
_SUBMODULES = {"testing"}

__all__ = list(_HOMES)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def __getattr__(name: str) -> "Any":
    if name in _SUBMODULES:
        return import_module(f"octnn.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'octnn' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"octnn.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted([*_HOMES, *_SUBMODULES])
