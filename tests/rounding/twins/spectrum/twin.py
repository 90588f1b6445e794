import numpy as np

WINDOW = np.hanning(65)[:-1]


def log_bands(pcm):
    power = np.abs(np.fft.rfft(pcm.reshape(2, 64) / 32768 * WINDOW)[:, :32]) ** 2
    return np.log(power.reshape(2, 8, 4).sum(axis=2) + 1e-20)
