"""Builtins that see the variables: exist, clear, load, save, and the path."""

from dataclasses import replace
from fnmatch import fnmatchcase

from octnn.errors import OctnnError
from octnn.port import data
from octnn.port.code import Code, Precedence, as_number, helper, listed, whole
from octnn.port.kinds import TRUTH, UNSET, Kind
from octnn.port.rules.table import Call, rule
from octnn.port.scope import DataFile
from octnn.runtime.plotting import PLANS

READERS = ("load", "fopen", "csvread", "dlmread", "imread", "fileread")


def _words(call: Call) -> list[str]:
    words = [each.literal for each in call.types if each.literal is not None and each.kind is Kind.TEXT]
    if len(words) < len(call.args):
        raise call.refusal(f"octnn can port '{call.name}' only with constant names")
    return words


def _is_function_file(call: Call, name: str) -> bool:
    return call.scope.surroundings.defines(name) or name in PLANS


@rule("exist")
def exist(call: Call) -> Code | None:
    scope = call.scope
    kind = call.types[1].literal if len(call.args) == 2 else ""
    name = call.types[0].literal if call.args else None
    if kind in ("file", "") and name and name.endswith(".m") and scope.surroundings.defines(name[:-2]):
        return whole(2)
    if kind in ("file", "dir", "builtin"):
        return whole(2) if kind == "file" and name and _is_function_file(call, name) else None
    name = _words(call)[0] if call.args else ""
    if name in scope.shared or not scope.state.variables.get(name, UNSET).unset:
        return as_number(Code("True", TRUTH))
    if name not in scope.body.locals:
        if kind == "var" or _is_function_file(call, name):
            return whole(0 if kind == "var" else 2)
        return None
    if name not in scope.body.parameters:
        scope.lessons.start_as_none.add(name)
    return as_number(Code(f"{scope.spelling(name)} is not None", TRUTH, Precedence.COMPARISON))


@rule("isglobal")
def is_global(call: Call) -> Code | None:
    if len(call.args) != 1:
        return None
    return Code(str(call.scope.shared.get(_words(call)[0], "").startswith("rt.GLOBALS")), TRUTH)


@rule("clear", "clearvars")
def clear(call: Call) -> Code | None:
    scope, words = call.scope, _words(call)
    if words[:1] in (["-global"], ["global"]):
        return _clear_globals(call, words[1:])
    everything = not words or words[0] in ("all", "-all", "-a")
    if not everything and any(word.startswith("-") or word == "functions" for word in words):
        raise call.refusal(f"octnn cannot port '{call.name} {' '.join(words)}'")
    cleared = [
        name
        for name in [*scope.state.variables, *scope.shared]
        if everything or any(fnmatchcase(name, word) for word in words)
    ]
    if scope.depth > 1 and any(scope.body.read.after(scope.statement, name) for name in cleared):
        raise call.refusal("octnn cannot port a `clear` within a block, of a variable that is used later")
    lines = ["rt.GLOBALS.clear()"] * bool(words and everything and scope.shared)
    for name in cleared:
        if scope.shared.pop(name, None) is None:
            was_set = not scope.state.variables.pop(name).unset
            if name in scope.lessons.start_as_none or name in scope.body.parameters:
                lines.append(f"{scope.spelling(name)} = None")
            elif was_set and scope.body.read.after(scope.statement, name):
                lines.append(f"del {scope.spelling(name)}")
    return Code("\n".join(lines), outputs=())


def _clear_globals(call: Call, names: list[str]) -> Code:
    shared = call.scope.shared
    if call.scope.depth > 1 or not all(name.isidentifier() for name in names):
        raise call.refusal("octnn can port `clear -global` only outside blocks, and with no pattern")
    for name in names or [name for name, text in shared.items() if text.startswith("rt.GLOBALS")]:
        shared.pop(name, None)
    return Code(
        "\n".join(f"rt.GLOBALS.pop({name!r}, None)" for name in names) or "rt.GLOBALS.clear()", outputs=()
    )


@rule("narginchk", "nargoutchk")
def check_count(call: Call) -> Code | None:
    count = call.name.removesuffix("chk")
    if len(call.args) != 2 or not call.scope.has(count) or not all(each.scalar for each in call.types):
        return None
    side = "input" if count == "nargin" else "output"
    lines = [
        f"if {count} {sign} {limit.within(Precedence.SUM)}:\n"
        f"    rt.error('{call.name}: {amount} {side} arguments')"
        for sign, limit, amount in zip("<>", call.args, ("not enough", "too many"), strict=True)
    ]
    return Code("\n".join(lines), outputs=())


@rule("isargout")
def is_output_wanted(call: Call) -> Code:
    place = call.types[0].constant if len(call.args) == 1 else None
    if call.scope.body.function is None or call.scope.in_lambda or place is None or place < 1 or place % 1:
        raise call.refusal("octnn can port 'isargout' only in a function, and with one constant place")
    kept = Code(f"{place:.0f} not in {call.scope.body.ignored}", TRUTH, Precedence.COMPARISON)
    return kept if place == 1 else Code(f"nargout >= {place:.0f} and {kept.text}", TRUTH, Precedence.AND)


@rule("addpath", "rmpath")
def change_path(call: Call) -> Code | None:
    """The functions of an added folder are ported beside their callers, so nothing is left to do."""
    return Code("", outputs=())


@rule(*READERS)
def read_file(call: Call) -> Code | None:
    scope, file = call.scope, call.types[0].literal if call.args else None
    mode = call.types[1].literal if call.name == "fopen" and len(call.args) > 1 else "r"
    if not file or file.startswith("-") or file in scope.surroundings.saved:
        return None
    if not (mode or "w").startswith("r"):
        scope.surroundings.saved[file] = []
        return None
    scope.surroundings.data_files.append(DataFile(file, call.node.line, call.node.column))
    if call.name not in ("load", "csvread") or len(call.args) > 1:
        return None
    try:
        known = data.known_layout(scope, file)
    except OctnnError as error:
        if call.name == "load" and not scope.guarded:
            raise call.refusal(f"cannot read the data file: {error}") from None
        return None
    return (
        data.checked(scope, call.by_runtime(), known, {"table": data.TABLE}) if data.TABLE in known else None
    )


@rule("csvwrite", "dlmwrite")
def write_file(call: Call) -> None:
    if call.args and call.types[0].literal:
        call.scope.surroundings.saved.setdefault(call.types[0].literal, [])


@rule("save")
def save(call: Call) -> Code | None:
    scope = call.scope
    words = [each.literal for each in call.types]
    places = [place for place, word in enumerate(words) if not (word or "").startswith("-")]
    patterns = [words[place] for place in places[1:]] * ("-struct" not in words)
    if not places or None in patterns:
        raise call.refusal("octnn can port 'save' only with constant names of variables")
    names = [
        name
        for name, type in scope.state.variables.items()
        if name.isidentifier() and name not in ("nargin", "nargout")
        if not patterns or any(fnmatchcase(name, each or "") for each in patterns)
    ]
    scope.lessons.start_as_none.update(name for name in names if scope.state.variables[name].unset)
    scope.surroundings.saved.setdefault(words[places[0]] or "", names)
    variables = [
        f"{name}={text}" if scope.spelling(name) == name else f"**{{{name!r}: {text}}}"
        for name in [*names, *(each for each in scope.shared if not patterns or each in patterns)]
        for text in [scope.read(name).accepted]
    ]
    return replace(helper("save", *call.args, listed(*variables)), outputs=())


@rule("__unforeseen__")
def unforeseen(call: Call) -> Code:
    return replace(helper("unforeseen", *call.args), outputs=())


@rule("pkg")
def package(call: Call) -> Code | None:
    """A package's functions are refused where they are called."""
    return Code("", outputs=()) if call.args and call.types[0].literal == "load" else None
