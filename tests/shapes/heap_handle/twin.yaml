reference: envelope.py:frame_levels
inputs:
  clip: {dtype: int16, shape: [1600]}
outputs:
  levels: {dtype: float32, shape: [10], tolerance: {abs: 1e-3}}
c:
  sources: [envelope.c]
  headers: [envelope.h]
  call: |
    envelope_t *handle = envelope_create(160);
    for (int f = 0; f < 10; f++) levels[f] = envelope_frame(handle, clip + 160 * f);
    envelope_destroy(handle);
scenes: [builtin:audio]
