"""Finds why the C differs: by editing it until it passes, and the Python until it is alike."""

SECONDS = 20  # that the search may take by default, for all the twins together
