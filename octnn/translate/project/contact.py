"""Code that reaches beyond its scratch copy, told by what it calls."""

import re
from dataclasses import dataclass
from pathlib import Path

from octnn.syntax import nodes
from octnn.translate.project.project import Project

_NETWORK = {"urlread", "urlwrite", "webread", "websave", "webwrite", "web", "ftp", "sendmail", "tcpclient"}
_PROGRAMS = {"system", "unix", "dos", "popen", "popen2", "exec", "fork", "perl", "python", "mex", "mkoctfile"}
_CHANGE_FILES = {
    *("cd", "chdir", "save", "fopen", "csvwrite", "dlmwrite", "imwrite", "diary", "mkdir", "rmdir"),
    *("delete", "unlink", "rename", "movefile", "copyfile"),
}
SUSPECTS = _NETWORK | _PROGRAMS | _CHANGE_FILES  # Code with none of these words has no contact.
_MAY_SEND = re.compile(rb"(?i)post|webwrite|curl")  # spares most files the parser
_POST = re.compile(r"(?i)^post$|\b(?:curl|wget)\b.*\s(?:-X *POST|-d|-F|--data|--post)")
_ABSOLUTE = re.compile(r"~|/(?!dev/)\w|[A-Za-z]:[\\/]")


@dataclass(frozen=True)
class Contact:
    action: str  # as in "it starts a program"
    function: str
    file: Path
    line: int
    sends_data: bool = False  # as the code that submits homework to a grader does


def own_contact(project: Project, file: Path) -> Contact | None:
    parsed = project.tree.parse_or_empty(file)
    called = project.tree.called_names(file)
    for name in sorted(called.keys() & (_NETWORK | _PROGRAMS), key=lambda each: (each in _PROGRAMS, each)):
        if any(each.stem == name for each in project.uses(file)):
            continue
        texts = (each.value for each in nodes.walk(parsed) if isinstance(each, nodes.String))
        if name == "webwrite" or any(map(_POST.search, texts)):
            return Contact("sends data to a server, such as a grader", name, file, called[name], True)
        return Contact(
            "uses the network" if name in _NETWORK else "starts a program", name, file, called[name]
        )
    for node in nodes.walk(parsed) if called.keys() & _CHANGE_FILES else ():
        match node:
            case nodes.Index(nodes.Name(name), given) if name in _CHANGE_FILES and name in called:
                texts = (each.value for each in _leading(given) if isinstance(each, nodes.String))
                if any(map(_ABSOLUTE.match, texts)):
                    return Contact("may change files outside the tree", name, file, node.line)
    return None


def _leading(arguments: list[nodes.Expression]) -> list[nodes.Node]:
    """The first part of each, as in `fullfile('/data', name)` or `['/data/' name]`."""
    found: list[nodes.Node] = []
    for argument in arguments:
        while isinstance(argument, nodes.Matrix | nodes.Index):
            parts = argument.arguments if isinstance(argument, nodes.Index) else [*argument.rows, []][0]
            if not parts:
                break
            argument = parts[0]
        found.append(argument)
    return found


class Contacts:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._own: dict[Path, Contact | None] = {}

    def of(self, file: Path) -> Contact | None:
        """The gravest in this file and in those that it may use."""
        reached = self.project.reached([file])
        self._own |= {each: own_contact(self.project, each) for each in reached if each not in self._own}
        found = filter(None, map(self._own.get, reached))
        return max(found, key=lambda each: each.sends_data, default=None)


def sends_data(file: Path) -> bool:
    """Whether this very file posts to a server."""
    if not _MAY_SEND.search(file.read_bytes()):
        return False
    project = Project(file.parent, starts=[file])
    return bool((contact := own_contact(project, project.starts[0])) and contact.sends_data)
