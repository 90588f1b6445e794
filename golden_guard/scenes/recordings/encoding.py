"""The text of a CSV file, in the encodings that loggers, Excel and PowerShell write."""

from __future__ import annotations

import io
import math

from golden_guard.model.dtypes import InvalidValueError

# In order of preference. Nearly any bytes are valid Windows-1252, so it comes last.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    """Return the text of a recording, with no BOM and with LF as its line end."""
    from charset_normalizer import from_bytes  # Most twins have no text recording.

    # The library scores how much a text looks like prose, which a table of numbers does not:
    # by that score, a short UTF-8 file with "°C" in it is often Windows-1252.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise InvalidValueError(
            "this is not whole text in UTF-8, Windows-1252, or UTF-16 with a BOM. "
            "Save it as a UTF-8 CSV file."
        )
    return io.StringIO(str(match), newline=None).read()
