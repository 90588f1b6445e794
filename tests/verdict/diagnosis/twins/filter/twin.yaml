# A free length, in fixed point, that must be exact: a filter of three taps that holds over gaps.
contract: contract.yaml
reference: twin.py:smooth
sizes:
  n: {typical: 48, values: [3]}
inputs:
  x: {dtype: int16, shape: [n], missing: -32768}
outputs:
  y: {dtype: int16, shape: [n]}
c:
  headers: [twin.h]
  call: smooth(x, n, y);
scenes: [scenes.yaml]
