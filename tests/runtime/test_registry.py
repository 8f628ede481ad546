"""The table of builtins, and the lists that are made from it."""

import subprocess
import sys

import pytest

from octnn import runtime as rt
from scripts.list_builtins import FILES, ROOT


@pytest.mark.parametrize("path", FILES)
def test_the_lists_are_current(path):
    assert (ROOT / path).read_text(encoding="utf-8") == FILES[path](), "run python -m scripts.list_builtins"


def test_no_helper_or_submodule_hides_a_builtin():
    assert [
        name for name, entry in rt.BUILTINS.items() if getattr(rt, entry.attribute) is not entry.function
    ] == []


def test_a_port_imports_only_what_it_calls():
    code = "import sys; from octnn.runtime import plotting, sum; sum(1); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "octnn.runtime.builtins.reductions" in loaded
    assert not {"octnn.runtime.builtins.images", "scipy", "matplotlib"} & set(loaded)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(rt, "no_such_builtin") and "no_such_builtin" not in rt.BUILTINS
    assert "sum" in dir(rt)
