"""A Butterworth low-pass at a twentieth of the sample rate, with the firmware's Q15 arithmetic."""

import numpy as np

# In Q14, since a1 is beyond -1.
B = [329, 658, 329]
A = [-25576, 10508]
SHIFT = 14


def lowpass(samples):
    x1 = x2 = y1 = y2 = 0
    out = []
    for x in samples.tolist():
        total = B[0] * x + B[1] * x1 + B[2] * x2 - A[0] * y1 - A[1] * y2
        y = min(max((total + (1 << (SHIFT - 1))) >> SHIFT, -32768), 32767)
        x1, x2, y1, y2 = x, x1, y, y1
        out.append(y)
    return np.array(out, np.int16)
