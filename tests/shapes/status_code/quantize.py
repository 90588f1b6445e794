import numpy as np


def quantize(x):
    return np.clip(np.rint(x / 0.05) - 3, -128, 127).astype(np.int8)
