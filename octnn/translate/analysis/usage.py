"""What a parameter probably is, told from how its function uses it. A guess is checked on entry."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property

from octnn.runtime.shapes import UNKNOWN, Shape
from octnn.syntax import nodes
from octnn.translate.analysis import habits, variables
from octnn.translate.lower.routines import Routine
from octnn.translate.terms import Place
from octnn.translate.types.notation import LETTERS
from octnn.translate.types.values import Handle, Type

_ARITHMETIC = {"+", "-", ".*", "./", ".^", ".\\"}
_COMPARISONS = {"<", "<=", "==", "!=", ">", ">="}
# What an operand of an elementwise operation probably is, given what its result is.
_INWARD = {"scalar": "scalar?", "scalar?": "scalar?", "matrix": "matrix?", "matrix?": "matrix?"}
_INWARD |= {"vector": "array?", "array": "array?", "array?": "array?", "number": "number"}
MOST_DEPTH = 4


class Usage:
    """Each use casts a vote on a variable or a part of one. Votes pass back through assignments and calls."""

    def __init__(self, routine: Routine, usages: "Usages") -> None:
        self.routine, self._usages = routine, usages
        self.votes: defaultdict[Place, set[str]] = defaultdict(set)
        self._sources: defaultdict[Place, list[nodes.Expression]] = defaultdict(list)
        self._variables = routine.visible
        self._counters = {
            name for each in routine.nodes if isinstance(each, nodes.For) for name in variables.binds(each)
        }
        self._counted: set[nodes.Node] = set()
        self._pending: list[tuple[nodes.Expression, str]] = []
        for node in routine.nodes:
            if isinstance(node, nodes.Assign) and (place := variables.place_of(node.target)):
                self._sources[place].append(node.value)
                self._pending += [(node.target, "number"), (node.value, "number")] * bool(node.operator)

    def survey(self) -> None:
        for node in self.routine.nodes:
            self._statement(node) if isinstance(node, nodes.Statement) else self._expression(node)
        for node, vote in self._pending:
            self._pass_back(variables.bare(node), vote)

    @cached_property
    def _defaults(self) -> set[nodes.Statement]:
        """The statements that run where an argument is left out."""
        branches = (each for each in self.routine.nodes if isinstance(each, nodes.Branch))
        return {
            step
            for each in branches
            if {"nargin", "exist"} & set(variables.names(each.test))
            for step in each.body
        }

    def _want(self, node: nodes.Expression, *votes: str) -> None:
        self._pending += [(node, vote) for vote in votes]

    def _place(self, node: nodes.Expression) -> Place | None:
        place = variables.place_of(node)
        return place if place and place[0] in self._variables and len(place[1]) <= MOST_DEPTH else None

    def _statement(self, node: nodes.Node) -> None:
        match node:
            case nodes.If(branches):
                for each in branches:
                    self._test(each.test)
            case nodes.While(test):
                self._test(test)
            case nodes.Switch(subject, cases):
                has_text = any(
                    isinstance(each, nodes.String) for case in cases for each in nodes.walk(case.test)
                )
                self._want(subject, "text" if has_text else "scalar")
            case nodes.For(nodes.Name(), values) if self._place(values):
                self._want(values, "vector", "row")
            case nodes.Assign(nodes.Name() as target, value) if node in self._defaults:
                default = {
                    nodes.Number: "default",
                    nodes.String: "text",
                    nodes.Handle: "function",
                    nodes.Lambda: "function",
                }
                self._want(target, *filter(None, [default.get(type(value))]))
            case nodes.Assign(nodes.Index(_, arguments), value) if all(map(self._is_counter, arguments)):
                self._want(value, "scalar?")

    def _test(self, node: nodes.Expression) -> None:
        match variables.bare(node):
            case nodes.Binary("&&" | "||" | "&" | "|", left, right):
                self._test(left)
                self._test(right)
            case nodes.Unary("!", operand):
                self._test(operand)
            case nodes.Binary(operator, left, right) if operator in _COMPARISONS:
                self._pending += [(left, "scalar"), (right, "scalar")]
            case other:
                self._want(other, "scalar", "finite")

    def _expression(self, node: nodes.Node) -> None:
        match node:
            case nodes.Index(nodes.Name(name), arguments) if name not in self._variables:
                self._call(name, arguments)
            case nodes.Index(base, arguments):
                self._subscripts(base, arguments)
            case nodes.CellIndex(base, arguments):
                self._want(base, "list" if len(arguments) == 1 else "other")
                self._pending += [(each, "index") for each in arguments]
            case nodes.Field(base):
                self._want(base, "struct")
                self._want(node, "field")
            case nodes.DynamicField(base, name):
                self._pending += [(base, "other"), (name, "text")]
            case nodes.Range(start, step, stop):
                is_whole = step is None or habits.is_whole(step)
                for bound in filter(None, (start, step, stop)):
                    self._want(bound, "scalar", *["count"] * is_whole)
            case nodes.Transpose(operand):
                self._want(operand, "array")
            case nodes.Unary(_, operand):
                self._want(operand, "number")
            case nodes.Binary():
                self._binary(node)
            case nodes.Matrix(rows):
                self._brackets(rows)

    def _brackets(self, rows: list[list[nodes.Expression]]) -> None:
        items = [item for row in rows for item in row]
        has_text = any(isinstance(each, nodes.String) for each in items)
        has_number = any(isinstance(each, nodes.Number) for each in items)
        is_table = (
            len(rows) > 1
            and all(len(row) > 1 for row in rows)
            and (has_number or not any(map(habits.looks_like_array, items)))
        )
        for item in items:
            self._want(item, *(["text"] if has_text else ["scalar"] if is_table else ["array?"] * has_number))
            self._want(item, *["row?"] * (len(rows) == 1 and has_number))

    def _binary(self, node: nodes.Binary) -> None:
        left, right = node.left, node.right
        has_text = any(isinstance(each, nodes.String) for each in (left, right))
        for side in left, right:
            self._want(side, "other" if has_text else "number", *["dotted"] * (node.operator[0] == "."))
        for side, other in (left, right), (right, left):
            if node.operator == "*" and getattr(getattr(other, "base", None), "name", "") == "eye":
                self._want(side, "scalar", "finite")
        match node.operator:
            case "*" if habits.looks_like_array(left) and not habits.is_constant(right):
                self._pending += [(left, "array"), (right, "array")]
            case "*" if not (habits.is_constant(left) or habits.is_constant(right)):
                self._pending += [
                    (left, "scalar?"),
                    (right, "array" if habits.looks_like_array(right) else "factor"),
                ]
            case "/":
                self._want(right, "array" if habits.looks_like_array(right) else "scalar")
            case "\\":
                self._pending += [(left, "matrix"), (right, "array")]
            case "^":
                self._pending += [(left, "scalar?"), (right, "scalar")]
                self._want(right, *["count"] * self._is_counter(right))
            case ".^":
                self._want(right, "scalar?")

    def _is_counter(self, node: nodes.Expression) -> bool:
        parts = list(nodes.walk(node))
        names = [each.name for each in parts if isinstance(each, nodes.Name)]
        is_one = not any(isinstance(each, nodes.Colon | nodes.Range | nodes.Matrix) for each in parts)
        return (
            is_one
            and habits.is_whole(node)
            and all(n in self._counters or habits.COUNT.fullmatch(n) for n in names)
        )

    def _is_function(self, node: nodes.Expression) -> bool:
        """Whether the code assigns a function to it, or a run has seen one there."""
        place, routine = self._place(node), self.routine
        if place and place[0] in routine.parameters:
            seen = self._usages.seen.get(routine.entry_site(routine.parameters.index(place[0])))
            if isinstance(getattr(seen, "item", seen) if place[1] == ("*",) else seen, Handle):
                return True
        if place and routine.owner and place[0] not in routine.parameters:
            return self._usages[routine.owner]._is_function(node)
        sources = self._sources.get(place, ()) if place else ()
        return any(isinstance(each, nodes.Lambda | nodes.Handle) for each in sources)

    def _is_captured_unseen(self, node: nodes.Expression) -> bool:
        """Whether it is a variable of the outer function, which does nothing to show that it is an array."""
        place, owner = self._place(node), self.routine.owner
        if not (place and owner) or place[0] in self.routine.parameters:
            return False
        return self._usages[owner].votes.get(place, set()).isdisjoint(("vector", "matrix", "array", "number"))

    def _subscripts(self, base: nodes.Expression, arguments: list[nodes.Expression]) -> None:
        parts = list(nodes.walk(*arguments))
        is_index = any(isinstance(each, nodes.Colon | nodes.Range | nodes.End) for each in parts)
        is_index |= any(name in self._counters for name in variables.names(*arguments)) and all(
            map(self._is_counter, arguments)
        )
        name = variables.last_name(base)
        is_named_so = not is_index and habits.FUNCTION.fullmatch(name)
        if self._is_function(base) or is_named_so or not (is_index or all(map(habits.is_whole, arguments))):
            self._want(base, "function")
            return
        if not is_index and self._is_captured_unseen(base):
            return
        if not (is_index or all(map(self._is_counter, arguments))):
            self._want(base, "indexed")
        elif len(arguments) == 1:
            self._want(base, "number" if isinstance(arguments[0], nodes.Colon) else "vector")
        else:
            self._want(base, {0: "function", 2: "matrix"}.get(len(arguments), f"tensor{len(arguments)}"))
        for each in arguments:
            self._want(each, "index", *["scalar"] * self._is_counter(each))

    def _call(self, name: str, arguments: list[nodes.Expression]) -> None:
        if callee := self.routine.home.function(name):
            theirs = self._usages[callee]
            for argument, parameter in zip(arguments, callee.fixed_parameters, strict=False):
                self._inherit(argument, theirs, (parameter, ()))
            return
        for place, argument in enumerate(arguments):
            self._want(argument, *habits.votes_of(name, place, arguments))

    def _inherit(self, argument: nodes.Expression, theirs: "Usage", place: Place) -> None:
        self._want(argument, *theirs.votes.get(place, ()))
        if (mine := self._place(argument)) and theirs is not self:
            for name, path in theirs.parts.get(place[0], ()):
                if len(mine[1] + path) <= MOST_DEPTH:
                    self.votes[mine[0], mine[1] + path] |= theirs.votes[name, path]

    @property
    def parts(self) -> dict[str, list[Place]]:
        found: dict[str, list[Place]] = {}
        for place in list(self.votes):
            if place[1]:
                found.setdefault(place[0], []).append(place)
        return found

    def _pass_back(self, node: nodes.Expression, vote: str) -> None:
        place = self._place(node)
        if place and vote not in self.votes[place]:
            self.votes[place].add(vote)
            if vote not in ("field", "dotted", "factor"):
                self._pending += [(source, vote) for source in self._sources.get(place, ())]
        is_whole = vote in ("count", "index")
        if is_whole:
            self._counted.add(node)
        match node:
            case nodes.Index(base) if place and is_whole:
                self._want(base, vote)
            case nodes.Binary("+" | "-" | "*" | ".*", left, right) if is_whole:
                self._pending += [(left, "count"), (right, "count")]
            case nodes.Binary(operator, left, right) if vote in _INWARD and operator in (
                *_ARITHMETIC,
                "*",
                "/",
            ):
                is_inner = operator == "*" and vote.startswith("scalar") and habits.looks_like_array(left)
                self._pending += [(left, _INWARD[vote]), (right, _INWARD[vote])] * (not is_inner)
            case nodes.Unary(_, operand) | nodes.Transpose(operand) if is_whole or vote in _INWARD:
                self._want(operand, vote)
            case nodes.Matrix(rows) if is_whole:
                self._pending += [(item, vote) for row in rows for item in row]
            case nodes.Index(nodes.Name(name), [first, *rest]) if not place:
                if vote == "nested":  # as in sum(sum(X))
                    self._want(first, "matrix?")
                elif is_whole and name in habits.KEEP_WHOLE:
                    self._pending += [(each, vote) for each in (first, *rest)]
                elif vote in _INWARD and habits.is_elementwise(name):
                    self._want(first, _INWARD[vote])

    def is_counted(self, place: Place | nodes.Node) -> bool:
        """Whether it goes into a size, a range or a subscript, and so is whole and not huge."""
        if isinstance(place, nodes.Node):
            return place in self._counted
        name, path = place
        if path[-1:] == (LETTERS,):
            is_own = not self.votes.get((name, path[:-1]), set()).isdisjoint(("vector", "indexed"))
            return is_own or bool(set(path) & self._usages.indexed_fields)
        fields = self._usages.counted_fields
        return not self.votes.get(place, set()).isdisjoint(("count", "index")) or bool(set(path) & fields)

    def has(self, place: Place, vote: str) -> bool:
        return vote in self.votes.get(place, ())

    @cached_property
    def asked(self) -> set[str]:
        """The variables whose class the code asks for, other than to refuse them."""
        checks: set[nodes.Node] = set()
        for node in self.routine.nodes:
            match node:
                case nodes.Branch(test, body) if "error" in variables.names(*body[:2]):
                    checks.update(nodes.walk(test))
                case nodes.Index(nodes.Name("assert")):
                    checks.update(nodes.walk(node))
        return {
            getattr(node.arguments[0], "name", "")
            for node in self.routine.nodes
            if isinstance(node, nodes.Index) and node.arguments and node not in checks
            if getattr(node.base, "name", "") in habits.CLASS_TESTS
        }

    def shape(self, place: Place, is_filled: bool = False) -> Shape:
        votes = self.votes.get(place, set())
        name = next(each for each in reversed((place[0], *place[1])) if each != "*")
        if "other" in votes or (not place[1] and name in self.asked):
            return UNKNOWN
        if is_filled:
            votes = votes - {"empty"}
        if "empty" in votes and not votes & {"vector", "list", "text"} and not self._is_numeric(place):
            return UNKNOWN
        if "text" in votes:
            return UNKNOWN if votes & {"number", "list", "struct"} else Shape("str", "str")
        if "function" in votes and not votes & {"number", "vector", "matrix", "array", "struct"}:
            return Shape("function", parts=(self._numeric("", self.votes.get(_item(place), set()), False),))
        if "list" in votes or "struct" in self.votes.get(_item(place), ()):
            form = "list" if "list" in votes else "records"
            return Shape(form, orientation="row", parts=(self.shape(_item(place)),))
        return self._struct(place) if "struct" in votes else self._numeric(name, votes, True)

    def cautious_shape(self, place: Place, is_exotic: bool = False) -> Shape:
        """Where a vector may lie either way, and it matters which, it is taken for a matrix."""
        shape = self.shape(place)
        if is_exotic:
            return (
                Shape("struct", is_open=True)
                if shape.form == "struct" and self._is_written(place)
                else UNKNOWN
            )
        if shape.form == "array" and len(shape.sizes) == 1 and self.has(place, "vector"):
            is_blind = self.is_blind_to_orientation(place[0], self._picks_one)
            return (
                shape
                if is_blind and not place[1] and self._is_numeric(place)
                else self._cautious(place, shape)
            )
        return self._cautious(place, shape)

    def _cautious(self, place: Place, shape: Shape) -> Shape:
        if shape.form in ("scalar", "array", "any") and not self._is_numeric(place):
            return UNKNOWN
        if shape.form == "scalar" and self.votes.get(place, set()).isdisjoint(("scalar", "default", "count")):
            return Shape("any")
        if shape.form == "array" and len(shape.sizes) == 1:
            return shape._replace(sizes=shape.sizes * 2, orientation="column")
        inner = (
            (name, self._cautious((place[0], (*place[1], name[:-1])), each)) for name, each in shape.fields
        )
        parts = tuple(self._cautious(_item(place), each) for each in shape.parts)
        return shape._replace(fields=tuple(each for each in inner if each[1] != UNKNOWN), parts=parts)

    def _is_numeric(self, place: Place) -> bool:
        """Texts and cells are counted and indexed too."""
        votes = self.votes.get(place, set()) | self.votes.get(_item(place), set())
        return not votes.isdisjoint(("number", "count", "index", "default", "dotted", "array", "scalar"))

    def _is_written(self, place: Place) -> bool:
        """Whether fields are assigned to it, and none is called, as an object's methods are."""
        parts = self.parts.get(place[0], ())
        is_called = any(self.votes[each] & {"function", "indexed"} for each in parts)
        return not is_called and any(each in self._sources for each in parts)

    def may_be_no_double(self, name: str) -> bool:
        """Of a local variable, by what is assigned to it or to its elements."""
        names = [name]
        for each in names:
            sources = [*self._sources.get((each, ()), ()), *self._sources.get((each, ("*",)), ())]
            if any(map(habits.may_be_no_double, sources)):
                return True
            copied = (variables.place_of(variables.bare(source)) for source in sources)
            names += {place[0] for place in copied if place and set(place[1]) <= {"*"}} - set(names)
        return self.has((name, ()), "index")

    def _picks_one(self, node: nodes.Index) -> bool:
        return self._is_counter(node.arguments[0])

    def is_blind_to_orientation(self, name: str, picks_one: Callable[[nodes.Index], bool]) -> bool:
        """Whether a row does as a column does: the code only counts it, sums it, and picks its elements."""
        routine = self.routine
        uses = blind = 0
        for node in routine.nodes:
            match node:
                case nodes.Name(used):
                    uses += used == name
                case nodes.Index(nodes.Name(used), [subscript]) if used == name:
                    blind += isinstance(subscript, nodes.Colon) or picks_one(node)
                case nodes.Index(nodes.Name(function), [nodes.Name(used)]) if used == name:
                    blind += function in habits.BLIND - routine.visible and not routine.home.defines(function)
        return uses == blind and name not in routine.outputs and name not in routine.reassigned

    def _struct(self, place: Place) -> Shape:
        variable, path = place
        inner = sorted(
            each for each in self.parts.get(variable, ()) if each[1][:-1] == path and each[1][-1] != "*"
        )
        fields = [(each[1][-1] + "?", self.shape(each)) for each in inner]
        return Shape("struct", fields=tuple(each for each in fields if each[1] != UNKNOWN), is_open=True)

    def _numeric(self, name: str, votes: set[str], needs_a_use: bool) -> Shape:
        rank = _rank(name, votes, self._has_arrays)
        if "indexed" in votes and not votes & {"vector", "matrix", "array", "number"}:
            return UNKNOWN
        element = (
            "index"
            if "index" in votes and (rank == 0 or votes <= {"index", "field"})
            else "int"
            if "count" in votes and rank == 0
            else "float"
        )
        if "finite" in votes and rank == 0 and element == "float":
            element = "finite"
        if rank is None or (rank == 0 and "empty" in votes):
            return Shape("any") if votes - {"field", "index", "indexed"} or not needs_a_use else UNKNOWN
        is_row = "row" in votes or ("row?" in votes and "column" not in votes)
        sizes = ("0+" if "empty" in votes else "_",) * rank
        return (
            Shape("array", element, sizes, "row" if is_row and rank == 1 else "column")
            if rank
            else Shape("scalar", element)
        )

    @cached_property
    def _has_arrays(self) -> bool:
        return any(votes & {"dotted", "vector", "matrix", "array"} for votes in self.votes.values())

    @cached_property
    def is_elementwise(self) -> bool:
        """Whether all that it does to its arguments, it does to each element alike."""
        self.__dict__["is_elementwise"] = False  # for a function that calls itself
        routine = self.routine
        if routine.is_script or "varargin" in routine.parameters:
            return False
        return all(self._is_elementwise(node) for node in routine.body)

    def _is_elementwise(self, node: nodes.Node) -> bool:
        match node:
            case nodes.Comment() | nodes.Blank() | nodes.Number():
                return True
            case nodes.Name(name):
                return name in self._variables or name in habits.CONSTANTS
            case nodes.Assign(nodes.Name(), value, None, False) | nodes.ExpressionStatement(value, False):
                return self._is_elementwise(value)
            case nodes.Paren(operand) | nodes.Unary("-" | "+", operand):
                return self._is_elementwise(operand)
            case nodes.Binary(operator, left, right):
                scales = (operator in "*/" and habits.is_constant(right)) or (
                    operator == "*" and habits.is_constant(left)
                )
                fits = scales or operator in _ARITHMETIC or operator in _COMPARISONS
                return fits and self._is_elementwise(left) and self._is_elementwise(right)
            case nodes.Index(nodes.Name("zeros" | "ones"), [nodes.Index(nodes.Name("size"), [nodes.Name()])]):
                return True
            case nodes.Index(nodes.Name(name), arguments) if name not in self._variables:
                callee = self.routine.home.function(name)
                fits = (
                    self._usages[callee].is_elementwise
                    if callee
                    else habits.is_elementwise(name, len(arguments))
                )
                return fits and all(map(self._is_elementwise, arguments))
        return False


def _item(place: Place) -> Place:
    return place[0], (*place[1], "*")


def _rank(name: str, votes: set[str], has_arrays: bool) -> int | None:
    """How many sizes it has: 1 for a vector. None where it may have any shape."""
    if tensors := [int(found[1]) for each in votes if (found := re.fullmatch(r"tensor(\d+)", each))]:
        return max(tensors)
    is_capital = name[:1].isupper()
    rules = [
        ("shape" in votes, None),
        ("default" in votes, 0),
        ("matrix" in votes, 2),
        ("vector" in votes, 2 if is_capital and "sized" in votes else 1),
        ("scalar" in votes and "sized" not in votes and not (is_capital and "array" in votes), 0),
        (bool(habits.SCALAR.fullmatch(name)) and "sized" not in votes and bool(votes - {"field"}), 0),
        ("matrix?" in votes or "sized" in votes, 2),
        (bool(votes & {"array", "array?", "indexed"}), 1 + is_capital),
        ("index" in votes and "scalar?" not in votes, 1),
        ("dotted" in votes, None),
        ("scalar?" in votes or "count" in votes or ("factor" in votes and not has_arrays), 0),
    ]
    return next((rank for holds, rank in rules if holds), None)


class Usages:
    def __init__(self, seen: Mapping[str, Type]) -> None:
        self.seen = seen
        self._found: dict[Routine, Usage] = {}
        self.counted_fields: set[str] = set()  # a field of one name is taken to be one thing in all functions
        self.indexed_fields: set[str] = set()

    def __getitem__(self, routine: Routine) -> Usage:
        if routine not in self._found:
            usage = self._found[routine] = Usage(routine, self)
            usage.survey()
            for (_, path), votes in usage.votes.items():
                if votes & {"count", "index"}:
                    self.counted_fields.update([each for each in path if each != "*"][-1:])
                if votes & {"vector", "indexed"}:
                    self.indexed_fields.update([each for each in path if each != "*"][-1:])
        return self._found[routine]
