contract:
  source: biquad.py
  mirrors: {B: feedforward, A: feedback, SHIFT: COEFF_BITS}
reference: biquad.py:lowpass
sizes:
  n: {typical: 100, values: [1, 17]}
inputs:
  x: {dtype: int16, shape: [n]}
outputs:
  y: {dtype: int16, shape: [n]}  # integers are exact unless told otherwise
c:
  sources: [biquad.c]
  headers: [biquad.h]
  # In blocks of 16, as a DMA interrupt would feed it.
  call: |
    biquad_t state;
    biquad_init(&state);
    for (size_t at = 0; at < n; at += 16) {
        biquad_process(&state, x + at, y + at, n - at < 16 ? n - at : 16);
    }
scenes: [builtin:edges]
properties:
  # The blocks above give the same bits as one call on the whole signal.
  - same_as:
      call: |
        biquad_t state;
        biquad_init(&state);
        biquad_process(&state, x, y, n);
  - prefix: {along: n}
