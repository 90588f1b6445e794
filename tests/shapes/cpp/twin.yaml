contract:
  source: smoothing.py
  mirrors: {WIDTH: dsp::kWidth}
reference: smoothing.py:moving_average
inputs:
  x: {dtype: float32, shape: [40]}
outputs:
  y: {dtype: float32, shape: [40], tolerance: {rms: 1e-5}}
c:
  language: c++
  sources: [smoothing.cpp]
  headers: [smoothing.hpp]
  call: dsp::moving_average(x, 40, y);
scenes: [builtin:edges]
