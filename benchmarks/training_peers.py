"""Other ways to train the lecture's network. Each returns the seconds from the arrays to the target cost.

They minimise `costFunction`'s objective from the same start. Never getting there counts as infinite.
"""

import math
import time
import warnings
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

import octnn
from octnn.lecture.unrolling import theta_shapes
from octnn.threads import single_threaded_blas

MOST_ITERATIONS = 600


@dataclass(frozen=True)
class Task:
    X: np.ndarray
    y: np.ndarray
    layers: list[int]
    start: np.ndarray
    target: float
    dtype: str = "float64"

    @property
    def Y(self) -> np.ndarray:
        return (self.y[:, None] == np.arange(1, self.layers[-1] + 1)).astype(self.dtype)

    @property
    def weights_and_biases(self) -> tuple[list[np.ndarray], list[np.ndarray]]:
        W, b = octnn.splitTheta(octnn.roll(self.start.astype(self.dtype), theta_shapes(self.layers)))
        return [w.T.copy() for w in W], [bias.ravel().copy() for bias in b]


class Reached(Exception):
    pass


def _timed(job) -> float:
    started = time.perf_counter()
    try:
        job()
    except Reached:
        return time.perf_counter() - started
    return math.inf


def _check(cost: float, task: Task) -> None:
    if cost <= task.target:
        raise Reached


def _scipy_lbfgs(cost_and_gradient, start: np.ndarray, task: Task) -> None:
    def checked(theta):
        cost, gradient = cost_and_gradient(theta)
        _check(cost, task)
        return float(cost), np.asarray(gradient, float)

    options = {"maxiter": MOST_ITERATIONS, "ftol": 0, "gtol": 0}
    with single_threaded_blas(scipys_own=True):
        minimize(checked, start, jac=True, method="L-BFGS-B", options=options)


def ours(task: Task) -> float:
    options = octnn.optimset("ObjectiveLimit", task.target, "MaxIter", MOST_ITERATIONS)
    started = time.perf_counter()
    model = octnn.train(task.X, task.y, task.layers[1:-1], 1, task.start, options, task.dtype)
    seconds = time.perf_counter() - started
    cost, _ = octnn.costFunction(model.thetaVec, task.layers, task.X, task.y, 1)
    return seconds if cost <= task.target * (1 + 1e-6) else math.inf


def plain(task: Task) -> float:
    """`costFunction` under SciPy's L-BFGS-B, with no preconditioning."""

    def cost(theta):
        return octnn.costFunction(theta, task.layers, task.X, task.y, 1)

    return _timed(lambda: _scipy_lbfgs(cost, task.start, task))


def pytorch(task: Task) -> float:
    import torch

    def job():
        X, Y = torch.from_numpy(task.X.astype(task.dtype, copy=False)), torch.from_numpy(task.Y)
        W, b = ([torch.from_numpy(a).requires_grad_() for a in part] for part in task.weights_and_biases)
        optimiser = torch.optim.LBFGS(
            W + b,
            max_iter=MOST_ITERATIONS,
            history_size=10,
            line_search_fn="strong_wolfe",
            tolerance_change=0,
        )

        def closure():
            optimiser.zero_grad()
            z = torch.addmm(b[0], X, W[0])
            for weights, bias in zip(W[1:], b[1:], strict=True):
                z = torch.addmm(bias, torch.sigmoid(z), weights)
            loss = torch.nn.functional.binary_cross_entropy_with_logits(z, Y, reduction="sum")
            cost = (loss + sum(w.square().sum() for w in W) / 2) / len(X)
            _check(cost.item(), task)
            cost.backward()
            return cost

        optimiser.step(closure)

    return _timed(job)


def jax_jit(task: Task) -> float:
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)

    def cost(theta, X, Y):
        a, squares, first = X, 0, 0
        for units, columns in theta_shapes(task.layers):
            Theta = theta[first : first + units * columns].reshape(columns, units)
            z = a @ Theta[1:] + Theta[0]
            a, squares, first = jax.nn.sigmoid(z), squares + jnp.sum(Theta[1:] ** 2), first + Theta.size
        return (jnp.sum(jax.nn.softplus(z) - Y * z) + squares / 2) / len(X)

    def job():
        X, Y, compiled = (
            jnp.asarray(task.X, task.dtype),
            jnp.asarray(task.Y),
            jax.jit(jax.value_and_grad(cost)),
        )
        _scipy_lbfgs(lambda theta: compiled(theta.astype(task.dtype), X, Y), task.start, task)

    return _timed(job)


def scikit_learn(task: Task) -> float:
    """Given a 0/1 matrix for y, its loss is the lecture's. Start and stop need its private methods."""
    from sklearn.neural_network import MLPClassifier

    class Network(MLPClassifier):
        def _initialize(self, *arguments):
            super()._initialize(*arguments)
            self.coefs_, self.intercepts_ = task.weights_and_biases

        def _loss_grad_lbfgs(self, *arguments):
            cost, gradient = super()._loss_grad_lbfgs(*arguments)
            _check(cost, task)
            return cost, gradient

    network = Network(
        hidden_layer_sizes=task.layers[1:-1],
        activation="logistic",
        solver="lbfgs",
        alpha=1,
        max_iter=MOST_ITERATIONS,
        tol=0,
    )
    # It is quickest with one BLAS thread, as NumPy's and SciPy's threads fight.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return _timed(lambda: network.fit(task.X.astype(task.dtype, copy=False), task.Y))


# Octave's fminunc keeps a dense Hessian and is hopeless at this size, so Octave gets a textbook L-BFGS.
OCTAVE_LBFGS = """
    started = tic;
    [J, g] = costFunction(x, layers, X, y, 1);
    S = {}; Y = {}; alpha = [];
    for iteration = 1:most
      d = -g;
      for k = numel(S):-1:1, alpha(k) = S{k}' * d; d -= alpha(k) * Y{k}; end
      if isempty(S), d /= norm(d); else d /= sumsq(Y{end}); end
      for k = 1:numel(S), d += (alpha(k) - Y{k}' * d) * S{k}; end
      for trial = 1:20
        [next, h] = costFunction(x + d, layers, X, y, 1);
        if next <= J + 1e-4 * (g' * d), break; end
        d /= 3;
      end
      bend = d' * (h - g);
      if bend > 0
        S = [S(max(1, end - 8):end), d / sqrt(bend)];
        Y = [Y(max(1, end - 8):end), (h - g) / sqrt(bend)];
      end
      x += d; J = next; g = h;
      if J <= target, break; end
    end
    seconds = merge(J <= target, toc(started), Inf);
    clear -x seconds
"""


def in_octave(octave, task: Task) -> float:
    X, x = task.X.astype(task.dtype), task.start.astype(task.dtype)
    given = {
        "X": X,
        "x": x,
        "y": task.y,
        "layers": task.layers,
        "target": task.target,
        "most": MOST_ITERATIONS,
    }
    return float(octave.run(OCTAVE_LBFGS, **given).variables["seconds"])
