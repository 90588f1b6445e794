reference: twin.py:features
inputs:
  x: {dtype: float32, shape: [400], as: float64}
outputs:
  high: {dtype: float32, shape: [400], tolerance: auto}
  smooth: {dtype: float32, shape: [400], tolerance: auto}
  psd: {dtype: float32, shape: [9], tolerance: auto}
  shape: {dtype: float32, shape: [3], names: [std, skew, crossings], tolerance: auto, allow_nonfinite: true}
c:
  headers: [twin.h]
  call: |
    high_pass(x, high);
    average(x, smooth);
    welch(x, psd);
    describe(x, shape);
scenes: [builtin:edges]
