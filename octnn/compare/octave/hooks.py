"""Wrappers in a scratch copy of Octave code, which send a function's calls through a hook."""

import re
from pathlib import Path

from octnn.translate.project.tree import qualified_name

# The functions whose right answer is not unique, each with the hook that follows Python's.
FREE_CHOICES = {
    "svd": "signs",
    "eig": "signs",
    "fminunc": "end_point",
    "fmincg": "end_point",
    "fminsearch": "end_point",
}
_BUILT_IN = {"svd", "eig", "quad", "quadcc", "lsode"}
_FROM_FILES = {"fminunc", "fminsearch", "fminbnd", "fzero", "fsolve", "sqp", "lsqnonneg", "quadgk", "quadl"}
_FROM_FILES |= {"quadv", "integral", "integral2", "dblquad", "ode45", "ode23", "ode23s"}
SOLVERS = (_BUILT_IN | _FROM_FILES | FREE_CHOICES.keys()) - {"svd", "eig"}
"""They stop at a tolerance."""
_ORIGINAL = "__octnn_original_"
_WRAPPER = """function varargout = {name} (varargin)
  varargout = __octnn_hook_{hook}__ ("{label}", {original}, varargin, nargout);
end
"""
# A look at a call takes Octave as long as a hundred statements. This one looks at the first 64, then at
# eight for each doubling, and tells the hook their numbers.
_THINNING_WRAPPER = """function varargout = {name} (varargin)
  persistent calls = 0 due = 1;
  calls += 1;
  if (calls < due)
    varargout = {{}};
    [varargout{{1:nargout}}] = {callee} (varargin{{:}});
  else
    due += 2 ^ ((calls >= 64) * (builtin ("floor", builtin ("log2", calls)) - 3));
    varargout = __octnn_hook_{hook}__ ("{label}", {original}, varargin, nargout, calls);
  end
end
"""


def install(
    folder: Path, name: str, hook: str, file: Path | None = None, label: str = "", thins: bool = False
) -> None:
    """Send the calls of a function, made from `folder`, through `__octnn_hook_HOOK__`.

    Where it is one of Octave's own files, `__octnn_keep_originals__` must have been given its name.
    """
    wrapper = folder / f"{name}.m"
    if (file := file or wrapper).exists():
        original_of(wrapper).write_bytes(file.read_bytes())
        original = f"@{qualified_name(original_of(wrapper))}"
    elif name in _BUILT_IN:
        original = f'@(varargin) builtin ("{name}", varargin{{:}})'
    elif name in _FROM_FILES:
        original = f'__octnn_state__ ("{name}")'
    else:
        return
    # Octave picks its own svd for a double before it looks on the path, so the calls are renamed.
    if name == "svd" and not file.exists():
        wrapper = folder / "__octnn_svd.m"
    text = _THINNING_WRAPPER if thins else _WRAPPER
    wrapper.write_text(
        text.format(name=wrapper.stem, hook=hook, label=label or name, original=original, callee=original[1:])
    )


def with_svd_renamed(text: str) -> str:
    return re.sub(r"(?<![\w.])svd(?= *\()", "__octnn_svd", text)


def octaves_files_among(names: set[str]) -> list[str]:
    return sorted(names & _FROM_FILES)


def original_of(wrapper: Path) -> Path:
    return wrapper.with_name(_ORIGINAL + wrapper.name)


def unhooked(file: Path) -> Path:
    return file.with_name(file.name.removeprefix(_ORIGINAL))
