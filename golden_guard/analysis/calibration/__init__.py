"""Compares the tolerance with rounding noise and with the smallest mistake."""
