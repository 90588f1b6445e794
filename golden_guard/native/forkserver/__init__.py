"""Runs the user's C on many inputs quickly, each in a fork of one process."""
