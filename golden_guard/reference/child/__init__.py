"""The child's side. It needs only NumPy and Python 3.8, and imports nothing else of ours."""
