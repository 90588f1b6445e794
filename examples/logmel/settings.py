"""The constants of the front end. The firmware has its own copies, in logmel.h and logmel.c."""

SAMPLE_RATE = 16000
CLIP_SAMPLES = 16000
FRAME_LENGTH = 480
HOP_LENGTH = 320
N_FRAMES = 1 + (CLIP_SAMPLES - FRAME_LENGTH) // HOP_LENGTH
N_FFT = 512
N_MELS = 32
LOW_HZ = 60.0
HIGH_HZ = 7600.0
POWER_FLOOR = 1e-6
