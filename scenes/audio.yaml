# builtin:audio, for sound. Levels such as `usual` are fitted to the input: see docs/scenes.md.
# A released set never changes: vectors made from it must stay green.
#
# Tones are dithered. Between the lines of a pure tone's spectrum there is only rounding, whose
# logarithm no two programs agree on. A chirp that ends where it starts is a tone whose frequency,
# in cycles a sample, does not depend on the length.

full_scale: 1

scenes:
  - name: noise
    catches: a wrong window, filter bank or scale, in any band
    input:
      noise: {amplitude: usual, offset: centre, seed: 6}

  - name: silence
    catches: a logarithm of 0, or another floor under it
    input:
      constant: centre

  - name: low_tone
    catches: a band edge or a bin that is off by one, where bands are narrow
    input:
      chirp: {from: 0.0275, to: 0.0275, amplitude: usual, offset: centre, dither: dither}

  - name: high_tone
    catches: another mel scale, a wrong top frequency, or missing pre-emphasis
    input:
      chirp: {from: 0.3871, to: 0.3871, amplitude: usual, offset: centre, dither: dither}

  - name: chirp
    catches: a wrong hop, padding or order of frames
    input:
      chirp: {from: 0.005, to: 0.49, amplitude: usual, offset: centre, dither: dither}

  - name: clipping
    catches: an overflow at full scale, or 32767 for 32768
    input:
      chirp: {from: 0.0173, to: 0.0173, amplitude: overdrive, offset: centre, dither: usual}
