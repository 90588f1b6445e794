- name: literal
  catches: a "quote", é and ??/ in a description
  inputs: {x: [[0.1, 1e-40], [-0.0, missing]]}
- name: tone
  catches: a sine whose bits changed
  inputs: {x: {sine: {amplitude: 50, cycles: [1.3, 0.7], dither: 1}}}
- name: sweep
  catches: a chirp whose bits changed
  sizes: {n: 5}
  inputs: {x: {chirp: {amplitude: 9, offset: 1, from: 0.01, to: 0.4}}}
- name: drift
  catches: a walk whose bits changed
  sizes: {n: 3}
  inputs: {x: {walk: {amplitude: 3, seed: 9}, set: [{at: "middle, 0", to: missing}]}}
