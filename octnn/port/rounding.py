"""Rounding as Octave does, to the last bit, in programs that magnify rounding errors.

On an ill-conditioned problem, 200 steps of `fmincg` turn a last-bit difference into one of ten per cent. NumPy
adds in pairs, has a `pow` of its own, and multiplies row-major matrices in another order; so in such programs
sums and powers go through the runtime, and matrices are multiplied column-major.
"""

from collections.abc import Mapping

from octnn.port import operators
from octnn.port.code import Code, apply, arranged, helper
from octnn.port.kinds import Form, Kind
from octnn.port.scope import Scope
from octnn.syntax import SourceError, nodes

MAGNIFIER = "fmincg"
# NumPy's last bits, or its draws, are not Octave's for these, so nothing would be gained.
_NEVER_THE_SAME = {"exp", "log", "log2", "log10", "log1p", "expm1", "tanh", "sin", "cos", "randn"}


def sensitive_files(files: Mapping[str, nodes.File | SourceError]) -> set[str]:
    """The files of each program that runs the magnifier, and that can match Octave's run."""
    if MAGNIFIER not in files:
        return set()
    names = {}
    for stem, tree in files.items():
        below = nodes.walk(tree) if isinstance(tree, nodes.File) else ()
        names[stem] = {each.name for each in below if isinstance(each, nodes.Name | nodes.Handle)}
    found: set[str] = set()
    for stem in files.keys() - {MAGNIFIER}:
        program = [stem]
        for each in program:
            program += (names[each] & names.keys()) - set(program)
        if MAGNIFIER in program and not any(names[each] & _NEVER_THE_SAME for each in program):
            found.update(program)
    return found


def _bare(node: nodes.Expression) -> nodes.Expression:
    while isinstance(node, nodes.Paren):
        node = node.inner
    return node


def _column_major(code: Code, is_transposed: bool) -> Code:
    """Octave leaves a transpose to the product itself, so that one must not be laid out anew."""
    is_slice = code.type.vector and code.text.endswith("]") and "," in code.text.rpartition("[")[2]
    if code.type.form is not Form.MATRIX and not is_slice:
        return code
    if is_transposed and code.text.endswith(".T"):
        return Code(f"np.asfortranarray({code.text.removesuffix('.T')}).T", code.type)
    return apply("np.asfortranarray", code, type=code.type)


def _product(scope: Scope, node: nodes.Binary, a: Code, b: Code) -> Code:
    """`a * b`, by the same BLAS call as in Octave."""
    if a.type.scalar or b.type.scalar:
        return operators.binary(scope, "*", a, b)
    sides = _bare(node.left), _bare(node.right)
    left, right = (isinstance(side, nodes.Transpose) for side in sides)
    code = operators.binary(scope, "*", _column_major(a, left), _column_major(b, right and not left))
    first, second = (
        _bare(getattr(side, "operand", side)) if flag else side
        for side, flag in zip(sides, (left, right), strict=True)
    )
    is_square = isinstance(first, nodes.Name) and isinstance(second, nodes.Name) and first.name == second.name
    return helper("mtimes", a, b, type=code.type) if is_square and code.type.scalar else code


def _power(a: Code, b: Code, code: Code) -> Code:
    """`code` is NumPy's `a .^ b`, which is Octave's only for squares, whole numbers and scalars."""
    if b.type.constant == 2 or code.type.kind is not Kind.REAL or code.type.scalar or not code.type.plain:
        return code
    return arranged(helper("power", a, b), code.type.holding(Kind.REAL, code.type.span))


def binary(scope: Scope, node: nodes.Binary, a: Code, b: Code) -> Code:
    """`a * b` or `a .^ b`."""
    if node.operator == "*":
        return _product(scope, node, a, b)
    return _power(a, b, operators.binary(scope, ".^", a, b))
