- {name: hiss, catches: small signals, inputs: {x: {noise: {amplitude: 200, offset: 90}}}}
- {name: drift, catches: uneven data, inputs: {x: {walk: {amplitude: 500, offset: 900, seed: 2}}}}
- {name: loud, catches: no saturation, inputs: {x: {sine: {amplitude: 32000, cycles: 1.3}}}}
- name: gaps
  catches: a gap taken for a reading
  sizes: {n: 30}
  inputs:
    x: {noise: {amplitude: 900, seed: 3}, set: [{at: "10:12", to: -32768}]}
