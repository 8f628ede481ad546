"""Printing and strings."""

import re
from dataclasses import replace

from octnn.port.code import Code, infix, text_literal
from octnn.port.kinds import TEXT, TRUTH, Kind, Type
from octnn.port.rules.table import Call, rule
from octnn.syntax import nodes

_CONVERSION = re.compile(r"(%%|%[^a-zA-Z%]*[a-zA-Z%]?)")
_PLAIN_CONVERSION = re.compile(r"%([1-9]\d*)?(\.\d+)?([difes])")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}


def _with_template_protected(call: Call) -> Call:
    """The runtime resolves escapes in a template. In double quotes that has been done already."""
    trees = call.node.arguments if isinstance(call.node, nodes.Index) else []
    place = next((place for place, each in enumerate(trees[:2]) if isinstance(each, nodes.String)), None)
    if place is None or len(trees) != len(call.args) or (place == 1 and call.name != "fprintf"):
        return call
    tree = trees[place]
    if not (isinstance(tree, nodes.String) and tree.double_quoted) or (
        place == 1 and not call.types[0].numeric
    ):
        return call
    arguments = list(call.args)
    arguments[place] = text_literal(tree.value.replace("\\", "\\\\"))
    return replace(call, args=arguments)


def _resolved(template: Code) -> str | None:
    """A constant template with its escapes resolved, if they are all everyday ones."""
    text = template.type.literal
    if not text or template.views or not set(re.findall(r"\\(.?)", text, re.DOTALL)) <= _ESCAPES.keys():
        return None
    return re.sub(r"\\(.)", lambda match: _ESCAPES[match[1]], text)


def _with_escapes_resolved(call: Call) -> Call:
    text = _resolved(call.args[0]) if call.args else None
    return call if text is None or "\\" in text else replace(call, args=[text_literal(text), *call.args[1:]])


def _formatted(arguments: list[Code]) -> tuple[str, bool] | None:
    """The body of an f-string that is exactly what Octave prints, and whether it has any field."""
    template, *values = arguments
    text = _resolved(template)
    if text is None:
        return None
    pieces = _CONVERSION.split(text)
    if sum(each != "%%" for each in pieces[1::2]) != len(values):
        return None
    remaining = iter(values)
    for place, piece in enumerate(pieces):
        if place % 2 == 0:
            pieces[place] = piece.replace("{", "{{").replace("}", "}}") if values else piece
        elif field := "%" if piece == "%%" else _field(piece, next(remaining)):
            pieces[place] = field
        else:
            return None
    return "".join(pieces), bool(values)


def _field(conversion: str, code: Code) -> str | None:
    """Python spells Inf and NaN otherwise, and Octave changes %d for a fraction: both must be ruled out."""
    match, type = _PLAIN_CONVERSION.fullmatch(conversion), code.type
    if match is None or not re.fullmatch(r"[\w\s.,()\[\]+*/-]+", code.text):
        return None
    width, precision, letter = match.groups("")
    if letter in "di" and type.whole and not precision:
        return f"{{{code.text}:{width}d}}" if width else f"{{{code.text}}}"
    if letter in "fe" and type.scalar and type.span.finite:
        return f"{{{code.text}:{width}{precision}{letter}}}"
    return f"{{{code.text}}}" if conversion == "%s" and type.literal and type.kind is Kind.TEXT else None


@rule("fprintf", "printf", "sprintf")
def formatted(call: Call) -> Code | None:
    call = _with_template_protected(call)
    found = _formatted(call.args) if call.args and not any(each.spread for each in call.args) else None
    if found is None:
        call = _with_escapes_resolved(call)
        return call.by_runtime(TEXT) if call.name == "sprintf" else call.by_runtime()
    body, has_fields = found
    prefix = "f" * has_fields
    if call.name == "sprintf":
        return Code(prefix + repr(body), TEXT)
    if body.endswith("\n"):
        return Code(f"print({prefix}{body[:-1]!r})" if body != "\n" else "print()", outputs=())
    return Code(f'print({prefix}{body!r}, end="")', outputs=())


@rule("disp", "display")
def disp(call: Call) -> Code | None:
    if len(call.args) != 1 or call.nargout:
        return None
    [shown] = call.args
    call.scope.shows(shown)
    if shown.type.literal and shown.type.kind is Kind.TEXT and not shown.views:
        return Code(f"print({shown.text})", outputs=())
    tree = call.node.arguments[0] if isinstance(call.node, nodes.Index) else None
    told = shown.accepted + ", diagonal=True" * shown.type.diagonal
    if call.name == "display" and isinstance(tree, nodes.Name) and call.scope.has(tree.name):
        return Code(f"rt.show({tree.name!r}, {told})", outputs=())
    return Code(f"rt.disp({told})", outputs=())


@rule("strcmp")
def strcmp(call: Call) -> Code | None:
    """Two empty texts may differ in shape, so one side must be known not to be empty."""
    if (
        len(call.args) == 2
        and all(each.kind is Kind.TEXT for each in call.types)
        and any(each.literal for each in call.types)
    ):
        return infix(call.args[0], "==", call.args[1], TRUTH)
    return None


@rule("lower", "upper", "strtrim", "strrep", "regexprep", "func2str", "class", "mat2str")
def text_result(call: Call) -> Code | None:
    always = call.name in ("func2str", "class", "mat2str")
    for each in call.args:
        call.scope.needs_class(each)
    return (
        call.by_runtime(TEXT)
        if always or (call.args and all(each.kind is Kind.TEXT for each in call.types))
        else None
    )


@rule("num2str", "int2str")
def number_as_text(call: Call) -> Code | None:
    return call.by_runtime(TEXT) if call.args and call.types[0].scalar else None


@rule("struct", "optimset")
def struct(call: Call) -> Code | None:
    """A cell among the values would make an array of structs."""
    if call.name == "struct" and not all(
        each.numeric or each.kind in (Kind.TEXT, Kind.HANDLE) for each in call.types
    ):
        return None
    return call.by_runtime(Type(Kind.STRUCT)) if call.args or call.name == "struct" else None
