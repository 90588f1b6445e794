contract:
  source: contract.yaml
  c_header: contract.h
  python_module: contract.py
  mirrors: {LIMIT: TWIN_LIMIT}
reference: twin.py:summarise
reference_refuses: ValueError
watch: ["*.txt", "!notes.txt"]
sizes:
  n: {typical: 4, values: [2], refuses: [0]}
  m: {typical: 1}
inputs:
  x: {dtype: float64, shape: [n], range: [-100, 100], missing: .nan}
  table: {dtype: int8, shape: [m], default: {noise: {amplitude: 100, seed: 3}}, as: int64, scratch: true}
  key: {dtype: uint64, default: KEY}
  z: {dtype: complex64, shape: [2], default: [[1, -0.0], [0.5, 2]]}
  negates: {dtype: bool, default: true}
outputs:
  steps: {dtype: float32, shape: [n - 1], tolerance: auto}
  ends:
    dtype: float32
    shape: [4]
    names: ENDS
    tolerance: {rel: 1e-6, ulp: 2, per_name: {"la*": {abs: 1e-4}, residue: auto}}
    drift: {abs: 1e-7}
    allow_nonfinite: true
    unchecked: {zero: it is always 0, residue: only rounding is left}
  positive: {dtype: float64, shape: [k], tolerance: {rms: 1e-9, snr_db: 90}}
  mixed: {dtype: uint64}
  turned: {dtype: complex128, shape: [2], tolerance: auto}
  is_loud: {dtype: bool}
  side: {dtype: uint8, classes: [left, right]}
c:
  headers: [twin.h]
  stateful: true
  call: |
    refused = summarise(x, n, steps, ends, positive, &k);
    mixed = mix(table, m, key);
    turn((float *)z, negates, (double *)turned);
    is_loud = n && x[0] > TWIN_LIMIT;
    side = n && x[0] > 0;
toolchains:
  host: {cc: cc, flags: [-O1]}
waivers:
  - file: twin.h
    line_text: long sum = 0;
    change: long sum = 0; => int sum = 0;
    because: the table is too short to overflow an int
scenes: [scenes.yaml, scenes.py]
