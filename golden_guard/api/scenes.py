"""The frozen scenes, as the API shows them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from golden_guard.model import lowering
from golden_guard.model.dtypes import Array
from golden_guard.model.interface import Interface, Port
from golden_guard.support import words
from golden_guard.vectors.model import FrozenScene


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """One frozen scene. `expected` is empty where the C must refuse, or there is no reference."""

    name: str
    catches: str
    sizes: Mapping[str, int]
    inputs: Mapping[str, Array]
    expected: Mapping[str, Array]
    refuses: bool
    known_difference: str | None

    def __repr__(self) -> str:
        return f"<Scene {self.name}: {self.catches}>"


class Scenes(dict[str, Scene]):
    """Scenes by name. A name that is not among them gets a suggestion."""

    def __missing__(self, name: str) -> Scene:
        raise KeyError(f'there is no scene "{name}".{words.suggest(str(name), self)}')


def published(scene: FrozenScene, interface: Interface) -> Scene:
    return Scene(
        name=scene.name,
        catches=scene.catches,
        sizes={name: scene.lengths[name] for name in interface.typical},
        inputs=_read_only(lifted(scene.inputs, interface.inputs)),
        expected=_read_only(lifted(scene.expected, interface.outputs)),
        refuses=scene.refuses,
        known_difference=scene.criteria.known_difference,
    )


def lifted(arrays: Mapping[str, Array], ports: Iterable[Port]) -> dict[str, Array]:
    """Return the arrays in their declared dtypes, which may be bool or complex."""
    present = (port for port in ports if port.name in arrays)
    return {port.name: lowering.lifted(arrays[port.name], port.declared_dtype) for port in present}


def _read_only(arrays: dict[str, Array]) -> dict[str, Array]:
    for array in arrays.values():
        array.flags.writeable = False
    return arrays
