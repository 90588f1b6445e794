"""Adds to a draft what the project has already: names, constants, scenes and recordings."""
