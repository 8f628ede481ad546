"""A ported function as Numba is given it: its own lines, with `twins` for its operators and helpers."""

import ast
import functools
import hashlib
import inspect
import textwrap
from types import FunctionType

import numba

from octnn.runtime.compiler import twins
from octnn.runtime.compiler.unset import doubtful_reads
from octnn.runtime.entry import is_float
from octnn.runtime.errors import Unsupported
from octnn.runtime.registry import Function
from octnn.runtime.values import Value

DTYPES = {"dtype=bool": "np.bool_", "dtype=int": "np.int64", "dtype=float": "np.float64"}


class _Rewriter(ast.NodeTransformer):
    """`names` gathers the globals that the new lines need."""

    def __init__(self, function: Function, doubtful: set[ast.Name], callers: tuple[Function, ...]) -> None:
        self.function, self.doubtful, self.callers = function, doubtful, callers
        self.flags = {each.id: f"_has_{each.id}" for each in doubtful}
        self.names: dict[str, Value] = {}

    def call(self, twin: Function, name: str, *arguments: ast.expr) -> ast.Call:
        self.names[name := f"_{name.replace('.', '_')}"] = twin
        return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])

    def _marks(self, *targets: ast.expr) -> list[ast.stmt]:
        bound = (each for target in targets for each in getattr(target, "elts", [target]))
        flags = (self.flags.get(getattr(each, "id", "")) for each in bound)
        return [ast.parse(f"{flag} = True").body[0] for flag in flags if flag]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node not in self.doubtful:
            return node
        return self.call(twins.defined, "defined", node, ast.Name(self.flags[node.id], ast.Load()))

    def visit_keyword(self, node: ast.keyword) -> ast.keyword:
        name = DTYPES.get(ast.unparse(node))
        return ast.keyword(node.arg, ast.parse(name, mode="eval").body) if name else node

    def visit_Assign(self, node: ast.Assign) -> list[ast.AST]:
        return [self.generic_visit(node), *self._marks(*node.targets)]

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = self._marks(node.target)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        twin = twins.OPERATORS.get(type(node.op))
        return self.call(twin, type(node.op).__name__, node.left, node.right) if twin else node

    def visit_Raise(self, _node: ast.AST) -> ast.stmt:
        return ast.parse("raise ArithmeticError").body[0]

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return (
            self.visit_Raise(node) if ast.unparse(node).startswith("rt.error(") else self.generic_visit(node)
        )

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = ast.unparse(node.func)
        self.generic_visit(node)
        if name in twins.FUNCTIONS:
            return self.call(twins.FUNCTIONS[name], name, *node.args)
        if isinstance(callee := self.function.__globals__.get(name), FunctionType):
            dispatcher = dispatcher_of(inspect.unwrap(callee), (*self.callers, self.function))
            return self.call(dispatcher, dispatcher.__name__, *node.args)
        return node


class _Spelling(ast.NodeTransformer):
    """`x += y` as `x = x + y`."""

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        value = ast.BinOp(ast.parse(ast.unparse(node.target), mode="eval").body, node.op, node.value)
        return ast.Assign([node.target], value, lineno=node.lineno)


_dispatchers: dict[Function, Function] = {}


def dispatcher_of(function: Function, callers: tuple[Function, ...] = ()) -> Function:
    if function in callers:
        raise Unsupported("recursion in compiled code")
    if function not in _dispatchers:
        plain = _rewritten(function, callers)
        _dispatchers[function] = numba.njit(
            plain, boundscheck=True, cache=True, error_model="numpy", nogil=True
        )
    return _dispatchers[function]


def _rewritten(function: Function, callers: tuple[Function, ...]) -> Function:
    try:
        [tree] = _Spelling().visit(ast.parse(textwrap.dedent(inspect.getsource(function)))).body
    except OSError:
        raise Unsupported("compiling a function that is in no file") from None
    doubles, tree.decorator_list = _doubles(tree), []
    rewriter = _Rewriter(function, doubtful_reads(tree), callers)
    rewriter.visit(tree)
    opening = [
        *(f"{name} = _as_double({name})" for name in doubles),
        *(f"{flag} = False" for flag in sorted(rewriter.flags.values())),
    ]
    tree.body[:0] = ast.parse("\n".join(opening)).body
    # Numba's cache sees no change in another file, such as a callee's, unless the name changes with it.
    digest = hashlib.sha256((ast.unparse(ast.fix_missing_locations(tree)) + _own_source()).encode())
    tree.name += f"_{digest.hexdigest()[:12]}"
    names = {**function.__globals__, **rewriter.names, "_as_double": twins.as_double, "__name__": __name__}
    exec(compile(ast.unparse(tree), function.__code__.co_filename, "exec"), names)
    return names[tree.name]


def _doubles(tree: ast.FunctionDef) -> list[str]:
    """The parameters that the entry check would convert, which a call within compiled code passes by."""
    checks = (each for each in tree.decorator_list if isinstance(each, ast.Call))
    stated = (each for check in checks for each in check.keywords)
    return [each.arg for each in stated if each.arg and is_float(ast.literal_eval(each.value))]


@functools.cache
def _own_source() -> str:
    return inspect.getsource(twins)
