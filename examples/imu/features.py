"""The features that the model is trained on: four statistics of each IMU channel."""

import contract
import numpy as np
from numpy.typing import NDArray


def feature_names() -> list[str]:
    return [f"{channel}_{stat}" for channel in contract.CHANNELS for stat in contract.STATS]


def extract_features(window: NDArray[np.int16]) -> NDArray[np.float64]:
    features = []
    for channel, ticks in zip(contract.CHANNELS, window.T, strict=True):
        is_gyro = channel.startswith("g")
        scale = contract.GYRO_TICKS_PER_DPS if is_gyro else contract.ACCEL_TICKS_PER_G
        units = ticks[ticks != contract.SENTINEL_MISSING] / scale
        if units.size:
            features += [units.mean(), units.std(ddof=contract.STD_DDOF), units.min(), units.max()]
        else:
            features += [contract.SENTINEL_MISSING] * contract.N_STATS
    return np.array(features)
