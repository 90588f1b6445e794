"""Makes the inputs of each scene, from generators, recordings or the user's Python."""
