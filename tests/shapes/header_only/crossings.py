import numpy as np


def zero_crossings(x):
    return np.count_nonzero(np.diff(x < 0))
