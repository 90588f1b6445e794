"""Which outputs and features of a build are ever wrong, and which never are."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Output
from golden_guard.results.result import Extent

MOST_COLUMNS = 64  # A longer last axis with no names is a signal, and its places are no features.
_MOST_PLACES = 24  # that are wrong and have no names. A list of more would say nothing.


def of(masks: Sequence[Mapping[str, Array]], interface: Interface) -> tuple[Extent, ...]:
    """`masks` has the wrong values of each scene, by output. With none, there is no extent."""
    if not any(mask.any() for scene in masks for mask in scene.values()):
        return ()
    return tuple(_of_outputs(masks, interface))


def _of_outputs(masks: Sequence[Mapping[str, Array]], interface: Interface) -> Iterator[Extent]:
    for output in interface.outputs:
        own = [scene[output.name] for scene in masks if output.name in scene]
        if not own:
            continue  # Its length was wrong in every scene, so nothing was compared.
        names = _features(output)
        rows = np.concatenate([mask.reshape(-1, len(names)) for mask in own])
        is_wrong = dict(zip(names, np.ravel(rows.any(axis=0)), strict=True))
        wrong = tuple(name for name in names if is_wrong[name])
        if not output.columns and _MOST_PLACES < len(wrong) < len(names):
            yield Extent(output.name, (output.name,), ())
            continue
        yield Extent(output.name, wrong, tuple(name for name in names if not is_wrong[name]))


def _features(output: Output) -> Sequence[str]:
    width = output.shape[-1] if output.shape else None
    if output.columns:
        return output.columns
    if isinstance(width, int) and 1 < width <= MOST_COLUMNS:
        return [f"{output.name}{'[:]' * (len(output.shape) - 1)}[{n}]" for n in range(width)]
    return [output.name]
