"""Primes, divisors and factorials."""

import functools
import math

import numpy as np

from octnn.runtime.classes import convert
from octnn.runtime.errors import Error
from octnn.runtime.operators import arithmetic
from octnn.runtime.registry import Function, builtin
from octnn.runtime.values import Array, Value, floating, number, numeric, whole


def _wholes(name: str, x: Value, least: float = -math.inf) -> Array:
    a = numeric(x)
    if (a != np.floor(a)).any() or (a < least).any():
        raise Error(f"{name}: all values must be {'non-negative ' * (least == 0)}integers")
    return a


@builtin(returns="real like", fresh=True)
def factorial(x: Value) -> Array:
    a = _wholes("factorial", x, 0)
    table = np.array([*map(float, map(math.factorial, range(171))), math.inf])
    return convert(table[np.minimum(a.astype(float), 171).astype(int)], floating(a).dtype)


def _divisors(name: str, function: Function) -> None:
    def of_pair(x: Value, y: Value) -> Value:
        return arithmetic(
            lambda a, b: function(a.astype(int), b.astype(int)).astype(a.dtype), name, name, x, y
        )

    @builtin(name, returns="real broadcast", fresh=True)
    def apply(x: Value, y: Value, *more: Value) -> Value:
        return functools.reduce(of_pair, [_wholes(name, each) for each in (x, y, *more)])


_divisors("gcd", np.gcd)
_divisors("lcm", np.lcm)


def _primes_to(limit: int) -> Array:
    is_prime = np.arange(max(limit + 1, 0)) > 1
    for n in range(2, math.isqrt(max(limit, 0)) + 1):
        if is_prime[n]:
            is_prime[n * n :: n] = False
    return np.flatnonzero(is_prime)


@builtin(returns="real matrix", fresh=True)
def primes(n: Value) -> Array:
    return convert(_primes_to(math.floor(number(n)))[None].astype(float), numeric(n).dtype)


@builtin(returns="bool like", fresh=True)
def isprime(x: Value) -> Array:
    a = _wholes("isprime", x, 0).astype(int)
    result = a > 1
    for prime in _primes_to(math.isqrt(a.max(initial=0))):
        result &= (a % prime != 0) | (a == prime)
    return result


@builtin(returns="real matrix", fresh=True)
def factor(n: Value) -> Array:
    left, found = whole(_wholes("factor", n, 0)), []
    for prime in _primes_to(math.isqrt(left)).tolist():
        while left % prime == 0:
            found.append(prime)
            left //= prime
    return convert(np.array([found + [left] * (left > 1 or not found)], float), numeric(n).dtype)
