import sys
import types

import pytest

from octnn.syntax import SourceError
from tests.port.translating import translated


@pytest.fixture
def port(tmp_path, monkeypatch):
    """Translate `name="code"` files. Each is then a refusal, or its function with the module's `text`."""

    def run(examples=None, general=False, runs=False, **sources):
        results = translated(tmp_path, sources, examples, runs, general=general)
        (tmp_path / "py").mkdir(exist_ok=True)
        monkeypatch.syspath_prepend(tmp_path / "py")
        for name, result in results.items():
            monkeypatch.setitem(sys.modules, name, None)
            del sys.modules[name]
            if not isinstance(result, SourceError):
                (tmp_path / "py" / f"{name}.py").write_text(result.text)
        for name, result in results.items():
            if not isinstance(result, SourceError) and not result.is_script:
                results[name] = getattr(__import__(name), name)
                results[name].text, results[name].gaps = result.text, result.gaps
        return types.SimpleNamespace(**results)

    return run
