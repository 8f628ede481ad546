"""Where a function may read a variable that has no value. Python raises there, and Numba makes one up."""

import ast
from collections.abc import Iterator


def _names(node: ast.AST, context: type) -> Iterator[ast.Name]:
    return (each for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, context))


def doubtful_reads(function: ast.FunctionDef) -> set[ast.Name]:
    found: set[ast.Name] = set()

    def evaluate(node: ast.AST, unset: set[str]) -> set[str]:
        found.update(each for each in _names(node, ast.Load) if each.id in unset)
        return unset - {each.id for each in _names(node, ast.Store)}

    def follow(block: list[ast.stmt], unset: set[str]) -> set[str]:
        """Gives the variables that may have no value after the block."""
        for statement in block:
            match statement:
                case ast.If(test, body, otherwise):
                    evaluate(test, unset)
                    unset = follow(body, unset) | follow(otherwise, unset)
                case ast.For(iter=head) | ast.While(test=head):
                    evaluate(head, unset)
                    follow(statement.body, evaluate(getattr(statement, "target", head), unset))
                    follow(statement.orelse, unset)
                case _:
                    unset = evaluate(statement, unset)
        return unset

    follow(
        function.body,
        {each.id for each in _names(function, ast.Store)} - {each.arg for each in function.args.args},
    )
    return found
