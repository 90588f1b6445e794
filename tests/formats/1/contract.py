# Written by `golden-guard update` from the contract. Edit the contract, not this file.
# fmt: off
# ruff: noqa

CONTRACT_HASH = "6b58535888d9"

GAIN = 0.5
KEY = 18446744073709551615
SIDES = ["left", "right"]
OPEN = None
