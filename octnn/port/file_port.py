"""The port of one file: its functions, its script and its imports."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from octnn.errors import OctnnError
from octnn.port import data, flow, rounding, signatures, statements
from octnn.port.code import Code
from octnn.port.desugar import Desugarer
from octnn.port.functions import Function, Ported, help_text, prologue
from octnn.port.kinds import Kind
from octnn.port.lines import Lines, rendered
from octnn.port.modules import module_name
from octnn.port.names import function_name
from octnn.port.rules import is_builtin
from octnn.port.scope import Body, Callee, DataFile, Lessons, Scope
from octnn.port.signatures import Signature, Weakening
from octnn.port.traits import OTHER_CLASSES, traits
from octnn.syntax import SourceError, nodes

if TYPE_CHECKING:
    from octnn.port.translate import Project

IMPORTS = {
    "copy": "import copy",
    "math": "import math",
    "np": "import numpy as np",
    "rt": "from octnn import runtime as rt",
}
QUIET = 'np.seterr(all="ignore")  # Octave gives Inf and NaN without a warning'


@dataclass
class Translation:
    sections: list[str]  # a script's `%%` sections, after one with the imports and the functions
    is_script: bool
    calls: set[str] = field(default_factory=set)
    data_files: list[DataFile] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.sections)


class Module:
    """One file. Its functions are ported when they are first called."""

    def __init__(self, project: Project, name: str) -> None:
        self.project, self.name, self.folder = project, name, project.folder
        parsed = project.files[name]
        self.result: Translation | SourceError | None = parsed if isinstance(parsed, SourceError) else None
        self.file = nodes.File([]) if isinstance(parsed, SourceError) else parsed
        self.imports = dict(IMPORTS)
        self.data_files: list[DataFile] = []
        self.saved: dict[str, list[str]] = {}
        self.calls: dict[str, nodes.Node] = {}
        functions = [each for each in self.file.body if isinstance(each, nodes.Function)]
        self.trees = {
            name if place == 0 and not self.file.is_script else each.name: each
            for place, each in enumerate(functions)
        }
        self.in_progress: dict[str, Function] = {}
        self.ported: dict[str, Ported] = {}
        self.uses_handle_names = False
        if "func2str" in flow.names(self.file):
            self.name_handles()
        project.note(traits(self.file))

    def name_handles(self) -> None:
        """From now on, anonymous functions carry their Octave text."""
        if not self.project.names_handles:
            self.project.names_handles = True
            self.project.is_settled &= not any(
                each.uses_handle_names for each in self.project.modules.values()
            )

    @property
    def names_handles(self) -> bool:
        self.uses_handle_names = True
        return self.project.names_handles

    def refusal(self, cause: str, node: nodes.Node) -> SourceError:
        source = self.file.lines[node.line - 1] if 0 < node.line <= len(self.file.lines) else ""
        return SourceError(cause, self.file.path, node.line, node.column, source)

    def defines(self, name: str) -> bool:
        return name in self.trees or name in self.project.files

    def is_function(self, name: str) -> bool:
        return self.defines(name) or is_builtin(name)

    def script(self, name: str, node: nodes.Node) -> nodes.Block | None:
        file = self.project.files[name] if name not in self.trees and name in self.project.files else None
        return file.body if isinstance(file, nodes.File) and file.is_script else None

    def variables_in(self, file: str, node: nodes.Node) -> list[str] | None:
        """None for a plain table."""
        if file in self.saved:
            return self.saved[file]
        path = data.located(self.folder, file)
        if path is None:
            raise self.refusal(
                f"the data file '{file}' is missing, so the variables that it holds are not known", node
            )
        self.data_files.append(
            DataFile(file if path.name == Path(file).name else f"{file}.mat", node.line, node.column)
        )
        try:
            names = list(data.layout(path))
        except OctnnError as error:
            raise self.refusal(f"cannot read the data file: {error}", node) from None
        return None if names == [data.TABLE] else names

    def callee(self, name: str, scope: Scope, node: nodes.Node, arguments: list[Code] | None) -> Callee:
        """`arguments` is None for a handle."""
        owner = self if name in self.trees else self.project.module(name)
        if owner is self:
            return self._called(name, arguments)
        if owner.file.is_script and owner.result is None:
            raise scope.refusal(f"'{name}' is a script, which takes no arguments and gives no value", node)
        self.calls.setdefault(name, node)
        try:
            callee = owner._called(name, arguments)
        except SourceError as error:
            owner.result = error
            raise scope.refusal(f"it calls '{name}', which cannot be ported: {error.cause}", node) from None
        line = f"from {module_name(name, self.project.files)} import {callee.spelling}"
        self.imports[callee.spelling] = line
        return callee

    def _called(self, name: str, arguments: list[Code] | None) -> Callee:
        if isinstance(self.result, SourceError):
            raise self.result
        key = self.name, name
        if arguments is not None and not any(each.spread for each in arguments):
            self.project.fewest[key] = min(len(arguments), self.project.fewest.get(key, len(arguments)))
            started = self.ported.get(name) or self.in_progress.get(name)
            self.project.is_settled &= started is None or started.required <= len(arguments)
        if name in self.in_progress:
            return self.in_progress[name].provisional()
        ported = self._port(name)
        for place, parameter in enumerate(ported.parameter_names):
            assumption = ported.signature.assumptions.get(parameter)
            if assumption is None or (arguments is not None and place >= len(arguments)):
                continue
            argument = Code("") if arguments is None else arguments[place]
            is_doubted = OTHER_CLASSES in self.project.traits and argument.type.kind is Kind.UNKNOWN
            is_optional = place >= ported.required
            for weaker in [None] if is_doubted else signatures.admitting(assumption, argument, is_optional):
                if self.project.admitted[key].get(parameter, assumption) is not None:
                    self.project.admitted[key][parameter] = weaker
                    self.project.is_settled = False
        return ported.callee

    def _port(self, name: str) -> Ported:
        if name not in self.ported:
            tree = self.trees[name]
            summary, body = self._help(tree)
            body = Desugarer(self, body, [each.name for each in tree.parameters]).block(body)
            function = self.in_progress[name] = Function(self, Body(body, tree), function_name(name), summary)
            is_magnified = rounding.is_magnified(name, self.project.files)
            function.to_the_bit = is_magnified or self.project.asks_for_octaves_bits
            function.by_columns = name in rounding.OPTIMISING
            counts = map(len, self.project.examples.get(name, []) if name == self.name else [])
            function.required = min(
                function.required, self.project.fewest.get((self.name, name), function.required), *counts
            )
            try:
                self.ported[name] = function.port(*self._hints(name, function.spellings))
            finally:
                del self.in_progress[name]
        return self.ported[name]

    def _help(self, tree: nodes.Function) -> tuple[str, nodes.Block]:
        """Octave takes the help from above the first function, if there is any."""
        above = self._heading(tree)
        return (above, tree.body) if above else help_text(tree.body)

    def _heading(self, tree: nodes.Function) -> str:
        if self.file.is_script or tree is not self.trees[self.name]:
            return ""
        text, rest = help_text(self.file.body[: self.file.body.index(tree)])
        return text if all(isinstance(each, nodes.Blank) for each in rest) else ""

    def _hints(self, name: str, parameters: list[str]) -> tuple[Signature, list[Weakening]]:
        if name != self.name:
            return Signature(), []
        cases = self.project.examples.get(name, [])
        hints = signatures.from_catalogue(name, parameters)
        if cases and not (hints and signatures.admits(hints[0], parameters, cases)):
            tree = self.trees[name]
            calls_siblings = any(map(self.defines, flow.names(tree)))
            sizing = flow.counts(tree, self.defines)
            counts = [
                held for held, each in zip(parameters, tree.parameters, strict=True) if each.name in sizing
            ]
            hints = signatures.from_examples(
                parameters[: min(map(len, cases))], cases, calls_siblings, counts
            )
        signature, weakenings = hints or (Signature(), [])
        for parameter, assumption in self.project.admitted[self.name, name].items():
            signature = signature.changed(parameter, assumption)
        return signature, weakenings

    def finish(self) -> None:
        if self.result is None:
            try:
                self.result = self._translation()
            except SourceError as error:
                self.result = error
            except RecursionError:
                self.result = SourceError("its calls or expressions nest too deeply to port", self.file.path)
            except Exception as error:  # one file's fault must not stop the others
                self.result = SourceError(
                    f"the translator failed, which is a bug in octnn: {error!r}", self.file.path
                )

    def _translation(self) -> Translation:
        sections = self._script() if self.file.is_script else []
        definitions: Lines = []
        for node in self.file.body:
            if isinstance(node, nodes.Function):
                name = next((key for key, tree in self.trees.items() if tree is node), None)
                if name is None:
                    raise self.refusal(f"'{node.name}' is defined twice", node)
                definitions = [*([] if self._heading(node) else definitions), *self._port(name).lines, ""]
            elif not self.file.is_script:
                definitions += (
                    statements.remark(node) if isinstance(node, nodes.Comment | nodes.Blank) else []
                )
        definitions[:0] = [QUIET, ""] * self.file.is_script
        texts = ["\n".join(rendered(each)) for each in (definitions, *sections)]
        used = self._names_used("\n".join(texts))
        lines = {name: line for name, line in self.imports.items() if name in used}
        circular = [function_name(name) for name in self.calls if self.project.reaches(name, self.name)]
        late = [
            f"\n{lines.pop(name)}  # noqa: E402 (these files call each other)"
            for name in circular
            if name in lines
        ]
        imports = _sorted_imports(set(lines.values()))
        texts[0] = "\n".join([*imports, "", texts[0], *late])
        return Translation(
            [f"{each}\n" for each in texts],
            self.file.is_script,
            set(self.calls),
            sorted(set(self.data_files)),
        )

    def _script(self) -> list[Lines]:
        commands = [each for each in self.file.body if not isinstance(each, nodes.Function)]
        body, lessons = Body(Desugarer(self, commands, []).block(commands), None), Lessons()
        if self.trees:  # a script's variables are the module's, and must not hide what its functions call
            lessons.also_functions.update(filter(self.defines, body.locals))
        while True:
            scope, learnt = Scope(self, body, lessons), len(lessons)
            scope.to_the_bit = self.project.asks_for_octaves_bits
            sections: list[Lines] = [[]]
            for node in body.statements:
                if isinstance(node, nodes.Comment) and node.marker == "%%" and sections[-1]:
                    sections.append([])
                sections[-1] += statements.block(scope, [node])
            if len(lessons) == learnt:
                sections[0][:0] = prologue(scope, "\n".join(rendered([*sections])))
                return sections

    def _names_used(self, text: str) -> set[str]:
        try:
            tree = ast.parse(text)
            compile(tree, self.name, "exec")
        except (SyntaxError, RecursionError, MemoryError) as error:
            first = next(
                (each for each in self.file.body if not isinstance(each, nodes.Comment | nodes.Blank)),
                self.file,
            )
            raise self.refusal(
                f"Python cannot take the translation: {getattr(error, 'msg', 'it nests too deeply')}", first
            ) from None
        return {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}


def _sorted_imports(lines: set[str]) -> list[str]:
    """The standard library, then other packages, then the folder's own files."""

    def group(line: str) -> int:
        package = line.split()[1].partition(".")[0]
        return (
            0
            if package in ("copy", "math")
            else 1
            if package in ("numpy", "scipy", "matplotlib", "octnn")
            else 2
        )

    groups = [
        sorted(
            (each for each in lines if group(each) == number), key=lambda each: (each[0] == "f", each.lower())
        )
        for number in range(3)
    ]
    return ["\n".join(each) + "\n" for each in groups if each]
