"""Mistakes that the C could have had, and the one source that holds them all."""
