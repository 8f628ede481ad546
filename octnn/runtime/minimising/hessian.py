"""The BFGS estimate of a Hessian (Nocedal and Wright, Numerical Optimization, 6.1 and 18.3)."""

import math

import numpy as np

from octnn.runtime.values import Array, Double

_LEAST_CURVATURE = 0.2  # Powell's damping keeps this share of the curvature along a step
_ALWAYS_FULL = 100  # up to this size, a full matrix is the faster from the start


def norm(v: Array) -> Double:
    square = v.dot(v)
    return square**0.5 if 1e-290 < square < 1e290 else Double(math.hypot(*v))


class _Full:
    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix
        self.times, self.transposed_times = matrix.dot, matrix.T.dot

    def plus_outer(self, left: Array, right: Array) -> "_Full":
        self.matrix += left[:, None].dot(right[None])
        return self

    def full(self) -> Array:
        return self.matrix


class _IdentityPlusOuters:
    """I + left' * right, with a row in each for every update: memory grows only with the updates."""

    def __init__(self, size: int) -> None:
        self.store = np.empty((2, 8, size))
        self.left, self.right = self.store[:, :0]

    def times(self, v: Array) -> Array:
        return v + self.right.dot(v).dot(self.left)

    def transposed_times(self, v: Array) -> Array:
        return v + self.left.dot(v).dot(self.right)

    def plus_outer(self, left: Array, right: Array) -> "_Square":
        count, size = self.left.shape
        if 2 * count >= size:
            return _Full(self.full()).plus_outer(left, right)
        if count == self.store.shape[1]:
            self.store = np.empty((2, 2 * count, size))
            self.store[0, :count], self.store[1, :count] = self.left, self.right
        self.store[0, count], self.store[1, count] = left, right
        self.left, self.right = self.store[:, : count + 1]
        return self

    def full(self) -> Array:
        matrix = self.left.T.dot(self.right)
        matrix.flat[:: len(matrix) + 1] += 1
        return matrix


_Square = _Full | _IdentityPlusOuters


def _identity(size: int) -> _Square:
    return _Full(np.eye(size)) if size <= _ALWAYS_FULL else _IdentityPlusOuters(size)


class Hessian:
    """root' * root, at first the identity.

    A square root cannot turn indefinite by rounding. It is not triangular, so its inverse is kept beside it:
    an update adds one outer product to each, and nothing is ever factorised.
    """

    def __init__(self, size: int) -> None:
        self.root, self.inverse_root = _identity(size), _identity(size)
        self._diagonal = np.ones(size)

    def length(self, v: Array) -> Double:
        """sqrt(v' * H * v)."""
        return norm(self.root.times(v))

    def solve(self, v: Array) -> Array:
        return self.inverse_root.times(self.inverse_root.transposed_times(v))

    def update(self, step: Array, gradient_change: Array) -> None:
        image = self.root.times(step)
        length = norm(image)
        image /= length
        old = self.root.transposed_times(image)  # H * step / length
        new = gradient_change / length
        curvature = step.dot(new) / length  # the function's along the step, as a multiple of the estimate's
        if curvature < _LEAST_CURVATURE:
            new = old + (new - old) * ((1 - _LEAST_CURVATURE) / (1 - curvature))
            curvature = _LEAST_CURVATURE
        stretch = curvature**0.5
        new /= stretch
        # H gains new * new' and loses old * old'.
        self.root = self.root.plus_outer(image, new - old)
        self.inverse_root = self.inverse_root.plus_outer(
            step / (length * stretch), image - self.inverse_root.transposed_times(new)
        )
        if not isinstance(self.root, _Full):
            self._diagonal += (new - old) * (new + old)

    def diagonal(self) -> Array:
        if isinstance(self.root, _Full):
            return np.square(self.root.matrix).sum(axis=0)
        return np.maximum(self._diagonal, 0)

    def full(self) -> Array:
        root = self.root.full()
        return root.T.dot(root)
