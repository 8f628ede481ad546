"""Lines of Python, nested as their blocks are. A plain list within them is a gap that may be filled later."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from octnn.syntax import nodes

Lines: TypeAlias = "list[str | Lines | Suite]"

WIDEST_WITH_COMMENT = 78
# Python and its tools take orders from some comments. A user's comment stays text.
_DIRECTIVE = re.compile(r"(coding|\bfmt|\byapf|\btype|\bruff|\bisort)(?=[:=])")


class Suite:
    """An indented block."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines


def rendered(lines: Lines, indent: str = "") -> Iterator[str]:
    for line in lines:
        if isinstance(line, str):
            yield from (indent + each if each else "" for each in line.split("\n"))
        elif isinstance(line, Suite):
            inner = list(rendered(line.lines, f"{indent}    "))
            yield from inner
            if all(each.lstrip()[:1] in ("", "#") for each in inner):
                yield f"{indent}    pass"
        else:
            yield from rendered(line, indent)


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text.expandtabs(4)).rstrip()


def comment(node: nodes.Comment) -> str:
    text = _DIRECTIVE.sub(r"\1 ", printable(node.text))
    marker = "# %%" if node.marker == "%%" else "#" * len(node.marker)
    return marker + (text if text[:1] in ("", " ") else f" {text}")


def commented(statement: nodes.Statement, lines: Lines) -> Lines:
    """The lines with the statement's comments: at the end of the first, where there is room."""
    above: Lines = [comment(each) for each in statement.inner_comments]
    if statement.comment is None or not statement.comment.text.strip():
        return [*above, *lines]
    remark = comment(statement.comment)
    first = lines[0] if lines else None
    if isinstance(first, str) and "\n" not in first and len(first) + len(remark) <= WIDEST_WITH_COMMENT:
        return [*above, f"{first}  {remark}", *lines[1:]]
    return [remark, *above, *lines]


def docstring(paragraphs: list[str]) -> Lines:
    text = "\n\n".join(filter(None, paragraphs))
    if not text:
        return []
    text = re.sub(r'"(?=""|\Z)', r'\\"', text.replace("\\", "\\\\"))
    return [f'"""{text}\n"""' if "\n" in text else f'"""{text}"""']
