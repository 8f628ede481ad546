"""What is known of the runtime's results, so that the code after them can be plain."""

from dataclasses import replace

from octnn.port.code import Code, as_diagonal
from octnn.port.intervals import NOT_NEGATIVE
from octnn.port.kinds import REAL, REALS, TRUTH, TRUTHS, Kind, mixed
from octnn.port.rules.table import Call, rule


@rule("isempty", "isnumeric", "isreal", "isfloat", "isinteger", "iscomplex", "islogical", "isbool", "ischar")
@rule("iscell", "isstruct", "is_function_handle", "iscellstr", "isequal", "size_equal")
@rule("isscalar", "isvector", "ismatrix", "isrow", "iscolumn", "issquare")
def question(call: Call) -> Code:
    if call.name in ("isnumeric", "isfloat", "islogical", "isbool"):
        for each in call.args:
            call.scope.needs_class(each)
    return call.by_runtime(TRUTH)


@rule("isfield", "isa")
def question_by_name(call: Call) -> Code | None:
    if len(call.args) != 2 or call.types[1].kind is not Kind.TEXT:
        return None
    call.scope.needs_class(call.args[0])
    return call.by_runtime(TRUTH)


@rule(
    "isnan",
    "isinf",
    "isfinite",
    "any",
    "all",
    "strcmp",
    "strcmpi",
    "strncmp",
    "strncmpi",
    "xor",
    "ismember",
    "logical",
)
def truths(call: Call) -> Code:
    return call.by_runtime(TRUTHS)


@rule("find")
def places(call: Call) -> Code:
    return call.by_runtime(REALS)


@rule("zeros", "ones", "eye", "rand", "randn")
def made(call: Call) -> Code | None:
    """A text as the last argument would name a class; as the first, it would be a command for `rand`."""
    if not all(each.numeric for each in call.types[-1:]) or Kind.TEXT in (each.kind for each in call.types):
        return None
    code = call.by_runtime(REALS if call.name == "randn" else replace(REALS, span=NOT_NEGATIVE))
    if call.name != "eye":
        return code
    code = replace(code, text=f"rt.full({code.text})")
    return replace(as_diagonal(code), made_by=("eye", code))


@rule("sum", "sumsq", "mean", "median", "std", "var", "cumsum", "cumprod", "diff", "cov")
@rule("dot", "inv", "pinv", "kron", "norm", "vecnorm", "trace", "det")
@rule("linspace", "logspace", "meshgrid", "round", "mod", "rem", "polyval")
def reals(call: Call) -> Code | None:
    if not call.args or not all(each.numeric for each in call.types):
        return None
    never_negative = call.name in ("sumsq", "std", "var") or (
        call.name in ("sum", "mean") and call.types[0].span.low >= 0
    )
    type = REAL if call.name in ("trace", "det") else REALS
    return call.by_runtime(replace(type, span=NOT_NEGATIVE) if never_negative else type)


@rule("max", "min", "sort", "unique", "repmat", "reshape", "flipud", "fliplr", "circshift")
def rearranged(call: Call) -> Code | None:
    sources = call.types[: 2 if call.name in ("max", "min") else 1]
    if any(each.kind is Kind.BOOL for each in sources):
        return None
    return call.by_runtime(mixed(sources).from_runtime())
