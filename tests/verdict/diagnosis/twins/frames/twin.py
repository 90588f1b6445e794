import numpy as np


def frames(clip):
    valid = (frame[frame != -32768] * 3.7 / 32768 for frame in clip.reshape(12, 20))
    return np.array([[x.mean(), x.std(), np.log10(1e-9 + np.sum(x * x))] for x in valid])
