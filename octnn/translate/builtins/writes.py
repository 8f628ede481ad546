"""Assignment to a part of an array, a list or a dict: in place where Python does as Octave does."""

from typing import NamedTuple

from octnn.syntax import nodes
from octnn.translate.builtins import concatenation, indexing
from octnn.translate.builtins.arrays import laid_out, shape_term
from octnn.translate.builtins.indexing import is_one, is_only
from octnn.translate.builtins.subscripts import Picks, is_positive, subscript
from octnn.translate.lower.unparse import unparse
from octnn.translate.represent.conversions import (
    accepted,
    arranged,
    as_float,
    as_matrix,
    convert,
    full,
)
from octnn.translate.scope import Scope
from octnn.translate.terms import COLON, Term, call, listed, make, statement, text, tupled, whole
from octnn.translate.types.lattice import fits, join, truncated
from octnn.translate.types.sizes import ONE, Size, next_serial
from octnn.translate.types.values import (
    BOOL,
    BRACKETS,
    COLUMN,
    COMPLEX,
    INT,
    MATRIX,
    MIXED,
    NUMBERS,
    REAL,
    ROW,
    SCALAR,
    UNKNOWN,
    Array,
    Items,
    Struct,
    Type,
    as_array,
)

DELETE = Term("rt.DELETE")


class Step(NamedTuple):
    kind: str  # "(", "{" or "."
    arguments: list[Term]  # the subscripts, or the field's name


class Write(NamedTuple):
    statements: list[Term]
    type: Type  # of the whole, afterwards


def assignment(place: Term, value: Term) -> Term:
    return statement("$0 = $1", place, value)


def write(scope: Scope, place: Term, steps: list[Step], value: Term, exists: bool = True) -> Write:
    """`place` is a Python target. Unless it `exists`, it has no value yet."""
    if not steps:
        return Write([assignment(place, value)], value.type)
    if not exists or (place.array.is_brackets and place.pure):
        is_element = (
            exists
            and place.is_name
            and len(steps) == 1
            and steps[0].kind == "("
            and value.array.element in (BOOL, MIXED)
        )
        value = as_float(value) if is_element else value  # [] holds doubles
        if value is not DELETE and (made := _created(scope, steps, value)):
            return Write([assignment(place, made)], truncated(made.type))
        return by_runtime(scope, place, place if exists else Term("None"), steps, value)
    type = place.type
    found = None
    if isinstance(type, Struct):
        found = _into_struct(scope, place, type, steps, value)
    elif isinstance(type, Items):
        found = _into_list(scope, place, type, steps, value)
    elif len(steps) == 1 and steps[0].kind == "(" and place.array.plain and not scope.needs_octaves_errors:
        arguments = steps[0].arguments
        found = (
            _deleted(scope, place, arguments)
            if value is DELETE
            else _into_array(scope, place, arguments, value)
        )
    return found or by_runtime(scope, place, place, steps, value)


def _is_first(scope: Scope, term: Term) -> bool:
    return is_one(term) and term.is_total and scope.same(term.array.value, ONE)


def _created(scope: Scope, steps: list[Step], value: Term) -> Term | None:
    """What an assignment makes of nothing."""
    if not steps:
        return value
    (kind, arguments), inside = steps[0], _created(scope, steps[1:], value)
    if inside is None:
        return None
    if kind == ".":
        key = arguments[0].literal
        return (
            None if key is None else make("{$0: $1}", text(key), inside, type=Struct(((key, inside.type),)))
        )
    if not (0 < len(arguments) < 3 and all(_is_first(scope, each) for each in arguments)):
        if kind != "(" or len(steps) > 1:
            return None
        return _first_slice(scope, arguments, inside) or _last_of_many(scope, arguments, inside)
    if kind == "{" or isinstance(inside.type, Struct):
        return listed(inside, type=Items(inside.type, ONE, records=kind == "("))
    return concatenation.row_of([inside]) if len(steps) == 1 and inside.array.number else None


def _last_of_many(scope: Scope, arguments: list[Term], value: Term) -> Term | None:
    """`x(n) = 0` and `s(n) = struct('a', [])` make all the places before it too."""
    if not 0 < len(arguments) < 3 or not all(
        each.array.whole and is_positive(scope, each) for each in arguments
    ):
        return None
    sizes = [whole(1), *arguments][-2:]
    if value.array.constant == 0 and value.array.element in (INT, REAL) and value.is_total:
        type, shape = laid_out(NUMBERS.but(span=value.array.span), sizes)
        return call("np.zeros", shape_term(shape), type=type)
    fields = value.type.fields if isinstance(value.type, Struct) and value.made_by("literal") else ()
    if not (fields and len(arguments) == 1 and all(as_array(each).is_brackets for _, each in fields)):
        return None
    records = Items(value.type, sizes[1].array.value or Size.unknown(1), records=True)
    return make("[$0 for _ in range($1)]", value, sizes[1], type=records)


def _first_slice(scope: Scope, arguments: list[Term], value: Term) -> Term | None:
    type = value.array
    if len(arguments) != 2 or not type.vector or not type.real or type.blank:
        return None
    for layout, (one, all_) in (ROW, arguments), (COLUMN, arguments[::-1]):
        if _is_first(scope, one) and all_ is COLON:
            matrix = as_matrix(value.typed(type.shaped(layout, type.count)))
            return make("$0.copy()", matrix, type=matrix.type)
    return None


def _into_struct(scope: Scope, place: Term, type: Struct, steps: list[Step], value: Term) -> Write | None:
    (kind, arguments), rest = steps[0], steps[1:]
    if kind == "(":
        if rest and all(map(is_only, arguments)):
            return write(scope, place, rest, value)
        records = Items(type, ONE, records=True)
        found = _into_list(scope, place.but(type=records), records, steps, value)
        return found and Write([assignment(place, listed(place)), *found.statements], found.type)
    key = arguments[0].literal if kind == "." else None
    if key is None or (rest and (key in type.optional or (type.is_open and not type.field(key)))):
        return None
    held = type.field(key)
    found = write(
        scope, make("$0[$1]", place, text(key), type=held or UNKNOWN), rest, value, held is not None
    )
    return Write(found.statements, truncated(type.with_field(key, found.type.named())))


def _into_list(scope: Scope, place: Term, type: Items, steps: list[Step], value: Term) -> Write | None:
    (kind, arguments), rest = steps[0], steps[1:]
    if value is DELETE and not rest:
        return _deleted_item(scope, place, type, arguments) if kind == "(" else None
    if (
        kind == "("
        and not type.records
        and not rest
        and value.template == "[$*]"
        and len(value.operands) == 1
    ):
        kind, value = (
            "{",
            value.operands[0] if isinstance(value.type, Items) and not value.type.records else DELETE,
        )
    is_item = kind == ("(" if type.records else "{") and value is not DELETE
    if not is_item or (type.records and not rest and not isinstance(value.type, Struct)):
        return None
    last = arguments[-1 if type.layout is ROW else 0] if arguments else COLON
    if _appends(scope, last, type.length) and all(
        is_only(each) and each is not COLON for each in arguments if each is not last
    ):
        keeps_layout = type.layout is ROW or len(arguments) == 2 or scope.at_least(type.length, 2)
        item = _created(scope, rest, value)
        return _appended_item(place, type, item) if item and keeps_layout and len(arguments) < 3 else None
    only = indexing.one_of(scope, type, arguments, reading=False)
    if (
        only is None
        or only.picks is not Picks.ONE
        or type.item is None
        or not (only.inside or never_grew(scope))
    ):
        return None
    return _replaced_item(scope, place, type, only.term, rest, value)


def _same_fields(type: Items, item: Type) -> bool:
    if not type.records or type.item is None:
        return True
    return all(
        isinstance(each, Struct) and not each.optional and not each.is_open for each in (type.item, item)
    ) and (
        list(dict(type.item.fields)) == list(dict(item.fields))  # type: ignore[attr-defined]
    )


def _holding(place: Term, type: Items, item: Type) -> tuple[list[Term], Items]:
    """What makes the list able to hold such an item too."""
    wider = type.but(item=join(type.item, item) if type.item else item)
    return ([] if fits(type, wider) else [assignment(place, convert(place, wider))]), wider


def _appended_item(place: Term, type: Items, item: Term) -> Write | None:
    if not _same_fields(type, item.type):
        return None
    steps, wider = _holding(place, type, item.type)
    assert wider.item
    if type.records and not isinstance(wider.item, Struct):
        return None
    after = wider.but(length=type.length + 1, blank=False)
    return Write([*steps, statement("$0.append($1)", place, convert(item, wider.item))], truncated(after))


def _replaced_item(
    scope: Scope, place: Term, type: Items, index: Term, rest: list[Step], value: Term
) -> Write | None:
    assert type.item
    slot = make("$0[$1]", place, index, type=type.item.named())
    serial = next_serial()
    found = write(scope, slot, rest, value)
    item = found.type.before(serial) if rest else found.type
    is_known_field = (
        len(rest) > 0
        and type.records
        and isinstance(type.item, Struct)
        and type.item.field(rest[0].arguments[0].literal or "")
    )
    if not (is_known_field or _same_fields(type, item)):
        return None
    steps, wider = _holding(place, type, item)
    assert wider.item
    if (steps and rest) or (type.records and not isinstance(wider.item, Struct)):
        again = (
            _replaced_item(scope, place.but(type=wider), wider, index, rest, value)
            if wider.item != type.item and rest and (not type.records or isinstance(wider.item, Struct))
            else None
        )
        return again and Write([*steps, *again.statements], again.type)
    if not rest:
        return Write([*steps, assignment(slot, convert(value, wider.item))], truncated(wider))
    after = [] if fits(item, wider.item) else [assignment(slot, convert(slot.but(type=item), wider.item))]
    return Write([*found.statements, *after], truncated(wider))


def _deleted_item(scope: Scope, place: Term, type: Items, arguments: list[Term]) -> Write | None:
    only = indexing.one_of(scope, type, arguments, reading=True) if len(arguments) == 1 else None
    if (
        only is None
        or only.picks is not Picks.ONE
        or not (type.layout is ROW or scope.at_least(type.length, 2))
    ):
        return None
    return Write(
        [statement("del $0[$1]", place, only.term)],
        type.but(length=Size.unknown(int(scope.at_least(type.length, 2))), blank=False, hollow=True),
    )


def _appends(scope: Scope, term: Term, length: Size) -> bool:
    return is_one(term) and term.is_total and scope.same(term.array.value, length + 1)


def never_grew(scope: Scope) -> bool:
    return _is_read_too(scope.statement) or scope.trusts(lambda shapes: shapes[0] == shapes[1])


def _is_read_too(node: nodes.Statement) -> bool:
    """As in `x(i) = x(i) + 1`, where the reading raises before anything could grow."""
    if not isinstance(node, nodes.Assign) or not isinstance(node.target, nodes.Index):
        return False
    if not all(
        isinstance(each, nodes.Name | nodes.Number | nodes.Binary | nodes.Colon)
        for each in nodes.walk(*node.target.arguments)
    ):
        return False
    operands: list[nodes.Node] = [node.value]
    for each in operands:
        if isinstance(each, nodes.Paren | nodes.Unary) or (
            isinstance(each, nodes.Binary) and each.operator[0] not in "&|"
        ):
            operands += nodes.children(each)
    return bool(node.operator) or unparse(node.target) in (
        unparse(each) for each in operands if isinstance(each, nodes.Index)
    )


def _after(old: Array, new: Array) -> Array:
    """The elements of an array that has taken others in."""
    both = as_array(join(old.shaped(SCALAR), new.shaped(SCALAR)))
    return old.but(
        span=old.span.hull(new.span), least=both.least, most=both.most, bits=old.bits and both.bits
    )


def _able_to_hold(place: Term, value: Array) -> tuple[list[Term], Term] | None:
    """NumPy casts what is written to the array's own type, where Octave widens the array."""
    mine = place.array
    if mine.element == value.element and (mine.element != REAL or not mine.bits) and mine.element != COMPLEX:
        return ([], place) if mine.element != MIXED and (mine.element != INT or value.bits <= 53) else None
    if mine.element not in (INT, REAL) or not value.real:
        return None
    if not mine.bits:
        return [], place
    widened = as_float(place)
    return [assignment(place, widened)], place.but(type=widened.type)


def _into_array(scope: Scope, place: Term, arguments: list[Term], value: Term) -> Write | None:
    value = full(value)
    theirs = value.array
    if not theirs.plain or (theirs.blank and theirs.vector):
        return None
    if theirs.element != BOOL and theirs.constant not in (0, 1):
        scope.needs_class(place)  # a logical array would make 1 of it
    if grown := _appended(scope, full(place), arguments, value):
        return Write([assignment(place, grown)], grown.type)
    if place.array.scalar:
        is_whole = (
            theirs.scalar
            and all(map(is_only, arguments))
            and place.array.element in (INT, REAL)
            and theirs.element in (INT, REAL)
        )
        return Write([assignment(place, value)], theirs) if is_whole and arguments else None
    steps, target = _able_to_hold(place, theirs) or ([], None)
    part = target and indexing.locate(scope, full(target), arguments, reading=False)
    fitted = part and _fitted(scope, part, value)
    if not (target and part and fitted) or not (
        all(each.inside for each in part.subscripts) or never_grew(scope)
    ):
        return None
    mine = target.array
    if not _keeps_its_size(scope, mine, part):
        return None
    masked = part.term.made_by("masked")
    where = make("$0[$1]", *masked) if masked and theirs.scalar else part.term
    stays = (
        place.array.diagonal
        and len(arguments) == 2
        and is_one(arguments[0])
        and arguments[0].matches(arguments[1])
    )
    return Write([*steps, assignment(where, fitted)], _after(mine, theirs).but(diagonal=stays))


def _keeps_its_size(scope: Scope, type: Array, part: indexing.Part) -> bool:
    """A colon takes its size from the value where the array is 0x0."""
    if len(part.subscripts) < 2 or all(each.term.template != ":" for each in part.subscripts):
        return True
    is_filled = any(scope.require(each, 1) for each in type.dims)
    return is_filled or any(each.picks is Picks.ONE for each in part.subscripts)


def _fitted(scope: Scope, part: indexing.Part, value: Term) -> Term | None:
    """The value, where NumPy would take just those that Octave takes."""
    type, dims = value.array, part.dims
    if type.scalar:
        return value
    if part.term.template == "$0.T.flat[$1]" or not dims:  # `flat` repeats a value that is too short
        return make("$0.item()", value) if not dims else None
    if unsqueezed := value.made_by("unsqueezed"):
        value, type = unsqueezed[0], unsqueezed[0].array
    if len(dims) == 1:
        return value if type.vector else None
    if type.vector and len(dims) == 2 and 1 in dims:
        return value if dims[0] == 1 else value.view("$0[:, None]", type)
    return (
        value
        if not type.vector and len(type.dims) == len(dims) and all(map(scope.require_same, type.dims, dims))
        else None
    )


def _appended(scope: Scope, place: Term, arguments: list[Term], value: Term) -> Term | None:
    mine, theirs = place.array, value.array
    if not (mine.flat and mine.real and theirs.real) or (mine.element == BOOL) != (theirs.element == BOOL):
        return None
    if len(arguments) == 1:
        keeps_layout = (
            mine.layout is ROW
            or mine.scalar
            or (mine.vector and _appends(scope, arguments[0], mine.count) and scope.require(mine.count, 2))
        )
        is_next = keeps_layout and theirs.scalar and _appends(scope, arguments[0], mine.count)
        return (
            concatenation.appended(place, value, COLUMN if mine.layout is COLUMN else ROW)
            if is_next
            else None
        )
    for axis, layout in enumerate((COLUMN, ROW) if len(arguments) == 2 else ()):
        other = arguments[1 - axis]
        is_vector = mine.layout is layout or mine.scalar
        if not _appends(scope, arguments[axis], mine.count if is_vector else mine.dims[axis]):
            continue
        if is_vector and theirs.scalar and is_only(other):
            return concatenation.appended(place, value, layout)
        if (
            other is COLON
            and theirs.vector
            and not (mine.blank and mine.vector)
            and not theirs.blank
            and (scope.require(theirs.count, 2) or scope.trusts(lambda shapes: True, is_usual=True))
        ):
            slice_ = value.typed(theirs.shaped(ROW if axis == 0 else COLUMN, theirs.count))
            return concatenation.across(scope, [place, slice_], axis, must_agree=True)
    return None


def _deleted(scope: Scope, place: Term, arguments: list[Term]) -> Write | None:
    type = place.array
    if type.scalar and type.real and len(arguments) == 1 and is_one(arguments[0]):
        found = _deleted(scope, concatenation.row_of([place]), arguments)
        return found and Write([assignment(place, found.statements[0].operands[1])], found.type)
    if type.blank or type.diagonal or type.scalar:
        return None
    if len(arguments) == 1 and (type.layout is ROW or (type.vector and scope.require(type.count, 2))):
        axis, size = None, type.count
    elif len(arguments) == 2 and type.layout is MATRIX and (arguments[0] is COLON) != (arguments[1] is COLON):
        axis = int(arguments[0] is COLON)
        size = type.dims[axis]
    else:
        return None
    only = (
        None if arguments[axis or 0] is COLON else subscript(scope, arguments[axis or 0], size, reading=True)
    )
    if (
        only is None
        or only.layout is MATRIX
        or (axis is None and only.layout is COLUMN and not scope.require(size, 2))
    ):
        return None
    left = size - 1 if only.picks is Picks.ONE and scope.at_least(size, 1) else Size.unknown()
    dims = [left] if axis is None else [left if each == axis else type.dims[each] for each in range(2)]
    if axis is None and only.term.integer in (0, -1) and scope.at_least(size, 1):
        rest = make(
            "$0[1:]" if only.term.integer == 0 else "$0[:-1]", place, type=type.shaped(type.layout, left)
        )
        return Write([assignment(place, rest)], rest.type)
    index = make("np.s_[$0]", only.term) if only.picks is Picks.SLICE else only.term
    rest = call(
        "np.delete",
        place,
        index,
        *([] if axis is None else [Term(f"axis={axis}")]),
        type=type.shaped(type.layout, *dims),
    )
    return Write([assignment(place, rest)], rest.type)


def path_of(scope: Scope, steps: list[Step]) -> list[Term]:
    """As `rt.put_deep` takes it."""
    path = []
    for kind, arguments in steps:
        if kind == ".":
            name = arguments[0].literal
            path.append(make('"." + $0', accepted(arguments[0])) if name is None else text(f".{name}"))
        else:
            where = indexing.runtime_subscripts(scope, arguments)
            path.append(listed(*where) if kind == "{" else tupled(*where))
    return path


def by_runtime(scope: Scope, place: Term, old: Term, steps: list[Step], value: Term) -> Write:
    (kind, arguments), new = steps[0], accepted(value)
    scope.passes_on(value)
    scope.needs_class(old)
    if len(steps) > 1 or kind == ".":
        term = call("rt.put_deep", accepted(old), new, *path_of(scope, steps))
        if (
            len(steps) == 1
            and kind == "."
            and value is not DELETE
            and (isinstance(old.type, Struct) or not scope.has_exotic_values)
        ):
            term = term.typed(Struct(is_open=True))
    elif kind == "{":
        term = call("rt.put_content", accepted(old), new, *indexing.runtime_subscripts(scope, arguments))
    else:
        where = indexing.runtime_subscripts(scope, arguments)
        before = BRACKETS if old.template == "None" else (old.made_by("unset") or (old.array,))[0]
        term = (
            call("rt.delete", accepted(old), *where)
            if value is DELETE
            else call("rt.put", accepted(old), new, *where)
        )
        if (
            not (value.array.element or (old.array.element and old.array.flat and not old.array.is_brackets))
            and value is not DELETE
            and not all(map(is_one, arguments))
        ):
            term = call("rt.copy", term)  # one item may now stand in several places
        term = _after_put(scope, term, before, arguments, value)
    return Write([assignment(place, term)], term.type)


def _after_put(scope: Scope, term: Term, old: Array, arguments: list[Term], value: Term) -> Term:
    new = old if value is DELETE else value.array
    if old.diagonal or not (old.double and new.double) or (old.element == MIXED and new.element != REAL):
        return term
    is_logical = new.element in (BOOL, MIXED) and (
        old.element == BOOL or old.is_brackets or old.blank or not old.plain
    )
    if is_logical and not old.element == new.element == BOOL:
        return term
    if old.element == BOOL and new.element != BOOL:
        return term
    span = old.span.hull(new.span)
    element = BOOL if is_logical else REAL if old.real and new.real else COMPLEX
    type = Array(element, span=span._replace(low=min(span.low, 0), high=max(span.high, 0)))
    if value is DELETE or not old.flat or any(each.spread for each in arguments) or len(arguments) > 2:
        return term.typed(type)
    is_filled = new.scalar or (new.vector and not new.blank) or (new.plain and scope.at_least(new.count, 1))
    if (old.is_brackets or old.blank) and not is_filled and COLON in arguments:  # it may stay []
        return term.typed(type)
    ones = [is_one(each) for each in arguments]
    sizes = [Size.unknown(int(is_sure)) for is_sure in ones]
    if ones == [True] and (old.layout is ROW or old.scalar or old.is_brackets):
        return arranged(term, type.shaped(ROW, *sizes))
    if ones == [True] and old.layout is COLUMN and not old.blank and scope.at_least(old.count, 2):
        return arranged(term, type.shaped(COLUMN, Size.unknown(2)))
    if len(arguments) == 1:
        return term.typed(type)
    for axis, argument in enumerate(arguments):
        stays_one = old.dims[axis] == 1 or old.is_brackets
        if stays_one and is_only(argument) and argument is not COLON:
            sizes[axis] = ONE
        elif not old.blank and scope.at_least(old.dims[axis], 1):
            sizes[axis] = old.dims[axis] if argument is COLON else Size.unknown(old.dims[axis])
    return arranged(term, type.sized(*sizes))
