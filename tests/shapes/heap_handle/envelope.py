import numpy as np


def frame_levels(clip):
    """Each frame's level in dB, smoothed over the frames."""
    levels = 10 * np.log10(np.mean((clip.reshape(-1, 160) / 32768) ** 2, axis=1) + 1e-9)
    for frame in range(1, len(levels)):
        levels[frame] = 0.8 * levels[frame - 1] + 0.2 * levels[frame]
    return levels
