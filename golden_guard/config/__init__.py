"""Reads and validates what the user declares: the config and the contract."""
