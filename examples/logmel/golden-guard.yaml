contract:
  source: settings.py
  mirrors:
    SAMPLE_RATE: RATE_HZ
    CLIP_SAMPLES: KWS_CLIP
    FRAME_LENGTH: WINDOW
    HOP_LENGTH: STRIDE
    N_FFT: FFT_SIZE
    LOW_HZ: lowest_hz
    HIGH_HZ: highest_hz
    POWER_FLOOR: log_offset
reference: logmel.py:log_mel
inputs:
  clip: {dtype: int16, shape: [CLIP_SAMPLES]}
outputs:
  features:
    dtype: float32
    shape: [N_FRAMES, N_MELS]
    tolerance: auto
c:
  sources: [logmel.c]
  headers: [logmel.h]
  call: |
    logmel_init();
    logmel_compute(clip, features);
scenes: [builtin:audio, scenes.yaml]
