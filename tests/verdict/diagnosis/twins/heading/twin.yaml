# Three readings to two scalars.
contract: contract.yaml
reference: twin.py:heading
inputs:
  field: {dtype: float32, shape: [3]}
outputs:
  angle: {dtype: float32, tolerance: {abs: 1e-5}}
  strength: {dtype: float64, tolerance: {rel: 1e-12}}
c:
  headers: [twin.h]
  call: heading(field, &angle, &strength);
scenes: [scenes.yaml]
