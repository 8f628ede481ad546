"""Why one statement cannot be ported. It becomes a gap, and the rest of its file goes on."""

from dataclasses import dataclass

from octnn.syntax import nodes


class Refusal(Exception):
    def __init__(self, cause: str, node: nodes.Node | None = None, name: str = "") -> None:
        super().__init__(cause)
        self.cause, self.node, self.name = cause, node, name


@dataclass(eq=False)
class Unported(nodes.Statement):
    """A statement that lowering refused."""

    cause: str
    name: str = ""
    sets_variables: bool = False
