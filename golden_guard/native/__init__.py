"""Builds and runs the user's C."""
