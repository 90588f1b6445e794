"""Keeps a Python feature extractor and its C counterpart from drifting apart."""

__version__ = "1.0.0"
