"""Drawing functions, called as a port calls them where the arguments are known only at run time."""

import matplotlib
import numpy as np
import pytest

from octnn import runtime as rt
from octnn.bridge.drawing import NAMES
from octnn.runtime import plotting
from octnn.runtime.forms import Unknown
from octnn.runtime.plotting import plans, showing

X = np.arange(1.0, 5)
Z = np.outer(X, X**2)


@pytest.fixture
def plt(monkeypatch):
    matplotlib.use("agg")
    pyplot = showing.pyplot()
    monkeypatch.setattr(showing._session, "keep", None)
    pyplot.close("all")
    yield pyplot
    pyplot.close("all")


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("quiver", (Z, Z.T)),
        ("quiver", (X, X, Z, Z, 2, "r", "LineWidth", 2)),
        ("quiver3", (X, X, X, X, X, X)),
        ("patch", (X, X**2, "g", "FaceAlpha", 0.5)),
        ("patch", (X, X**2, rt.row([1, 0, 0]))),
        ("polar", (X, X, "r")),
        ("pie", (X, rt.row([0, 1, 0, 0]), rt.cell_of([*"abcd"]))),
        ("spy", (np.eye(3),)),
        ("stem3", (X, X, X)),
        ("surfl", (Z,)),
        ("surf", (X, X, Z, Z, "FaceColor", "interp", "FaceLighting", "phong")),
        ("imshow", (Z / 64, "InitialMagnification", 200)),
    ],
)
def test_a_chart_is_drawn(plt, name, arguments):
    getattr(plotting, name)(*arguments)
    plotting.daspect(rt.row([1, 1, 1]))
    plt.gcf().canvas.draw()
    assert plt.gca().has_data()


def test_arrows_keep_their_length_at_scale_0(plt):
    drawn = plotting.quiver(1, 2, 3, 4, 0, nargout=1)
    assert (drawn.X, drawn.Y, drawn.U, drawn.V, drawn.scale) == (1, 2, 3, 4, 1)


def test_a_full_curvature_makes_an_ellipse(plt):
    drawn = plotting.rectangle("Position", rt.row([0, 0, 4, 2]), "Curvature", rt.row([1, 1]), nargout=1)
    x, y = drawn.get_xy().T
    assert np.allclose(((x - 2) / 2) ** 2 + (y - 1) ** 2, 1)


def test_a_function_is_drawn_between_its_limits(plt):
    plotting.fplot(np.sin, rt.row([0, 3]), "r")
    x, y = plt.gca().lines[0].get_data()
    assert (x[0], x[-1]) == (0, 3) and np.allclose(y, np.sin(x))


def test_get_reads_what_set_wrote(plt):
    axes = plotting.axes("Position", rt.row([0.25, 0.25, 0.5, 0.5]), nargout=1)
    plotting.set(axes, "YLim", rt.row([2, 5]), "CameraViewAngle", 7)
    plotting.set(plotting.get(axes, "Title"), "String", "a")
    assert plotting.get(axes, "ylim").tolist() == [[2, 5]] and axes.get_title() == "a"
    assert plotting.get(axes, "Position").tolist() == [[0.25, 0.25, 0.5, 0.5]]


def test_a_contour_matrix_serves_only_for_labels(plt):
    table, drawn = plotting.contour(Z, nargout=2)
    plotting.clabel(table, drawn)
    assert plt.gca().texts
    with pytest.raises(rt.Unsupported):
        rt.index(table, 1)


@pytest.mark.parametrize(
    ("name", "arguments", "dropped"),
    [
        (
            "plot",
            [Unknown("x"), Unknown("y"), "Clipping", "off", "Color", Unknown("c")],
            ["plot's property 'Clipping'"],
        ),
        ("set", [Unknown("h", "axes"), "CameraPosition", Unknown("p")], ["set's property 'CameraPosition'"]),
        ("axis", ["vis3d"], ["axis vis3d"]),
        ("camlight", [], ["camlight"]),
        ("plot", [X, "LineWidth", 2], []),
    ],
)
def test_what_is_left_out_is_noted(name, arguments, dropped):
    assert [note.partition(" changes")[0] for note in plans.notes(name, arguments)] == dropped


def test_octave_has_a_stand_in_for_each():
    assert plotting.PLANS.keys() - set(NAMES) == {"get", "set", "hist"}


def test_handles_are_told_apart(plt):
    axes = plotting.gca()
    assert (
        rt.isaxes(axes)
        and rt.ishandle(axes)
        and rt.isfigure(1)
        and not rt.isfigure(axes)
        and not rt.isaxes(1)
    )
