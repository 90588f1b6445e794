contract: {source: contract.yaml, c_header: contract.h, python_module: contract.py}
reference: twin.py:summarise
reference_refuses: ValueError
watch: [offset.txt]
sizes:
  n: {typical: 4, values: [1], refuses: [0]}
inputs:
  x: {dtype: float32, shape: [n, 2], range: [-100, 100], missing: .nan, as: float64}
  key: {dtype: uint64, default: KEY}
  table: {dtype: int8, shape: [1025], default: {noise: {amplitude: 100, seed: 3}}}
outputs:
  last: {dtype: float32, shape: [2], names: SIDES, tolerance: {rel: 1e-6}, allow_nonfinite: true}
  positive: {dtype: float64, shape: [k], tolerance: {abs: 1e-9}, drift: exact}
  mixed: {dtype: uint64}
c:
  headers: [twin.h]
  call: refused = summarise(x, n, key, table, last, positive, &k, &mixed);
scenes: [scenes.yaml, scenes.py]
