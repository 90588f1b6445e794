# builtin:edges, for any signal. Levels such as `usual` are fitted to the input: see docs/scenes.md.
# A released set never changes: vectors made from it must stay green.

full_scale: 32768

scenes:
  - name: noise
    catches: mistakes that only uneven data shows
    input:
      noise: {amplitude: usual, offset: centre, seed: 1}

  - name: constant
    catches: a division by a deviation that is only rounding, which a round constant hides
    input:
      constant: uneven

  - name: tiny
    catches: an epsilon or a threshold that swallows a small signal
    input:
      noise: {amplitude: tiny, offset: near_zero, seed: 2}

  - name: huge
    catches: a sum or a square that overflows
    input:
      noise: {amplitude: swing, offset: centre, seed: 3}

  - name: offset
    catches: cancellation, as in a variance from the mean of squares
    input:
      noise: {amplitude: ripple, offset: offset, seed: 4}

  - name: negative
    catches: a maximum started at 0, or a lost sign
    input:
      noise: {amplitude: usual, offset: lowered, seed: 7}

  - name: low_rail
    catches: a negation that overflows, or missing saturation
    input:
      constant: low

  - name: high_rail
    catches: a sum that overflows, or a minimum started at 0
    input:
      constant: high

  - name: alternating
    catches: a difference that overflows, or a filter that is wrong at the highest frequency
    input:
      alternate: [high, low]

  - name: first_impulse
    catches: a dropped first sample, or a wrong initial state
    input:
      constant: centre
      set: [{at: 0, to: raised}]

  - name: last_impulse
    catches: a dropped last sample, or a delay
    input:
      constant: centre
      set: [{at: -1, to: raised}]

  - name: step
    catches: a wrong gain at 0 Hz, or wrong padding at the ends
    input:
      constant: centre
      set: [{at: "middle:", to: raised}]
