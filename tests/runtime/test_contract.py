"""What the runtime promises beyond Octave's results."""

import numpy as np
import pytest

from octnn import runtime as rt
from octnn.runtime.random import drawing_from


def test_numpy_forms_are_accepted():
    assert rt.size(np.arange(3)).tolist() == [[3, 1]]
    assert rt.class_(np.arange(3)) == rt.class_(rt.rdivide(1, 2)) == "double"
    assert rt.class_(rt.int64(3)) == "int64"
    assert rt.plus([1, 2], rt.row([10, 20])).tolist() == [[11, 21], [12, 22]]
    assert rt.put(np.arange(2), 0.5, 3).tolist() == [[0], [1], [0.5]]
    assert rt.ctranspose(np.array([1j, 2])).tolist() == [[-1j, 2]]
    assert rt.content(("a", 2), 2) == 2


def test_all_names_every_element():
    """Octave 7 has this option only for some of them."""
    x = np.array([[1.0, 2], [3, 10]])
    assert [rt.mean(x, "all"), rt.median(x, "all"), rt.var(x, 1, "all")] == [4, 2.5, 12.5]


def test_put_writes_in_place_and_assign_does_not():
    x = np.zeros((2, 2))
    assert rt.assign(x, 1, 3).tolist() == [[0, 1], [0, 0]] and not x.any()
    assert rt.put(x, np.array([[1.0, 2]]), 2, rt.ALL) is x and x.tolist() == [[0, 0], [1, 2]]


def test_appending_seldom_copies():
    x, moves = rt.EMPTY, 0
    for n in range(1, 5001):
        before, x = x, rt.put(x, n, n)
        moves += n > 1000 and not np.shares_memory(before, x)
    assert x.tolist() == [list(range(1, 5001))] and moves <= 3
    assert rt.put(before, -1, 5000)[0, -1] == -1 and x[0, -1] == 5000


def test_put_may_read_from_its_own_target():
    x = np.array([[1.0, 2, 3]])
    assert rt.put(x, x, rt.span(3, 1, -1)).tolist() == [[3, 2, 1]]


@pytest.mark.parametrize(
    "store",
    [
        lambda x: rt.content(rt.cell_of([x]), 1),
        lambda x: rt.content(rt.put_content(rt.cell(1), x, 1), 1),
        lambda x: rt.content(rt.assign(rt.cell(1), x, 1), 1),
        lambda x: rt.content(rt.horzcat(rt.cell(0), x), 1),
        lambda x: rt.content(rt.cellfun(lambda _: x, rt.cell(1), "UniformOutput", False), 1),
        lambda x: rt.assign_field(None, x, "a")["a"],
        lambda x: rt.struct("a", x)["a"],
    ],
)
def test_containers_keep_their_own_copy(store):
    x = np.zeros((2, 2))
    assert not np.shares_memory(store(x), x)


def test_a_handle_may_give_a_tuple_or_be_told_how_many():
    assert rt.feval(lambda: (1, 2)) == 1
    assert rt.feval(lambda *, nargout=1: (nargout,) * 3, nargout=2) == (2, 2)
    with pytest.raises(rt.Error, match="too many outputs"):
        rt.feval(lambda: 1, nargout=2)
    assert rt.func2str(rt.handle(lambda x: x, "@(x) x")) == "@(x) x"


def test_a_catch_gets_the_error_but_never_swallows_what_is_unsupported():
    with pytest.raises(rt.Error) as raised:
        rt.print_usage()
    assert rt.caught(raised.value)["identifier"] == "Octave:invalid-fun-call"
    assert rt.lasterr() == raised.value.message
    with pytest.raises(rt.Unsupported) as refused:
        rt.mean([1, 2], "omitnan")
    with pytest.raises(rt.Unsupported):
        rt.caught(refused.value)


def test_warnings_go_to_stderr_unless_they_are_off(capsys):
    rt.warning("off", "Octave:singular-matrix")
    rt.inv(np.zeros((2, 2)))
    rt.warning("on")
    rt.warning("a:b", "%d left", 3)
    assert capsys.readouterr() == ("", "warning: 3 left\n")
    assert rt.lastwarn(nargout=2) == ("3 left", "a:b")


def test_draws_come_from_the_source_while_it_is_set():
    asked = []

    def source(name, shape):
        asked.append((name, shape))
        return [3, 1] if name == "randperm" else np.full(shape, 0.55)

    with drawing_from(source):
        assert rt.rand() == rt.randn(1, 2)[0, 1] == 0.55
        assert rt.randperm(3, 2).tolist() == [[3, 1]]
        assert rt.randi(10) == 6
    assert asked == [("rand", (1, 1)), ("randn", (1, 2)), ("randperm", (3, 2)), ("rand", (2, 1))]
    assert rt.rand() != 0.55


def test_a_list_of_several_is_not_one_value():
    cell = rt.cell_of([1, 2])
    with pytest.raises(rt.Error, match="list of 2 values"):
        rt.content(cell, rt.ALL)
    with pytest.raises(rt.Error, match="list of 2 values"):
        rt.field(rt.struct("a", cell), "a")
