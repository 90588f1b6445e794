"""Judges what the C reported. Each check takes data and returns findings."""
