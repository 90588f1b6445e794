import numpy as np


def fuse(accel, gyro):
    fused = 0.98 * np.cumsum(gyro.astype(float)) / 100 + 0.02 * accel
    return fused, np.array([fused.min(), fused.max()])
