"""Keeps a Python feature extractor and its C twin from drifting apart."""

__version__ = "1.0.0"
