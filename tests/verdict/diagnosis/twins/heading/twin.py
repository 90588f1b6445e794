import numpy as np


def heading(field):
    x, y, z = field.astype(np.float64)
    return np.arctan2(y, x) + 0.2137, np.sqrt(x * x + y * y + z * z)
