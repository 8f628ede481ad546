"""The comments and the help text of the Octave code, as Python's."""

import re

from octnn.syntax import nodes

WIDEST_WITH_COMMENT = 78
# Python and its tools take orders from some comments. A user's comment stays text.
_DIRECTIVE = re.compile(r"(coding|\bfmt|\byapf|\btype|\bruff|\bisort)(?=[:=])")


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text.expandtabs(4)).rstrip()


def remark(text: str, marker: str = "#") -> str:
    text = _DIRECTIVE.sub(r"\1 ", printable(text))
    return marker + (text if text[:1] in ("", " ") else f" {text}")


def comment(node: nodes.Comment) -> str:
    return remark(node.text, "# %%" if node.marker == "%%" else "#" * len(node.marker))


def commented(statement: nodes.Statement | None, lines: list[str]) -> list[str]:
    """The lines with the statement's comments: at the end of the first, where there is room."""
    if statement is None:
        return lines
    above = [comment(each) for each in statement.inner_comments]
    if statement.comment is None or not statement.comment.text.strip():
        return [*above, *lines]
    text = comment(statement.comment)
    if lines and len(lines[0]) + len(text) <= WIDEST_WITH_COMMENT:
        return [*above, f"{lines[0]}  {text}", *lines[1:]]
    return [text, *above, *lines]


def docstring(paragraphs: list[str]) -> list[str]:
    text = "\n".join(map(printable, "\n\n".join(filter(None, paragraphs)).split("\n")))
    if not text:
        return []
    text = re.sub(r'"(?=""|\Z)', r'\\"', text.replace("\\", "\\\\"))
    return (f'"""{text}\n"""' if "\n" in text else f'"""{text}"""').split("\n")
