"""Finds the Python function and the C function that are twins."""
