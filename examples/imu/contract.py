# Written by `golden-guard update` from the contract. Edit the contract, not this file.
# fmt: off
# ruff: noqa

CONTRACT_HASH = "d5a07fe0a05f"

SAMPLE_RATE_HZ = 50
WINDOW_MS = 2000
WINDOW_SAMPLES = 100
SAMPLE_INTERVAL_MS = 20.0
CHANNELS = ["ax", "ay", "az", "gx", "gy", "gz"]
N_CHANNELS = 6
STATS = ["mean", "std", "min", "max"]
N_STATS = 4
N_FEATURES = 24
FEATURE_LAYOUT = "channel_major"
STD_DDOF = 0
ACCEL_TICKS_PER_G = 4096.0
GYRO_TICKS_PER_DPS = 16.384
SENTINEL_MISSING = -32768.0
GOLDEN_REL_TOL = 0.0001
GOLDEN_ABS_TOL = 0.001
DETECTION_THRESHOLD = None
ALERT_HOLD_S = None
