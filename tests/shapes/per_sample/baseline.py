import numpy as np


def remove_baseline(ecg, pole=0.995):
    out, last_in, last_out = np.zeros(len(ecg)), 0.0, 0.0
    for i, sample in enumerate(ecg.tolist()):
        last_out = out[i] = sample - last_in + pole * last_out
        last_in = sample
    return out
