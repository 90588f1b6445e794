import numpy as np


def smooth(x):
    held = np.where(x == -32768, 0, x).astype(np.int64)
    return np.clip((np.convolve(held, [1, 2, 3])[: len(x)] + 2) >> 2, -32768, 32767)
