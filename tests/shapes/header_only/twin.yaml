reference: crossings.py:zero_crossings
inputs:
  x: {dtype: int16, shape: [100]}
outputs:
  count: {dtype: int32}
c:
  headers: [crossings.h]
  call: count = zero_crossings(x, 100);
scenes: [builtin:edges]
