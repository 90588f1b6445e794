TAPS: [1, 2, 3]
