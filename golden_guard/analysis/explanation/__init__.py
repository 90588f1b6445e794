"""Finds why the C differs: by editing it until it passes, and the Python until it is alike."""
