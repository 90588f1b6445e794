"""A log-mel spectrogram of one second of sound, as a keyword spotter is trained on."""

import numpy as np
import settings as s
from scipy import fft


def mel(hz):
    return 2595 * np.log10(1 + hz / 700)


def filter_bank():
    """Triangles that are evenly spaced in mel, and linear in it."""
    edges = np.linspace(mel(s.LOW_HZ), mel(s.HIGH_HZ), s.N_MELS + 2)
    bins = mel(fft.rfftfreq(s.N_FFT, 1 / s.SAMPLE_RATE))
    return np.maximum(0, 1 - np.abs(bins[:, None] - edges[1:-1]) / (edges[1] - edges[0]))


def log_mel(clip):
    frames = np.lib.stride_tricks.sliding_window_view(clip / 32768, s.FRAME_LENGTH)
    hann = np.hanning(s.FRAME_LENGTH + 1)[:-1]
    power = np.abs(fft.rfft(frames[:: s.HOP_LENGTH] * hann, s.N_FFT)) ** 2
    return np.log(power @ filter_bank() + s.POWER_FLOOR)
