reference: motion.py:motion_features
inputs:
  rows: {dtype: int16, shape: [50, 3]}
outputs:
  features: {dtype: float32, shape: [3], names: motion.py:NAMES, tolerance: {rms: 1e-5}}
c:
  sources: [motion.c]
  headers: [motion.h]
  call: |
    reading_t readings[50];
    for (int i = 0; i < 50; i++) readings[i] = (reading_t){0, rows[i][0], rows[i][1], rows[i][2]};
    motion_features(readings, 50, features);
scenes: [builtin:edges]
