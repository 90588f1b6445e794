"""Recorded signals, from CSV, WAV and NPY files, as the inputs of scenes."""
