"""The inputs and the clean recording that the tests of recordings share."""

from golden_guard.model.interface import Input

PAIRS = Input("x", "float32", (3, 2))
TICKS = Input("x", "int16", (3, 2), missing=-32768)
SOUND = Input("x", "int16", ("n",))
VALUES = [[1.5, -2], [3, 4.25], [0.5, 6]]
CLEAN = "t,ax,ay\n0,1.5,-2\n1,3,4.25\n2,0.5,6\n"


SIGNAL = Input("x", "float64", ("n",))
