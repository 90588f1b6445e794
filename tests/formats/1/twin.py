from pathlib import Path

from contract import GAIN


def summarise(x, key, table):
    if len(x) == 0:
        raise ValueError("no rows")
    offset = int(Path(__file__).with_name("offset.txt").read_text())
    return x[-1] * GAIN, x[x > 0], key - abs(int(table.sum(dtype="int64"))) - offset
