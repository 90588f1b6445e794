contract:
  source: contract.yaml
  c_header: contract_data.h
  python_module: contract.py
reference: features.py:extract_features
inputs:
  window: {dtype: int16, shape: [WINDOW_SAMPLES, N_CHANNELS], missing: SENTINEL_MISSING}
outputs:
  features:
    dtype: float32
    shape: [N_FEATURES]
    names: features.py:feature_names
    tolerance: {rel: GOLDEN_REL_TOL, abs: GOLDEN_ABS_TOL}
c:
  sources: [features.c]
  headers: [features.h]
  call: features_extract(window, features);
scenes: [builtin:imu, scenes.yaml]
