"""Writes data into a linked program, in a room that the program keeps after a mark."""

from __future__ import annotations

from golden_guard.native.objects import mach_o


def filled(program: bytes, mark: str, data: bytes) -> bytes | None:
    """Return the program with the data after this C string, or None unless it has just one."""
    string = mark.encode() + b"\0"
    if program.count(string) != 1:
        return None
    start = program.index(string) + len(string)
    return mach_o.signed_again(program[:start] + data + program[start + len(data) :])
