import numpy as np

WIDTH = 5


def moving_average(x):
    return np.convolve(x, np.ones(WIDTH) / WIDTH)[: len(x)]
