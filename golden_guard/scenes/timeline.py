"""An input seen with time as its first axis, as generators and recordings make it."""

from __future__ import annotations

import math

import numpy as np

from golden_guard.model.dtypes import Array, InvalidValueError
from golden_guard.support.frozen import frozen


@frozen
class Timeline:
    axis: int = 0  # the input's own axis of time
    flat: bool = False  # all its other axes count as one, of channels

    def require_within(self, axes: int) -> None:
        if self.axis and self.axis >= axes:
            fact = f"there is no axis {self.axis}: this input has {axes}, counted from 0."
            raise InvalidValueError(fact)

    def seen(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        moved = self._moved(shape)
        return (math.prod(moved[:1]), math.prod(moved[1:])) if self.flat else moved

    def restored(self, values: Array, shape: tuple[int, ...]) -> Array:
        values = values.reshape(self._moved(shape))
        return np.moveaxis(values, 0, self.axis).copy() if self.axis else values

    def _moved(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        self.require_within(len(shape))
        return (*shape[self.axis : self.axis + 1], *shape[: self.axis], *shape[self.axis + 1 :])
