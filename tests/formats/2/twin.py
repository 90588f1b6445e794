from contextlib import suppress
from pathlib import Path

import numpy as np
from contract import GAIN, LIMIT

with suppress(ImportError):
    import local  # which git ignores

# A listing is a read that the stamp cannot follow.
(OFFSET,) = (int(path.read_text()) for path in Path(__file__).parent.glob("offsets/*.dat"))


def summarise(x, table, key, z, negates):
    if len(x) == 0:
        raise ValueError("no values")
    known = np.where(np.isnan(x), 0, x)
    residue = 1 / (abs(x[0] * GAIN - x[0] / 10) + 1e-30)
    return {
        "steps": (known[1:] - known[:-1]) * GAIN,
        "ends": [x[0] * GAIN, x[-1] * GAIN, 0, residue],
        "positive": known[known > 0],
        "mixed": key - abs(int(table.sum())) - OFFSET,
        "turned": z * (-1j if negates else 1j),
        "is_loud": x[0] > LIMIT,
        "side": int(x[0] > 0),
    }
