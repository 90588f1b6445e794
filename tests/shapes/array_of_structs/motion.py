import numpy as np

NAMES = ["x_mean", "z_range", "magnitude_rms"]


def motion_features(rows):
    x, y, z = rows.T / 4096
    return {
        "magnitude_rms": np.sqrt(np.mean(x**2 + y**2 + z**2)),
        "x_mean": x.mean(),
        "z_range": np.ptp(z),
    }
