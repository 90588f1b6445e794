"""Runs the user's Python, in a child process under the project's interpreter."""
