reference: baseline.py:remove_baseline
inputs:
  ecg: {dtype: float32, shape: [5000]}
outputs:
  clean: {dtype: float32, shape: [5000], tolerance: {rms: 1e-4, snr_db: 90}}
c:
  sources: [baseline.c]
  headers: [baseline.h]
  call: |
    baseline_t state;
    baseline_init(&state, 0.995f);
    for (int i = 0; i < 5000; i++) clean[i] = baseline_step(&state, ecg[i]);
scenes: [builtin:edges]
