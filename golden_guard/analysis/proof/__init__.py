"""Finds the mutants that the scenes miss, and inputs that would catch them."""
