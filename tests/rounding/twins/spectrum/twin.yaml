reference: twin.py:log_bands
inputs:
  pcm: {dtype: int16, shape: [128]}
outputs:
  bands: {dtype: float32, shape: [2, 8], tolerance: auto}
c:
  headers: [twin.h]
  call: for (int t = 0; t < 2; t++) log_bands(pcm + 64 * t, bands[t]);
scenes: [builtin:edges]
