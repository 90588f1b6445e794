# builtin:times, for an input of times that must rise, such as those of heartbeats.
# A released set never changes: vectors made from it must stay green.

scenes:
  - name: uneven
    catches: a step that is taken to be constant, or a dropped interval
    input:
      walk: {offset: 1000, step: 800, amplitude: 320, seed: 1}

  - name: steady
    catches: a division by a spread of 0
    input:
      ramp: {from: 1000, step: 500}

  - name: quick
    catches: a wrong least interval, or a division that truncates
    input:
      walk: {offset: 10, step: 5, amplitude: 3, seed: 2}
