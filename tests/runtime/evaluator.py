"""Runs one line of Octave through the runtime's helpers alone, so that each case is written once."""

from octnn import runtime as rt
from octnn.runtime.calling import outputs_of
from octnn.syntax import nodes, parse
from tests.runtime.declarations import untrue_declarations

BINARY = {
    "+": "plus",
    "-": "minus",
    "*": "mtimes",
    "/": "mrdivide",
    "\\": "mldivide",
    "^": "mpower",
    ".*": "times",
    "./": "rdivide",
    ".\\": "ldivide",
    ".^": "power",
    "<": "lt",
    "<=": "le",
    "==": "eq",
    "!=": "ne",
    ">=": "ge",
    ">": "gt",
    "&": "and",
    "|": "or",
}
UNARY = {"-": "uminus", "+": "uplus", "!": "not"}


class Evaluator:
    def __init__(self, watch, variables=None):
        self.watch, self.variables, self.ends = watch, variables or {}, []

    def run(self, source):
        self.block(parse(source + "\n", "case.m").body)
        return self.variables

    def block(self, statements):
        for statement in statements or []:
            self.statement(statement)

    def statement(self, node):
        match node:
            case nodes.Assign(nodes.Index() as target, nodes.Matrix([])):
                self.store(target, rt.DELETE)
            case nodes.Assign(target, source):
                self.store(target, self.one(source))
                if node.prints:
                    rt.show(target.name, self.variables[target.name])
            case nodes.MultiAssign(targets, source):
                for target, result in zip(targets, self.values(source, len(targets)), strict=False):
                    self.store(target, result)
            case nodes.ExpressionStatement(source):
                for result in self.values(source, 0):
                    self.variables["ans"] = result
            case nodes.If(branches, otherwise):
                self.block(next((b.body for b in branches if rt.truth(self.one(b.test))), otherwise))
            case nodes.Switch(subject, cases, otherwise):
                chosen = (case.body for case in cases if rt.matches(self.one(subject), self.one(case.test)))
                self.block(next(chosen, otherwise))
            case nodes.For(target, source, body):
                for column in rt.each(self.subscript(source)):
                    self.store(target, column)
                    self.block(body)

    def store(self, target, result):
        steps = []
        while not isinstance(target, nodes.Name):
            steps.insert(0, target)
            target = target.base
        old, path = self.variables.get(target.name), []
        for step in steps:
            if isinstance(step, nodes.Field):
                path.append("." + step.name)
            else:
                subscripts = self.subscripts(rt.peek(old, *path), step.arguments)
                path.append(tuple(subscripts) if isinstance(step, nodes.Index) else subscripts)
        self.variables[target.name] = self.watch(rt.assign_path, True, old, result, *path) if path else result

    def subscript(self, node):
        if isinstance(node, nodes.Range):
            return rt.span(self.one(node.start), self.one(node.stop), self.one(node.step) if node.step else 1)
        return rt.ALL if isinstance(node, nodes.Colon) else self.one(node)

    def subscripts(self, base, arguments):
        found = []
        for position, argument in enumerate(arguments, 1):
            self.ends.append((base, position, len(arguments)))
            found.append(self.subscript(argument))
            self.ends.pop()
        return found

    def one(self, node):
        return self.values(node, 1)[0]

    def all(self, arguments):
        return [result for argument in arguments for result in self.values(argument, 1)]

    def call(self, name, arguments, nargout=1):
        entry = rt.BUILTINS[name]
        assert nargout <= (entry.max_outputs if entry.max_outputs is not None else nargout), name
        options = {"nargout": nargout} if entry.takes_nargout else {}
        result = self.watch(getattr(rt, entry.attribute), entry.fresh, *arguments, **options)
        outputs = list(result) if isinstance(result, tuple) else [] if result is None else [result]
        assert not (faults := untrue_declarations(entry, arguments, outputs)), f"{name}: {faults}"
        return outputs

    def values(self, node, nargout):
        match node:
            case nodes.Number(number) | nodes.String(number):
                return [rt.value(number)]
            case nodes.Name(name):
                return [self.variables[name]] if name in self.variables else self.call(name, [], nargout)
            case nodes.End():
                return [rt.end(*self.ends[-1])]
            case nodes.Paren(inner):
                return [self.one(inner)]
            case nodes.Unary(operator, operand):
                return self.call(UNARY[operator], [self.one(operand)])
            case nodes.Transpose(operand, conjugate):
                return self.call("c" * conjugate + "transpose", [self.one(operand)])
            case nodes.Binary(operator, left, right):
                return self.call(BINARY[operator], [self.one(left), self.one(right)])
            case nodes.Range(start, step, stop):
                return self.call("colon", self.all([start, step, stop] if step else [start, stop]))
            case nodes.Index(nodes.Name(name), arguments) if name not in self.variables:
                return self.call(name, self.all(arguments), nargout)
            case nodes.Index(nodes.Field(nodes.Name("containers"), "Map"), arguments):
                return self.call("containers.Map", self.all(arguments))
            case nodes.Index(base, arguments):
                indexed = self.one(base)
                if callable(indexed) and not nargout:
                    return list(outputs_of(indexed, self.all(arguments), 0)[:1])
                return [self.watch(rt.index, True, indexed, *self.subscripts(indexed, arguments))]
            case nodes.CellIndex(base, arguments):
                return rt.contents(self.one(base), *self.subscripts(self.one(base), arguments))
            case nodes.Field(base, name):
                return rt.fields(self.one(base), name)
            case nodes.Matrix(rows):
                return [rt.block(*map(self.all, rows))]
            case nodes.Cell(rows):
                return [rt.cell_of(*map(self.all, rows))]
            case nodes.Handle(name):
                return [rt.str2func(name)]
            case nodes.Lambda(parameters, body):
                return [self.closure([parameter.name for parameter in parameters], body)]
        raise NotImplementedError(node)

    def closure(self, names, body):
        captured = dict(self.variables)

        def function(*arguments, nargout=1):
            scope = captured | dict(zip(names, arguments, strict=False))
            return tuple(Evaluator(self.watch, scope).values(body, nargout))

        return function
