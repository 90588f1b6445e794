"""Decides whether the frozen vectors are still what the project gives."""
