"""Writes vowel.wav: a synthetic "ah" over room noise. Use a clip from your own microphone."""

import numpy as np
from scipy import signal
from scipy.io import wavfile

RATE = 16000

time = np.arange(RATE) / RATE
voice = signal.sawtooth(2 * np.pi * np.cumsum(135 - 35 * time) / RATE)
formants = sum(signal.lfilter(*signal.iirpeak(hz, 8, RATE), voice) for hz in (730, 1090, 2440))
envelope = np.interp(time, [0.2, 0.27, 0.6, 0.8], [0, 1, 0.7, 0])
noise = np.random.default_rng(0).normal(0, 40, RATE)
wavfile.write("vowel.wav", RATE, np.rint(20000 * envelope * formants + noise).astype(np.int16))
