sizes:
  n: {typical: 4}
inputs:
  x: {dtype: float32, shape: [n]}
outputs:
  y: {dtype: float32, shape: [n]}
c:
  headers: [alone.h]
  call: running_sum(x, n, y);
properties:
  - prefix: {along: n}
  - same_as:
      call: running_sum(x, 1, y); running_sum(x, n, y);
    name: again
    tolerance: {ulp: 1}
    because: the format records a property's tolerance
scenes: [alone.yaml]
