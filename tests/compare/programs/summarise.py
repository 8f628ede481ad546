import time

import numpy as np
from scipy.optimize import fminbound

runs = None


def summarise():
    global runs
    runs = 3
    v = np.array([4, 9, 2.5, 7])
    stats = {"mean": v.mean() + 1, "range": [v.min() - 2, v.max() * 3], "seconds": time.time(), "scale": abs}
    print(len(v), "values, sum", v.sum() / 5)
    np.savetxt("values.txt", v * 4)
    return stats, np.sort(v)[1:], fminbound(lambda t: (t - 1.25) ** 2, 0, 5)
