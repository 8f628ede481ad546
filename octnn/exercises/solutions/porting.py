import numpy as np


def weeklyTotals(daily: np.ndarray) -> np.ndarray:
    weeks = daily.reshape(7, -1, order="F")
    return weeks.sum(axis=0)


def worstMiss(X: np.ndarray, w: np.ndarray, y: np.ndarray) -> float:
    fitted = X @ w
    misses = np.abs(fitted - y)
    return misses.max()


def presentValue(payment: float, rate: float, years: int) -> float:
    value = 0.0
    for year in range(1, years + 1):
        value += payment / (1 + rate) ** year
    return value


def cheapestShop(prices: np.ndarray, basket: np.ndarray) -> tuple[int, float]:
    bills = prices @ basket
    shop = int(np.argmin(bills)) + 1
    return shop, bills.min()


def capOutliers(readings: np.ndarray, limit: float) -> np.ndarray:
    capped = readings.copy()
    capped[capped > limit] = limit
    capped[capped < -limit] = -limit
    return capped


def nearestRotation(A: np.ndarray) -> np.ndarray:
    U, _, V = np.linalg.svd(A, full_matrices=False)
    return U @ V


def darken(picture: np.ndarray, shadow: np.ndarray) -> np.ndarray:
    darker = picture - np.minimum(shadow, picture)
    return darker


def standardError(samples: np.ndarray) -> np.ndarray:
    spread = samples.std(axis=0, ddof=1)
    return spread / np.sqrt(len(samples))


def decayStep(theta: np.ndarray, grad: np.ndarray, alpha: float, decay: float) -> np.ndarray:
    shrink = decay * theta
    shrink[0] = 0
    return theta - alpha * (grad + shrink)


def twoStepChances(counts: np.ndarray) -> np.ndarray:
    P = counts / counts.sum(axis=1, keepdims=True)
    return P @ P


def trapezoidArea(heights: np.ndarray, width: float) -> float:
    sides = heights[:-1] + heights[1:]
    return width * np.sum(sides) / 2


def nearestTen(amounts: np.ndarray) -> np.ndarray:
    tens = amounts / 10
    return 10 * np.sign(tens) * np.floor(np.abs(tens) + 0.5)


def aboveAverage(marks: np.ndarray) -> np.ndarray:
    average = marks.mean(axis=0)
    return np.sum(marks > average, axis=1)


def meetingPoint(homes: np.ndarray) -> np.ndarray:
    from scipy.optimize import minimize

    def travel(point: np.ndarray) -> float:
        return np.sum(np.sqrt(1 + np.sum((homes - point) ** 2, axis=1)))

    return minimize(travel, np.zeros(homes.shape[1]), options={"maxiter": 400}).x


def entropyBits(counts: np.ndarray) -> float:
    p = counts / counts.sum()
    terms = p * np.log2(np.where(p > 0, p, 1))
    return -np.sum(terms)
