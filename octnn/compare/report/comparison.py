"""A result that can show itself."""

from typing import Any

from octnn.compare.judge import Judge
from octnn.compare.model import Result


class Comparison(Result):
    """The reports' libraries are imported only when one is asked for."""

    judge: Judge | None = None  # what measured it, and can measure more for a recording

    @property
    def headline(self) -> str:
        from octnn.compare.report.view import headline

        return headline(self)

    def as_json(self) -> dict[str, Any]:
        from octnn.compare.report.data import result_as_json

        return result_as_json(self)

    def __str__(self) -> str:
        from octnn.compare.report.terminal import plain_text

        return plain_text(self)

    def __repr__(self) -> str:
        return f"<Result {self.name}: {self.verdict}>"

    def _repr_html_(self) -> str:
        from octnn.compare.report.page import fragment

        return fragment([self])
