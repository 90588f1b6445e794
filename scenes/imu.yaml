# builtin:imu, for a window of raw ticks with the columns ax, ay, az, gx, gy, gz.
# A released set never changes: vectors made from it must stay green.

scenes:
  - name: all_zero
    catches: a reading of 0 treated as missing
    input: 0

  - name: channel_distinct
    catches: swapped channels, or a transposed layout
    input:
      constant: [1000, 2000, 3000, 4000, 5000, 6000]

  - name: scale_split
    catches: one sensor's scale used for the other
    input: 2048

  - name: alternating
    catches: sample instead of population deviation
    input:
      alternate: [1000, -1000]

  - name: ramp
    catches: a dropped sample, or min and max swapped
    input:
      ramp: {from: 0, step: [1, 2, 3, 4, 5, 6]}

  - name: impulse
    catches: a spike that is clipped, smoothed or overflows
    input:
      constant: 100
      set: [{at: middle, to: 20000}]

  - name: negative
    catches: min and max started at 0, or a lost sign
    input:
      constant: -3000
      set: [{at: 0, to: -9000}]

  - name: some_missing
    catches: missing readings averaged in
    input:
      constant: 500
      set: [{at: "10:20", to: missing}, {at: 70, to: missing}]

  - name: all_missing
    catches: a channel with no valid reading reported as 0
    input:
      constant: 500
      set: [{at: ":, 4", to: missing}]

  - name: realistic
    catches: mistakes that only uneven data shows
    input:
      walk: {offset: [4096, 4096, 4096, 0, 0, 0], amplitude: 120, seed: 1}
