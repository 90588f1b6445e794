"""Compiles and links the user's C."""
