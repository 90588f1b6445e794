reference: summary.py:summarise
inputs:
  samples: {dtype: uint16, shape: [40], range: [0, 4095], missing: 0xFFFF}
outputs:
  mean: {dtype: float32, tolerance: {ulp: 16}}
  deviation: {dtype: float32, tolerance: {rel: 1e-4}}
  valid: {dtype: uint8}
c:
  sources: [summary.c]
  headers: [summary.h]
  call: |
    const summary_t found = summarise(samples);
    mean = found.mean;
    deviation = found.deviation;
    valid = found.valid;
scenes: [builtin:edges, builtin:gaps]
