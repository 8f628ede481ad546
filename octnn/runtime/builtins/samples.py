"""Distances between observations, and more kinds of mean."""

import numpy as np

from octnn.runtime.arguments import call, reals
from octnn.runtime.errors import Unsupported
from octnn.runtime.forms import only_options
from octnn.runtime.registry import builtin
from octnn.runtime.values import Array, Value, doubles, is_vector, matrix, number, vector

_METRICS = {
    name: name for name in ("euclidean", "cityblock", "cosine", "correlation", "hamming", "minkowski")
}
_METRICS |= {"chebychev": "chebyshev", "mahalanobis": "mahalanobis", "seuclidean": "seuclidean"}
_BETWEEN_SETS = {
    "euclidean": "euclidean",
    "sqeuclidean": "sqeuclidean",
    "cosine": "cosine",
    "l1": "cityblock",
}


def _table(name: str, x: Value) -> Array:
    return reals(name, doubles(x, name))


@builtin(returns="double matrix", fresh=True, package="statistics", check=only_options(*_BETWEEN_SETS, "L1"))
def pdist2(x: Value, y: Value, metric: Value = "euclidean") -> Array:
    from scipy.spatial import distance

    return distance.cdist(_table("pdist2", x), _table("pdist2", y), _BETWEEN_SETS[metric.lower()])


@builtin(returns="double row", fresh=True, package="statistics", check=only_options(*_METRICS))
def pdist(x: Value, metric: Value = "euclidean", power: Value = None) -> Array:
    from scipy.spatial import distance

    if not isinstance(metric, str) or (power is not None and metric != "minkowski"):
        raise Unsupported("this form of pdist")
    options = {} if power is None else {"p": number(power)}
    return distance.pdist(_table("pdist", x), _METRICS[metric.lower()], **options)[None]


@builtin(returns="double matrix", fresh=True, package="statistics")
def squareform(x: Value) -> Array:
    from scipy.spatial import distance

    a = _table("squareform", x)
    return (
        distance.squareform(vector(a)) if is_vector(a.shape) else distance.squareform(a.T, checks=False)[None]
    )


@builtin(returns="number reduced-dim", fresh=True, package="statistics", check=only_options(after=1))
def geomean(x: Value, *dim: Value) -> Value:
    return call("exp", call("mean", call("log", x), *dim))


@builtin(returns="real reduced-dim", fresh=True, package="statistics", check=only_options(after=1))
def harmmean(x: Value, *dim: Value) -> Value:
    return call("rdivide", 1, call("mean", call("rdivide", 1, x), *dim))


@builtin(returns="real reduced-dim", fresh=True, package="statistics", check=only_options(after=1))
def nansum(x: Value, *dim: Value) -> Value:
    a = doubles(x, "nansum")
    return call("sum", np.where(np.isnan(a), 0, a), *dim)


def _extreme(name: str) -> None:
    @builtin(f"nan{name}", returns="closed array; whole array", outputs=2, fresh=True, package="statistics")
    def extreme(x: Value, *others: Value, nargout: int = 1) -> Value:
        return call(name, x, *others, nargout=max(nargout, 1))


_extreme("max")
_extreme("min")


@builtin(returns="double column; double matrix; double column", outputs=3, fresh=True, package="statistics")
def regress(y: Value, x: Value, alpha: Value = 0.05) -> Value:
    design, targets = _table("regress", x), vector(_table("regress", y))
    if np.isnan(design).any() or np.isnan(targets).any():
        raise Unsupported("regress with missing values")
    inverse, freedom = matrix(call("pinv", design)), len(design) - design.shape[1]
    residuals = targets - design @ (slopes := inverse @ targets)
    errors = np.sqrt(residuals @ residuals / freedom * (inverse**2).sum(1))
    margins = call("tinv", 1 - number(alpha) / 2, freedom) * errors
    return slopes, np.column_stack([slopes - margins, slopes + margins]), residuals
