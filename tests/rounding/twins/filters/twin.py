import numpy as np
from scipy import signal, stats

SECTIONS = signal.butter(2, 0.5, "highpass", fs=400, output="sos")


def features(x):
    smooth = np.convolve(x, np.ones(10) / 10)[: len(x)]
    psd = signal.welch(x, nperseg=16, noverlap=0)[1]
    shape = [x.std(), stats.skew(x), np.mean(x[1:] * x[:-1] < 0)]
    return signal.sosfilt(SECTIONS, x), smooth, psd, shape
