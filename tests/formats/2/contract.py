# Written by `golden-guard update` from the contract. Edit the contract, not this file.
# fmt: off
# ruff: noqa

CONTRACT_HASH = "a2cde373cf64"

GAIN = 0.1
LIMIT = 20
KEY = 18446744073709551615
EDGES = [2147483647, 2147483648, -2147483648]
ENDS = ["first", "last", "zero", "residue"]
OPEN = None
