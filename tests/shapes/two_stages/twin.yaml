reference: stages.py:fuse
inputs:
  accel: {dtype: float32, shape: [64], default: {sine: {amplitude: 1, cycles: 2}}}
  gyro: {dtype: float32, shape: [64], default: {noise: {amplitude: 5}}}
outputs:
  fused: {dtype: float32, shape: [64], tolerance: {rms: 1e-4}}
  ends: {dtype: float32, shape: [2], tolerance: {rms: 1e-4}}
c:
  sources: [stages.c]
  headers: [stages.h]
  call: |
    fuse(accel, gyro, 64, fused);
    extremes(fused, 64, ends);
scenes: [builtin:edges, {builtin: edges, input: gyro}]
vectors: {header: guard_vectors.h}
