"""Rounding noise, the tolerance and the smallest mistake, side by side."""
