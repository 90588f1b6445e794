- {name: hiss, catches: small signals, inputs: {clip: {noise: {amplitude: 60, offset: 11}}}}
- {name: speech, catches: uneven data, inputs: {clip: {walk: {amplitude: 300, seed: 2}}}}
- {name: tone, catches: a wrong window, inputs: {clip: {sine: {amplitude: 5000, cycles: 7}}}}
- {name: loud, catches: an overflow, inputs: {clip: {sine: {amplitude: 32000, cycles: 5}}}}
- name: gaps
  catches: a gap taken for a reading
  inputs:
    clip: {noise: {amplitude: 900, seed: 3}, set: [{at: "43:47", to: GAP}, {at: 130, to: GAP}]}
