"""The firmware's own build: its files, and the flags of each."""
