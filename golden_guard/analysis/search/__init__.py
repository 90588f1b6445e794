"""Generates inputs for `hunt` and `prove`, shrinks them, and asks the reference about them."""
