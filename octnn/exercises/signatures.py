"""The functions of the lecture and porting tracks, described as the catalogue describes the course's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from octnn.course import Case, CourseFunction, Variable, makers, meaning
from octnn.course.catalogue import LAMBDA, X, column, count, scalar
from octnn.course.draw import Draw
from octnn.course.makers import Arguments
from octnn.exercises.solutions.lectures import backPropagation


def _layer_sizes(d: Draw) -> tuple[int, ...]:
    return (d.n, d.K + 1, d.h + 2, 2) if d.step else (1, 3, 2, 2)


def _three_matrices(d: Draw) -> Arguments:
    sizes = _layer_sizes(d)
    return tuple(d.real(sizes[layer + 1], sizes[layer] + 1) for layer in range(3))


def _numbered(d: Draw, length: int) -> np.ndarray:
    """In the case that is shown, each entry is its own position, which shows where it ended up."""
    return d.real(length) if d.step else np.arange(1.0, length + 1).reshape(-1, 1)


def _unrolled(d: Draw) -> Arguments:
    return _numbered(d, sum(matrix.size for matrix in _three_matrices(d))), *_layer_sizes(d)


def _quiz(d: Draw) -> Arguments:
    rows1, columns1 = d.rng.choice(np.arange(3, 11), 2, replace=False).tolist()
    return _numbered(d, rows1 * columns1 + d.K * d.n + d.h), rows1, columns1, d.n, d.K


def _two_layers(d: Draw) -> Arguments:
    m = d.m if d.step else 4
    hidden, outputs = (d.h, d.K) if d.step else (3, 2)
    return d.real(hidden, d.n), d.real(hidden), d.real(outputs, hidden), d.real(outputs), d.real(d.n, m)


def _one_layer(d: Draw) -> Arguments:
    W, b, _, _, examples = _two_layers(d)
    return W, b, examples, int(d.rng.integers(2, examples.shape[1]))


def _network(d: Draw) -> Arguments:
    weights, _, *rest = makers.network(d)
    return weights, *rest


def _claimed_gradient(d: Draw) -> Arguments:
    """A large epsilon sets the two-sided estimate apart from the true gradient, and from other estimates."""
    network = _network(d)
    return *network, d.real(len(network[0]), scale=0.3), d.positive(0.05, 0.2)


def _training(d: Draw) -> Arguments:
    examples, y, K, _ = makers.one_vs_all(d)
    return d.real(4 * (d.n + 1) + K * 5, scale=0.5), 4, K, examples, y, d.positive(0.08, 0.15)


def _trained(case: Case, outputs: Sequence[Any]) -> list[str]:
    """A network has many minima, and any of them will do."""
    start, hidden, K, examples, y, lambda_ = case
    shapes = meaning.shape_complaints("optTheta", outputs[0], start.shape)
    if complaints := shapes + meaning.shape_complaints("jval", outputs[1], ()):
        return complaints
    theta, hidden = np.ravel(outputs[0]), int(hidden)
    cost, gradient = backPropagation(theta, hidden, int(K), examples, y.ravel(), lambda_)
    if abs(gradient).max() > 3e-3:
        return [
            f"optTheta is no minimum, as the gradient there still reaches {abs(gradient).max():.2g}: "
            "does fminunc get the gradient, the lambda passed in, and enough iterations?"
        ]
    if np.ptp(theta[: hidden * (examples.shape[1] + 1)].reshape(-1, hidden), axis=1).max() < 1e-9:
        return ["all the hidden units ended up the same: did training start at initialTheta?"]
    if not np.isclose(np.ravel(outputs[1])[0], cost, rtol=1e-6):
        return [f"jval should be the cost at optTheta, which is {cost:.6g}"]
    return []


def _matrix(name: str, rows: str, columns: str) -> Variable:
    return Variable(name, (rows, columns))


THETAS = tuple(_matrix(f"Theta{layer}", f"s{layer + 1}", f"s{layer}+1") for layer in (1, 2, 3))
UNROLLED = column("thetaVec", "N")
EXAMPLES = _matrix("X", "n", "m")
LAYERS = _matrix("W1", "h", "n"), column("b1", "h"), _matrix("W2", "K", "h"), column("b2", "K"), EXAMPLES
PASS = _matrix("Z1", "h", "m"), _matrix("A1", "h", "m"), _matrix("Z2", "K", "m"), _matrix("A2", "K", "m")
WEIGHTS = Variable(
    "thetaVec",
    ("hidden*(n+1)+K*(hidden+1)", 1),
    bias=lambda case: meaning.network_biases(case[3].shape[1], int(case[1]), int(case[2])),
)
NETWORK = count("hidden"), count("K"), X, Variable("y", ("m", 1), "labels", "K"), LAMBDA

# fmt: off
LECTURES = (
    CourseFunction("lectures", "unrollThetas", THETAS, (UNROLLED,), _three_matrices),
    CourseFunction("lectures", "rollThetas", (UNROLLED, *map(count, ("s1", "s2", "s3", "s4"))), THETAS,
                   _unrolled),
    CourseFunction("lectures", "sliceQuiz",
                   (column("DVec", "N"), *map(count, ("rows1", "columns1", "rows2", "columns2"))),
                   (_matrix("D2", "rows2", "columns2"),), _quiz),
    CourseFunction("lectures", "forwardLoop", LAYERS, PASS, _two_layers),
    CourseFunction("lectures", "forwardVectorised", LAYERS, PASS, _two_layers),
    CourseFunction("lectures", "columnByColumn",
                   (_matrix("W", "h", "n"), column("b", "h"), EXAMPLES, count("i")),
                   (_matrix("terms", "h", "n"), column("z", "h"), _matrix("Z", "h", "m")), _one_layer),
    CourseFunction("lectures", "networkCost", (WEIGHTS, *NETWORK), (scalar("jval"),), _network),
    CourseFunction("lectures", "backPropagation", (WEIGHTS, *NETWORK),
                   (scalar("jval"), replace(WEIGHTS, name="gradientVec")), _network),
    CourseFunction("lectures", "gradientCheck",
                   (WEIGHTS, *NETWORK, replace(WEIGHTS, name="DVec"), scalar("epsilon")),
                   (replace(WEIGHTS, name="gradApprox", tolerance=1e-9), scalar("difference")),
                   _claimed_gradient, case_count=2),
    CourseFunction("lectures", "trainNetwork", (replace(WEIGHTS, name="initialTheta"), *NETWORK),
                   (replace(WEIGHTS, name="optTheta"), scalar("jval")), _training,
                   case_count=2, properties=_trained),
)
# fmt: on


def _whole(d: Draw, low: int, high: int, rows: int, columns: int = 1) -> np.ndarray:
    return d.rng.integers(low, high, (rows, columns)).astype(float)


def _close_fit(d: Draw) -> Arguments:
    """Each y lies near its own fit, and so a miss against another example's fit stands out."""
    examples, w = d.real(d.m, d.n), d.real(d.n)
    examples[0] = 5 * np.sign(w.T)
    return examples, w, (examples @ w + d.real(d.m, scale=0.2)).round(2)


def _pictures(d: Draw) -> Arguments:
    picture, shadow = d.rng.integers(20, 236, (2, d.n, d.h), dtype=np.uint8)
    shadow[0, :2] = picture[0, 0] + 15, picture[0, 1] - 15
    return picture, shadow


def _amounts(d: Draw) -> Arguments:
    ties = np.array([[5.0], [15], [-25]]) + 20 * _whole(d, 0, 9, 1) * [[1], [1], [-1]]
    return (d.rng.permutation(np.vstack([ties, _whole(d, -99, 99, d.K)])),)


def _travel(case: Case, point: Any) -> float:
    return float(np.sqrt(1 + ((case[0] - np.ravel(point)) ** 2).sum(axis=1)).sum())


def _port(
    name: str, parameters: Sequence[Variable], outputs: Sequence[Variable], make: Any
) -> CourseFunction:
    return CourseFunction("porting", name, tuple(parameters), tuple(outputs), make)


# fmt: off
PORTING = (
    _port("weeklyTotals", [column("daily", "7*weeks")], [column("totals", "weeks")],
          lambda d: (_whole(d, 1, 99, 7 * d.n),)),
    _port("worstMiss", [X, column("w", "n"), column("y", "m")], [scalar("worst")], _close_fit),
    _port("presentValue", [scalar("payment"), scalar("rate"), count("years")], [scalar("value")],
          lambda d: (d.positive(50, 200), d.positive(0.02, 0.09), d.K)),
    _port("cheapestShop", [_matrix("prices", "shops", "n"), column("basket", "n")],
          [Variable("shop", (), "indices", "shops"), scalar("bill")],
          lambda d: (abs(d.real(d.h, d.n, 9)), abs(d.real(d.n, scale=5)))),
    _port("capOutliers", [column("readings", "m"), scalar("limit")], [column("capped", "m")],
          lambda d: (np.vstack([d.real(d.K, scale=5), [[7.5], [-8.5]]]), d.positive())),
    _port("nearestRotation", [_matrix("A", "m", "n")], [_matrix("Q", "m", "n")],
          lambda d: (d.real(d.m, d.n + 1),)),
    _port("darken", [_matrix("picture", "m", "n"), _matrix("shadow", "m", "n")],
          [_matrix("darker", "m", "n")], _pictures),
    _port("standardError", [_matrix("samples", "m", "n")], [column("errors", "n")], makers.features),
    _port("decayStep", [column("theta", "n"), column("grad", "n"), scalar("alpha"), scalar("decay")],
          [column("next", "n")], lambda d: (d.real(d.h), d.real(d.h), d.positive(0.1, 0.5), d.positive())),
    _port("twoStepChances", [_matrix("counts", "n", "n")], [_matrix("chances", "n", "n")],
          lambda d: (_whole(d, 1, 20, d.K, d.K),)),
    _port("trapezoidArea", [column("heights", "m"), scalar("width")], [scalar("total")],
          lambda d: (abs(d.real(d.m)), d.positive())),
    _port("nearestTen", [column("amounts", "m")], [column("rounded", "m")], _amounts),
    _port("aboveAverage", [_matrix("marks", "m", "n")], [column("wins", "m")],
          lambda d: (d.real(d.m, d.n, 9) + 25 * np.arange(1, d.n + 1),)),
    _port("meetingPoint", [_matrix("homes", "m", "n")],
          [Variable("point", ("n", 1), objective=_travel, tolerance=1e-7)],
          lambda d: (makers.features(d)[0] + 10 * np.arange(1, d.n + 1),)),
    _port("entropyBits", [column("counts", "m")], [scalar("bits")],
          lambda d: (d.rng.permutation(np.vstack([_whole(d, 1, 30, d.h), [[0]]])),)),
)
# fmt: on


def _at_any_scale(d: Draw) -> Arguments:
    examples, y, validation, yval = makers.chequered_classes(d)
    scale = (1, 0.1, 100)[d.step]
    return examples * scale, y, validation * scale, yval


def for_practice(function: CourseFunction) -> CourseFunction:
    """The course lets learners write down its data set's C and sigma. Here no one pair fits all cases."""
    if function.name == "dataset3Params":
        return replace(function, make=_at_any_scale, case_count=3)
    return function
