# A clip to a float matrix with no names: the mean, deviation and log energy of each frame.
contract: contract.yaml
reference: twin.py:frames
inputs:
  clip: {dtype: int16, shape: [240], missing: GAP}
outputs:
  table: {dtype: float32, shape: [12, 3], tolerance: {rel: 1e-5, abs: 1e-7}}
c:
  headers: [twin.h]
  call: frames(clip, table);
scenes: [scenes.yaml]
