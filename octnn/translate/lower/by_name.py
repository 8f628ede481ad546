"""The project's own functions that a call by a computed name, as in `feval(names{k})`, may mean."""

from collections.abc import Container, Iterable

from octnn.syntax import nodes
from octnn.translate.analysis import variables
from octnn.translate.lower.rewriting import placed

REGISTER = "__named__"


def calls_by_name(statement: nodes.Statement, handles: Container[str]) -> bool:
    """`handles` are the variables that are known to hold no name."""
    for node in variables.own_nodes(statement):
        match node:
            case nodes.Index(nodes.Name("feval" | "str2func"), [first, *_]):
                is_plain = isinstance(first, nodes.String | nodes.Handle | nodes.Lambda)
                if not is_plain and not (isinstance(first, nodes.Name) and first.name in handles):
                    return True
    return False


def words_in(body: nodes.Block) -> list[str]:
    """The texts that may be kept in a variable: those that are assigned, or stand in a cell."""
    holders = (each for each in nodes.walk(*body) if isinstance(each, nodes.Assign | nodes.Cell))
    texts = (each for holder in holders for each in nodes.children(holder) if isinstance(each, nodes.String))
    return [each.value for each in texts if each.value.isidentifier()]


def registrations(site: nodes.Statement, names: Iterable[str]) -> nodes.Block:
    calls = (nodes.Index(nodes.Name(REGISTER), [nodes.String(name), nodes.Handle(name)]) for name in names)
    return [placed(site, nodes.ExpressionStatement(each)) for each in calls]
