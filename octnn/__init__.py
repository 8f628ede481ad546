"""Andrew Ng's machine learning workflow in Python, held against real Octave."""

from importlib import import_module

# Imported on first use, so that the command line starts without NumPy and nothing starts Octave unasked.
_HOMES = {
    "Model": "training.model",
    "Octave": "bridge.session",
    "OctaveError": "bridge.failures",
    "OctnnError": "errors",
    "checkGradient": "lecture.gradient_check",
    "costFunction": "lecture.cost",
    "fmincg": "lecture.minimising.optimisers",
    "fminunc": "lecture.minimising.optimisers",
    "forwardProp": "lecture.propagation",
    "forwardPropLoop": "lecture.propagation",
    "joinTheta": "lecture.unrolling",
    "load": "loading",
    "load_ipython_extension": "notebook.magics",
    "optimset": "lecture.minimising.options",
    "predict": "lecture.network",
    "randInitializeWeights": "lecture.network",
    "reshape": "lecture.unrolling",
    "roll": "lecture.unrolling",
    "save": "files",
    "sigmoid": "lecture.propagation",
    "splitTheta": "lecture.unrolling",
    "train": "training.trainer",
    "unroll": "lecture.unrolling",
}
_SUBMODULES = {"testing"}

__all__ = [name for name in _HOMES if name != "load_ipython_extension"]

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
