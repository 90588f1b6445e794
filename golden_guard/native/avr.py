"""Fits the vectors to the emulated AVR, which has little RAM and no 64-bit float."""

from __future__ import annotations

from golden_guard.support import words
from golden_guard.support.errors import FindingsError
from golden_guard.support.findings import Finding, Kind
from golden_guard.vectors import header
from golden_guard.vectors.model import Vectors

FLASH_FOR_VECTORS = 96 * 1024  # bytes, of 128 KB
RAM_FOR_VARIABLES = 14 * 1024  # as in c/avr/gg_avr.ld


def vectors_header(vectors: Vectors) -> bytes:
    """Return a header that keeps the values in flash. Raise if they cannot run on this chip."""
    if wide := [port.name for port in vectors.interface.ports if port.dtype == "float64"]:
        fact = f"a double has 32 bits on an AVR, so {words.listed(wide)} cannot be float64."
        hint = "Make the dtype float32, and use float in `c.call`."
        raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, code="avr-float64"))
    sizes = [
        sum(array.nbytes for array in (*scene.inputs.values(), *scene.expected.values()))
        for scene in vectors.scenes
    ]
    for what, size, limit in (
        ("the vectors take", sum(sizes), FLASH_FOR_VECTORS),
        ("one scene takes", max(sizes), RAM_FOR_VARIABLES),
    ):
        if size > limit:
            fact = f"{what} {size:,} bytes, and the emulated AVR has room for {limit:,}."
            hint = "Use fewer or shorter scenes."
            raise FindingsError(Finding(Kind.COULD_NOT_CHECK, fact, hint, code="avr-too-large"))
    return header.render(vectors, in_flash=True).encode()
