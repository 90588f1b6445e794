"""Templates become scenes: at the typical sizes, at each swept one, and at each refused one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Lengths
from golden_guard.model.scene import DEFAULT_CRITERIA, Scene
from golden_guard.scenes import limits
from golden_guard.scenes.input_source import EditOutOfBoundsError
from golden_guard.scenes.templates import Template
from golden_guard.support import progress
from golden_guard.support.errors import FindingsError, Problems
from golden_guard.support.yaml_document import Document


def expand(
    templates: Sequence[Template], interface: Interface, config: Document, problems: Problems
) -> list[Scene]:
    planned = (lengths for template in templates for lengths in _lengths(template, interface))
    limits.require_within_limits(planned, interface, config.place("scenes"))
    scenes: list[Scene] = []
    for template in progress.each("making scenes", templates):
        with problems.collect():
            scenes += _swept(template, interface)
    return scenes


def _steps(template: Template, interface: Interface) -> Iterator[tuple[str, int]]:
    """Yield each size and length, other than the typical, at which a template is made."""
    # A difference that is known at one size need not show at another.
    if template.refuses or template.criteria.known_difference:
        return
    for size in interface.sizes:
        for value in dict.fromkeys(size.values):
            if size.name not in template.pins and value != size.typical:
                yield size.name, value


def _lengths(template: Template, interface: Interface) -> list[Lengths]:
    base = {**interface.typical, **template.pins}
    return [base, *({**base, size: value} for size, value in _steps(template, interface))]


def _swept(template: Template, interface: Interface) -> Iterator[Scene]:
    base = {**interface.typical, **template.pins}
    for size in interface.sizes:
        if base[size.name] in size.refuses and not template.refuses:
            fact = f"the C must refuse {size.name}={base[size.name]}, the size of this scene."
            hint = "Change it, or say `refuses: true`."
            raise FindingsError(template.place.finding(fact, hint, code="scene-size-refused"))
    try:
        yield template.at(base)
    except EditOutOfBoundsError:
        if not template.optional:
            raise
    for name, value in _steps(template, interface):
        with suppress(EditOutOfBoundsError):
            yield _at_length(template, base, name, value)


def _at_length(template: Template, base: dict[str, int], size: str, length: int) -> Scene:
    try:
        return template.at({**base, size: length}, f"@{size}={length}")
    except FindingsError as error:
        hint = f"This is at {size}={length}. A scene that fixes its own {size} is not swept."
        raise type(error)(*(replace(f, hint=f.hint or hint) for f in error.findings)) from None


def refusals(scenes: Sequence[Scene], interface: Interface, config: Document) -> list[Scene]:
    """Return a scene for each refused length.

    Its inputs are an accepted scene's, cut or repeated, so that only the length can be the reason.
    """
    accepted = next(scene for scene in scenes if not scene.refuses)

    def refusal(size: str, length: int) -> Scene:
        sizes, ports = {**accepted.sizes, size: length}, interface.inputs
        return replace(
            accepted,
            name=f"refuses@{size}={length}",
            catches=f"a missing refusal of {size} = {length}",
            place=config.place("sizes", size, "refuses"),
            sizes=sizes,
            inputs={p.name: _resized(accepted.inputs[p.name], p.shape_at(sizes)) for p in ports},
            refuses=True,
            criteria=DEFAULT_CRITERIA,
        )

    return [refusal(size.name, n) for size in interface.sizes for n in dict.fromkeys(size.refuses)]


def _resized(values: Array, shape: tuple[int, ...]) -> Array:
    if values.size == 0:
        return np.zeros(shape, values.dtype)
    for axis, length in enumerate(shape):
        values = np.take(values, np.arange(length) % values.shape[axis], axis=axis)
    return values


def require_every_value(scenes: Sequence[Scene], interface: Interface, config: Document) -> None:
    problems = Problems()
    for size in interface.sizes:
        run = {scene.sizes[size.name] for scene in scenes if not scene.refuses}
        if unrun := [str(value) for value in size.values if value not in run]:
            fact = f"no scene runs at {size.name} = {', '.join(unrun)}."
            hint = "Add a scene that can be resized, such as a ramp or noise."
            place = config.place("sizes", size.name, "values")
            problems.add(place.finding(fact, hint, code="size-untested"))
    problems.raise_if_any()
