reference: quantize.py:quantize
sizes:
  n: {typical: 32, values: [1, 128], refuses: [0, 129]}
inputs:
  x: {dtype: float32, shape: [n], range: [-8, 8]}
outputs:
  q: {dtype: int8, shape: [n]}
c:
  sources: [quantize.c]
  headers: [quantize.h]
  call: refused = quantize_input(x, n, q) != QUANT_OK;
scenes: [builtin:edges]
