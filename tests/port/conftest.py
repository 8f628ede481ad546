import sys
import types

import pytest

from octnn.port.translate import translate
from octnn.syntax import SourceError, parse


@pytest.fixture
def port(tmp_path, monkeypatch):
    """Translate `name="code"` files. Each is then a refusal, or its function with the module's `text`."""

    def run(examples=None, **sources):
        files = {name: parse(text, f"{name}.m") for name, text in sources.items()}
        results = translate(files, tmp_path, examples=examples)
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
                results[name].text = result.text
        return types.SimpleNamespace(**results)

    return run
