- name: vowel
  catches: mistakes that only a voice's harmonics, onset and decay show
  inputs:
    clip: {file: vowel.wav}
