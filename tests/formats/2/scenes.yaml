- name: literal
  catches: a "quote", é and ??/ in a description
  inputs: {x: [-0.0, 1e-40, missing]}
- name: loose
  catches: a tolerance of a scene's own
  sizes: {m: 1025}
  inputs: {x: [30, -7.5, 0.3], negates: false}
  tolerance: {steps: {abs: 0.01}}
  because: the format records it
- name: long
  catches: arrays and bounds that are packed in blocks
  sizes: {n: 8800}
  inputs: {x: {alternate: [-1, -3]}}
- name: rising
  catches: a walk whose bits changed
  inputs: {x: {walk: {offset: 1, step: 5, amplitude: 3, seed: 2}}}
- name: recorded
  catches: a glob of recordings
  inputs: {x: {file: "walks/*.csv", columns: [x], hop: 4, most: 2}}
- name: highest
  catches: the C's limit, which the Python lacks
  inputs: {x: [1, 100]}
  known_difference: the C takes no value above 99
