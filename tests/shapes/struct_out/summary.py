import numpy as np


def summarise(samples):
    valid = samples[samples != 0xFFFF].astype(float)
    if not len(valid):
        return {"valid": 0, "mean": 0, "deviation": 0}
    return {"valid": len(valid), "mean": valid.mean(), "deviation": np.std(valid)}
