"""The translator: from a tree of `.m` files to Python. docs/translator.md describes its passes."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from octnn.translate.evidence import Evidence
    from octnn.translate.pipeline import translate
    from octnn.translate.snippets import Snippet, parameter_hints, snippet

__all__ = ["Evidence", "Snippet", "parameter_hints", "snippet", "translate"]
_HOMES = {"Evidence": "evidence", "translate": "pipeline"}


def __getattr__(name: str) -> Any:
    """The passes are imported only when they are needed: `project` and `probe` need none."""
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'snippets')}"), name)
