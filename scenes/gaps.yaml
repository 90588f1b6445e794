# builtin:gaps, for an input that declares `missing`. Its levels are fitted: see docs/scenes.md.
# A released set never changes: vectors made from it must stay green.

full_scale: 32768
needs_missing: true

scenes:
  - name: first_missing
    catches: a minimum, a maximum or a filter started from the first reading, valid or not
    input:
      noise: &varying {amplitude: usual, offset: raised, seed: 5}
      set: [{at: 0, to: missing}]

  - name: last_missing
    catches: a last reading that is used without being checked
    input:
      noise: *varying
      set: [{at: -1, to: missing}]

  - name: one_valid
    catches: a division by the valid count less one
    input:
      noise: *varying
      set: [{at: ":middle", to: missing}, {at: "middle + 1:", to: missing}]

  - name: two_valid
    catches: a wrong least count, or sample instead of population deviation
    input:
      noise: *varying
      set: [{at: 0, to: missing}, {at: "2:-2", to: missing}, {at: -1, to: missing}]

  - name: scattered
    catches: stopping at the first gap, or dividing by the length instead of the valid count
    input:
      noise: *varying
      set: [{at: "1::3", to: missing}, {at: "middle:middle + 2", to: missing}]

  - name: staggered
    catches: one valid count shared between the channels
    input:
      noise: *varying
      set: [{at: "::2, 0", to: missing}, {at: "1::3, 1", to: missing}]

  - name: channel_{channel}_missing
    catches: a channel with no valid reading that spoils the others, or is reported as measured
    input:
      noise: *varying
      set: [{at: ":, channel", to: missing}]
