"""A comparison's verdict, in the words of `port`."""

from octnn.compare.report.comparison import Comparison
from octnn.compare.report.view import extent
from octnn.port.report import Ported


def enter(result: Ported, comparison: Comparison) -> None:
    result.comparison, result.inputs = comparison, comparison.agreeing_inputs
    result.notes += comparison.notes
    if comparison.verdict == "different":
        result.verdict = "different"
        result.reason = "\n".join(finding.message for finding in comparison.findings)
    elif comparison.verdict == "error":
        result.reason = comparison.error or "it could not be compared"
    else:
        result.verdict, result.reason = "verified", extent(comparison)
