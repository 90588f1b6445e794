"""The command line: one module a command, which declares its options and calls commands/.

That call's import is inside the function, so that `--help` and `check --stamps` load no NumPy.
"""
