"""Traces both sides on one scene, and aligns what they work out by value."""
