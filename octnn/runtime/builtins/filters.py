"""Designing and applying filters."""

import numpy as np
from scipy import fft, signal

from octnn.runtime.arguments import call, oriented_like, reals, series
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.forms import only_options
from octnn.runtime.registry import builtin
from octnn.runtime.values import (
    Array,
    Value,
    along,
    doubles,
    is_vector,
    matrix,
    number,
    shape_of,
    vector,
    whole,
)

_BANDS = {
    "low": "lowpass",
    "high": "highpass",
    "stop": "bandstop",
    "bandpass": "bandpass",
    "pass": "bandpass",
}


def _design(name: str, ripples: int) -> None:
    @builtin(
        name,
        returns="double row; double row",
        outputs=2,
        fresh=True,
        package="signal",
        check=only_options(*_BANDS, "s", "z"),
    )
    def design(order: Value, first: Value, *others: Value) -> Value:
        arguments = (first, *others)
        edges, words = vector(reals(name, arguments[ripples])), arguments[ripples + 1 :]
        is_stop = "high" in words or "stop" in words
        band = (("lowpass", "highpass"), ("bandpass", "bandstop"))[edges.size > 1][is_stop]
        b, a = getattr(signal, name)(
            whole(order), *map(number, arguments[:ripples]), edges.squeeze(), band, "s" in words
        )
        return b[None], a[None]


_design("butter", 0)
_design("cheby1", 1)


def _signals(name: str, x: Value) -> tuple[Array, int]:
    return along(doubles(x, name))


@builtin(returns="real like3", fresh=True, package="signal")
def filtfilt(b: Value, a: Value, x: Value) -> Array:
    above, below = series("filtfilt", b), series("filtfilt", a)
    size = max(above.size, below.size)
    above, below = (np.pad(each, (0, size - each.size)) for each in (above, below))
    return signal.filtfilt(above, below, *_signals("filtfilt", x), padlen=3 * (size - 1))


_SCALES = ("none", "biased", "unbiased", "coeff")


@builtin(
    returns="real matrix; double row", outputs=2, fresh=True, package="signal", check=only_options(*_SCALES)
)
def xcorr(x: Value, *others: Value) -> Value:
    scale = next((each.lower() for each in others if isinstance(each, str)), "none")
    numbers = [each for each in others if not isinstance(each, str) and 0 not in shape_of(each)]
    y = numbers.pop(0) if numbers and matrix(numbers[0]).size > 1 else x
    if not is_vector(shape_of(x)):
        raise Unsupported("xcorr of a matrix")
    a, b = series("xcorr", x), series("xcorr", y)
    size = max(a.size, b.size)
    if scale != "none" and a.size != b.size:
        raise Error("xcorr: SCALE must be 'none' for vectors of different lengths")
    reach = whole(numbers[0]) if numbers else size - 1
    lags = np.arange(-reach, reach + 1)
    sums = signal.correlate(*(np.pad(each, (0, size - each.size)) for each in (a, b)))
    divisors = {
        "none": 1,
        "biased": size,
        "unbiased": np.maximum(size - abs(lags), 1),
        "coeff": np.linalg.norm(a) * np.linalg.norm(b),
    }
    return oriented_like(np.pad(sums, reach)[lags + size - 1 + reach] / divisors[scale], x), lags[None]


@builtin(returns="number array", fresh=True, package="signal")
def hilbert(x: Value) -> Array:
    a, axis = _signals("hilbert", reals("hilbert", x))
    return signal.hilbert(a, axis=axis)


def _cosine_transform(name: str) -> None:
    @builtin(name, returns="real array", fresh=True, package="signal")
    def transform(x: Value, n: Value = None) -> Array:
        a, axis = _signals(name, x)
        return getattr(fft, name)(a, n=None if n is None else whole(n), axis=axis, norm="ortho")


_cosine_transform("dct")
_cosine_transform("idct")


@builtin(returns="same array", fresh=True, package="signal")
def downsample(x: Value, n: Value, offset: Value = 0) -> Array:
    a, axis = along(matrix(x))
    return a.take(range(whole(offset), a.shape[axis], whole(n)), axis)


@builtin(returns="real matrix", fresh=True, package="signal")
def upsample(x: Value, n: Value, offset: Value = 0) -> Array:
    a, axis = _signals("upsample", x)
    spread = np.zeros((a.shape[axis] * whole(n), a.shape[1 - axis]), a.dtype)
    spread[whole(offset) :: whole(n)] = a.T if axis else a
    return spread.T if axis else spread


@builtin(returns="real reduced-dim", fresh=True, package="signal")
def rms(x: Value, *dim: Value) -> Value:
    return call("sqrt", call("meansq", x, *dim))


@builtin(returns="double column", fresh=True, package="signal")
def kaiser(n: Value, shape: Value = 0.5) -> Array:
    return np.kaiser(whole(n), number(shape))


@builtin("rectwin", "boxcar", returns="double column", fresh=True, package="signal")
def rectwin(n: Value) -> Array:
    return np.ones(whole(n))


@builtin(returns="double column", fresh=True, package="signal")
def triang(n: Value) -> Array:
    return signal.windows.triang(whole(n))


@builtin(returns="double like", fresh=True, package="signal")
def sawtooth(t: Value, width: Value = 1) -> Array:
    return signal.sawtooth(reals("sawtooth", t), number(width))


@builtin(returns="double like", fresh=True, package="signal")
def square(t: Value, percent: Value = 50) -> Array:
    return np.where(reals("square", t) / (2 * np.pi) % 1 < number(percent) / 100, 1.0, -1.0)
