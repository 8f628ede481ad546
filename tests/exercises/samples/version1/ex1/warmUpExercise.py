import numpy as np


def warmUpExercise():
    return np.identity(5)
