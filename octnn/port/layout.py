"""How matrices lie in memory. Octave's code walks down columns, and NumPy's arrays lie by rows."""

from octnn.port import flow
from octnn.port.kinds import Form
from octnn.port.lines import Lines
from octnn.port.scope import Scope
from octnn.syntax import nodes


def by_columns(scope: Scope, loop: flow.Loop) -> Lines:
    """For a matrix that inner loops read column by column, over and over, one copy pays."""
    if scope.loops:
        return []
    inner = [each for each in nodes.walk(*loop.body) if isinstance(each, nodes.For)]
    columns: set[str] = set()
    rows: set[str] = set()
    for each in inner:
        for node in nodes.walk(*each.body):
            match node:
                case nodes.Index(nodes.Name(name), [nodes.Colon(), nodes.Name(counter)]):
                    columns.update([name] * (counter in flow.names(each.target)))
                case nodes.Index(nodes.Name(name), [_, nodes.Colon()]):
                    rows.add(name)
    types = {
        name: scope.state.variables.get(name) for name in columns - rows - set(scope.body.assigned(loop))
    }
    return [
        f"{scope.spelling(name)} = np.asfortranarray({scope.spelling(name)})  # it is read by columns"
        for name, type in sorted(types.items())
        if type and type.form is Form.MATRIX and not type.unset
    ]
