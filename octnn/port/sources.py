"""The syntax trees of one file and of those that it may use, by their stems."""

from pathlib import Path

from octnn.syntax import SourceError, nodes
from octnn.translate.project import Project


class Sources(dict[str, nodes.File | SourceError]):
    def __init__(self, project: Project, file: Path) -> None:
        super().__init__({each.stem: project.tree.parse(each) for each in reversed(project.reached([file]))})

    def tree(self, stem: str) -> nodes.File:
        """Of a file that is known to parse."""
        tree = self[stem]
        assert isinstance(tree, nodes.File)
        return tree
