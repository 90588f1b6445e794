# There is no reference: a second kernel by the same author would share the first one's mistakes.
sizes:
  d: {typical: 4, values: [1, 2, 7, 19, 41, 256], refuses: [257]}
  steps: {typical: 4, values: [1, 2, 7, 11], refuses: [0]}
  instances: {typical: 2, values: [1, 3, 4]}
inputs:
  q:
    dtype: float64
    shape: [instances, d]
    range: [-2, 2]
    default: {noise: {amplitude: 1, seed: 1}}
  p:
    dtype: float64
    shape: [instances, d]
    range: [-2, 2]
    default: {noise: {amplitude: 1, seed: 2}}
  parameters:  # the scale and the shape
    dtype: float64
    shape: [instances, 2]
    range: [0.5, 4]
    default: {noise: {offset: [1.2, 2], amplitude: 0.4, seed: 3}}
  family: {dtype: uint8, range: [0, 5]}
outputs:
  logp: {dtype: float64, shape: [instances]}
  gradient: {dtype: float64, shape: [instances, d]}
  path: {dtype: float64, shape: [instances, steps, d]}
c:
  sources: [leapfrog.c]
  headers: [leapfrog.h]
  call: |
    const parameters_t *with = (const parameters_t *)parameters;
    refused = log_density(family, with, instances, d, q, logp, gradient) ||
              leapfrog(family, with, instances, d, q, p, 0.05, steps, path);
scenes: [scenes.yaml]
properties:
  - prefix: {along: steps}
  - batch: {along: instances}
  - gradient: {of: logp, is: gradient, wrt: q}
    # It makes many calls, and needs no path.
    call: refused = log_density(family, (const parameters_t *)parameters, instances, d, q, logp, gradient);
