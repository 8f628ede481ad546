"""Probability distributions."""

import math

import numpy as np

from octnn.runtime.arguments import call, given, in_precision_of, of_one_size, reals
from octnn.runtime.control import truth
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.registry import Function, builtin
from octnn.runtime.values import Array, Value, matrix, sizes, vector, whole

# The name in scipy.stats, the defaults of the parameters (None for none), and SciPy's arguments for them.
_FAMILIES: dict[str, tuple[str, tuple[float | None, ...], Function]] = {
    "beta": ("beta", (None, None), lambda a, b: (a, b)),
    "bino": ("binom", (None, None), lambda n, p: (n, p)),
    "chi2": ("chi2", (None,), lambda n: (n,)),
    "exp": ("expon", (1,), lambda mean: (0, mean)),
    "f": ("f", (None, None), lambda m, n: (m, n)),
    "gam": ("gamma", (None, None), lambda shape, scale: (shape, 0, scale)),
    "geo": ("geom", (None,), lambda p: (p, -1)),
    "hyge": ("hypergeom", (None, None, None), lambda total, marked, drawn: (total, marked, drawn)),
    "logn": ("lognorm", (0, 1), lambda mu, sigma: (sigma, 0, np.exp(mu))),
    "nbin": ("nbinom", (None, None), lambda n, p: (n, p)),
    "norm": ("norm", (0, 1), lambda mu, sigma: (mu, sigma)),
    "poiss": ("poisson", (None,), lambda rate: (rate,)),
    "t": ("t", (None,), lambda n: (n,)),
    "unid": ("randint", (None,), lambda n: (1, n + 1)),
    "unif": ("uniform", (0, 1), lambda low, high: (low, high - low)),
    "wbl": ("weibull_min", (1, 1), lambda scale, shape: (shape, 0, scale)),
}


def _evaluated(family: Value, ending: str, x: Array, parameters: tuple[Array, ...]) -> Array:
    is_discrete = hasattr(family, "pmf")
    if ending == "inv" and is_discrete:  # SciPy's quantile 0 lies below the support.
        return np.maximum(family.ppf(x, *parameters), family.support(*parameters)[0])
    method = {"pdf": "pmf" if is_discrete else "pdf", "inv": "ppf"}.get(ending, ending)
    found = getattr(family, method)(x, *parameters)
    if ending == "pdf" and family.name != "norm" and (np.isinf(x) | np.isinf(found)).any():
        raise Unsupported("a density at infinity, or an infinite one,")
    return found


def _function(prefix: str, ending: str) -> None:
    name, (scipy_name, defaults, translated) = prefix + ending, _FAMILIES[prefix]

    @builtin(name, returns="real widest", fresh=True, package="statistics")
    def apply(x: Value, *parameters: Value) -> Array:
        from scipy import stats

        is_upper = ending == "cdf" and bool(parameters) and str(parameters[-1]).lower() == "upper"
        parameters = parameters[: len(parameters) - is_upper]
        filled = (*parameters, *defaults[len(parameters) :])
        if len(filled) > len(defaults) or any(each is None or isinstance(each, str) for each in filled):
            raise Unsupported(f"this form of {name}")
        at, *arrays = of_one_size(name, *[reals(name, each) for each in (x, *filled)])
        found = _evaluated(getattr(stats, scipy_name), "sf" if is_upper else ending, at, translated(*arrays))
        if (
            np.isnan(found)
            & ~np.isnan(at + sum(arrays))
            & np.any([(a == 0) | np.isinf(a) for a in arrays], 0)
            & (ending != "inv")
        ).any():
            raise Unsupported(f"{name} of a degenerate distribution")
        return in_precision_of(found, x, *parameters)


for _prefix in _FAMILIES:
    for _ending in ("pdf", "cdf", "inv"):
        if _prefix + _ending != "unidinv":  # The package rounds it down, which is no quantile.
            _function(_prefix, _ending)


def _draws(name: str, like: Array) -> Array:
    return matrix(call(name, np.array([like.shape], float)))


def _gammas(shape: Array) -> Array:
    return matrix(call("randg", shape))


def _sampler(name: str, count: int, is_valid: Function, draw: Function) -> None:
    """Each makes the draws that the package makes, so that a comparison can share them."""

    @builtin(name, returns=f"real sized{count + 1}", effects=True, fresh=True, package="statistics")
    def sample(first: Value, *others: Value) -> Array:
        parameters, size = (first, *others)[:count], others[count - 1 :]
        if len(parameters) < count:
            raise Error(f"Invalid call to {name}")
        arrays = [reals(name, each) for each in parameters]
        arrays = [*of_one_size(name, *arrays, *([np.empty(sizes(size))] if size else []))[:count]]
        if not (is_valid(*arrays) & np.isfinite(sum(arrays))).all():
            raise Unsupported(f"{name} with a parameter outside its range")
        return in_precision_of(draw(*arrays), *parameters)


def _beta(a: Array, b: Array) -> Array:
    first = _gammas(a)
    return first / (first + _gammas(b))


def _binomial(n: Array, p: Array) -> Array:
    if np.unique(n).size > 1 or np.unique(p).size > 1:
        raise Unsupported("binornd with arrays of parameters")
    hits = matrix(call("rand", n.max(initial=0), n.size)) < vector(p)
    return hits.sum(0).astype(float).reshape(n.shape, order="F")


_sampler("normrnd", 2, lambda _, sigma: sigma >= 0, lambda mu, sigma: mu + sigma * _draws("randn", mu))
_sampler(
    "lognrnd", 2, lambda _, sigma: sigma >= 0, lambda mu, sigma: np.exp(mu + sigma * _draws("randn", mu))
)
_sampler("unifrnd", 2, np.less_equal, lambda low, high: low + (high - low) * _draws("rand", low))
_sampler("unidrnd", 1, lambda n: (n > 0) & (n % 1 == 0), lambda n: np.ceil(_draws("rand", n) * n))
_sampler("exprnd", 1, lambda mean: mean > 0, lambda mean: _draws("rande", mean) * mean)
_sampler("gamrnd", 2, lambda a, b: (a > 0) & (b > 0), lambda a, b: b * _gammas(a))
_sampler("chi2rnd", 1, lambda n: n > 0, lambda n: 2 * _gammas(n / 2))
_sampler("betarnd", 2, lambda a, b: (a > 0) & (b > 0), _beta)
_sampler("trnd", 1, lambda n: n > 0, lambda n: _draws("randn", n) / np.sqrt(2 * _gammas(n / 2) / n))
_sampler("poissrnd", 1, lambda rate: rate >= 0, lambda rate: call("randp", rate))
_sampler("binornd", 2, lambda n, p: (n >= 0) & (n % 1 == 0) & (p >= 0) & (p <= 1), _binomial)


def _factor(name: str, covariance: Value, size: int) -> Array:
    table = reals(name, covariance)
    if table.shape != (size, size):
        raise Unsupported(f"{name} with a covariance that is not one square matrix")
    try:
        return np.linalg.cholesky(table, upper=True)
    except np.linalg.LinAlgError:
        raise Unsupported(f"{name} with a covariance that is not positive definite") from None


@builtin(returns="double matrix", effects=True, fresh=True, package="statistics")
def mvnrnd(mu: Value, covariance: Value, count: Value = None) -> Array:
    means = reals("mvnrnd", mu)
    means = means.T if means.shape[1] == 1 and matrix(covariance).size > 1 else means
    draws = matrix(call("randn", given(count, len(means)), means.shape[1]))
    return draws @ _factor("mvnrnd", covariance, means.shape[1]) + means


@builtin(returns="double matrix", fresh=True, package="statistics")
def mvnpdf(x: Value, mu: Value = 0, covariance: Value = None) -> Array:
    centred = reals("mvnpdf", x) - reals("mvnpdf", given(mu, 0))
    size = centred.shape[1]
    factor = _factor("mvnpdf", given(covariance, np.eye(size)), size)
    distances = (np.linalg.solve(factor.T, centred.T) ** 2).sum(0)
    return (2 * math.pi) ** (-size / 2) * np.exp(-distances / 2) / factor.diagonal().prod()


@builtin(returns="any", effects=True, fresh=True, package="statistics")
def randsample(population: Value, k: Value, replaces: Value = False, weights: Value = None) -> Array:
    is_count = matrix(population).size == 1
    items = np.arange(1.0, whole(population) + 1) if is_count else vector(population)
    if not truth(replaces):
        if weights is not None:
            raise Unsupported("randsample with weights and without replacement")
        picks = vector(call("randperm", items.size, k)) - 1
    else:
        masses = np.ones(items.size) if weights is None else vector(reals("randsample", weights))
        picks = (masses / masses.sum()).cumsum()[:-1].searchsorted(vector(call("rand", k, 1)), "right")
    chosen = items[picks.astype(int)]
    return chosen[None] if len(matrix(population)) == 1 else chosen
