"""A module a command: parse, call, render.

Operations are imported inside their commands, so that a command pays only for what it uses.
"""
