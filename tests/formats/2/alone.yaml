- name: noise
  catches: a sum that looks ahead
  inputs: {x: {noise: {amplitude: 5, seed: 1, decay: 0.5}}}
