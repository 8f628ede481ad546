"""A few lines of Octave on their own, as the likeliest NumPy."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from octnn.runtime import BUILTINS
from octnn.runtime.shapes import Shape
from octnn.syntax import SourceError, nodes, parse
from octnn.translate.analysis import variables
from octnn.translate.analysis.graph import callers_first
from octnn.translate.builtins.table import is_builtin
from octnn.translate.emit.checks import EntryCheck
from octnn.translate.emit.modules import library_imports, names_used
from octnn.translate.emit.routines import Writer
from octnn.translate.evidence import Evidence, site_of
from octnn.translate.infer.solver import Solver
from octnn.translate.lower.modules import Module, Modules
from octnn.translate.pipeline import room_for_trees
from octnn.translate.project import Project
from octnn.translate.scope import Options

NAME = "snippet"


class Snippet(NamedTuple):
    code: str
    imports: list[str]
    assumptions: str  # of its free variables, in the notation of `rt.shapes`


def snippet(text: str, examples: Mapping[str, Any] | None = None) -> Snippet:
    """`examples` pin down the variables that it reads. The others are guessed from their use.

    The value of a last line that is a bare expression is left as one. Raises `SourceError`.
    """
    examples = dict(examples or {})
    body = parse(text, NAME).body
    last = next((each for each in reversed(body) if not isinstance(each, nodes.Comment | nodes.Blank)), None)
    called = {getattr(each.base, "name", "") for each in nodes.walk(*body) if isinstance(each, nodes.Index)}
    assigned = sorted(variables.assigned(*body))
    with _module(f"function [{', '.join(assigned)}] = {NAME}(), {text}\nend") as draft:
        routine = draft.main
        mentioned = dict.fromkeys(variables.names(*routine.body))
        read = [name for name in mentioned if routine.read.at_entry(name)]
    known = [name for name in read if name in examples]
    # A builtin's name that is not called, and is no constant, is a variable's: `alpha`, `beta`, `gamma`.
    free = [name for name in read if name not in examples and not _is_function(name, name in called)]
    with _module(
        f"function [{', '.join(assigned)}] = {NAME}({', '.join([*known, *free])}), {text}\nend"
    ) as module:
        evidence = Evidence()
        evidence.add_call(site_of(module.path, NAME), [examples[name] for name in known])
        del evidence.counts[site_of(module.path, NAME)]
        return _translated(module, evidence, isinstance(last, nodes.ExpressionStatement))


def _is_function(name: str, is_called: bool) -> bool:
    needs_arguments = name in BUILTINS and BUILTINS[name].min_args > 0
    return is_builtin(name) and (is_called or not (needs_arguments or name in ("i", "j", "I", "J")))


@contextmanager
def _module(source: str) -> Iterator[Module]:
    with tempfile.TemporaryDirectory(prefix="octnn-") as folder, room_for_trees():
        path = Path(folder).resolve() / f"{NAME}.m"
        path.write_text(source, "utf-8")
        module = Modules(Project(path.parent), is_builtin)[path]
        if isinstance(module, SourceError):
            raise SourceError(module.cause, NAME, module.line)
        yield module


def _translated(module: Module, evidence: Evidence, ends_in_value: bool) -> Snippet:
    routine = module.main
    for node in routine.nodes:
        if isinstance(node, nodes.Assign | nodes.MultiAssign):
            node.prints = False
    solver = Solver(callers_first(module.routines), Options(evidence))
    solver.solve()
    unit = solver.unit(routine)
    for gap in (each for gaps in unit.findings.gaps.values() for each in gaps):
        raise SourceError(gap.cause, NAME, gap.line)
    writer = Writer(unit, [], names_handles=False)
    code = "\n".join(writer.fragment(ends_in_value))
    imports = [line for group in library_imports(names_used(code)) for line in group]
    return Snippet(code, imports, EntryCheck(unit).summary())


def parameter_hints(path: Path) -> dict[str, Shape]:
    """What each parameter of a function file probably is, with sizes that must agree under one name.

    Raises `SourceError`.
    """
    path = path.resolve()
    with room_for_trees():
        modules = Modules(Project(path.parent), is_builtin)
        if isinstance(module := modules[path], SourceError):
            raise module
        solver = Solver(callers_first(modules.routines([path])), Options())
        solver.solve()
        return EntryCheck(solver.unit(module.main)).shapes()
