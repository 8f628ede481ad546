"""What a builtin declares of its outputs, for the translator: "KIND SHAPE; KIND SHAPE", one to an output.

"" declares no output, and "any" nothing. Outputs past the last are unknown.

A declaration is true of every call that returns, if its arguments are dense numeric, logical or char arrays,
or handles. The kinds `double`, `whole`, `bool` and `char`, and the shapes `scalar` and `row`, are true
whatever the arguments. Of a sparse argument, a `double` or a `bool` may be sparse, unless it is a `scalar`.
"""

from typing import NamedTuple

KINDS = {
    "double": "real double",
    "whole": "real double: finite whole numbers, 0 or more",
    "bool": "logical",
    "char": "char",
    "text": "a str, if all arguments are strs or numbers",
    "real": "real double, if all numeric arguments are real double or logical",
    "real-default": "as `real`, if no argument is text: a text may name another class",
    "closed": "real double, if all arguments are real double",
    "number": "double, maybe complex, if all numeric arguments are double or logical",
    "same": "the first argument's class, and real if that is real",
    **{f"{sign}int{bits}": "that class" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "single": "single, maybe complex",
    "cell": "cell",
    "cellstr": "a cell of texts",
    "struct": "struct",
    "handle": "function handle",
    "sparse": "sparse matrix",
    "diagonal": "diagonal matrix",
    "any": "unknown",
}
SHAPES = {
    "scalar": "1x1",
    "row": "1xn; for text also 0x0, so a str",
    "column": "nx1",
    "matrix": "2-D",
    "array": "unknown",
    "like": "the first argument's",
    "like2": "the second argument's",
    "like3": "the third argument's",
    "transposed": "the first argument's, transposed",
    "broadcast": "that of all the arguments, broadcast",
    "widest": "that of the one argument which is neither a scalar nor text, or 1x1 if there is none",
    "queried": "the third argument's, if the first three are numbers and the second is a vector",
    "reduced": "as `sum` reduces the first argument, if there is no other",
    "reduced-dim": "as `reduced`, and a second argument that is one number is the dimension",
    "sized": "the arguments are sizes, as for `zeros`, if none is text",
    "sized2": "as `sized`, from the second argument on; with no such argument, as `widest`",
    "sized3": "the same, from the third argument on",
}


class Result(NamedTuple):
    kind: str
    shape: str


def parse_results(notation: str) -> tuple[Result, ...]:
    if notation == "any":
        return (Result("any", "array"),)
    results = tuple(Result(*each.split()) for each in notation.split(";") if notation)
    if not all(kind in KINDS and shape in SHAPES for kind, shape in results):
        raise ValueError(f"unknown kind or shape in '{notation}'")
    return results
