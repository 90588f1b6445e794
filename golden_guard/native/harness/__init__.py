"""Generates the test program's twin-specific C, runs the program, and reads its records."""
