"""`warning(state, id, 'local')` holds until its function ends."""

from octnn.syntax import nodes
from octnn.translate.analysis import variables
from octnn.translate.lower.rewriting import placed
from octnn.translate.names import unused_name


def with_warnings_restored(body: nodes.Block) -> nodes.Block:
    """The body, between a query of each such warning's state and its restoring."""
    queries: nodes.Block = []
    restorings: nodes.Block = []
    for node in nodes.walk(*body):
        match node:
            case nodes.Index(nodes.Name("warning"), [nodes.String(), *which, nodes.String("local")]):
                state = nodes.Name(
                    unused_name(f"warning_state{len(queries) or ''}", set(variables.names(*body)))
                )
                words: list[nodes.Expression] = [nodes.String("query")]
                words += [each for each in which if isinstance(each, nodes.String)]
                queries.append(placed(node, nodes.Assign(state, nodes.Index(nodes.Name("warning"), words))))
                restoring = nodes.ExpressionStatement(nodes.Index(nodes.Name("warning"), [state]))
                restorings.append(placed(node, restoring))
    if not queries:
        return body
    return [*queries, nodes.UnwindProtect(body, restorings, line=queries[0].line)]
