"""Frozen dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which was a third of the time that a
command took to start. Here all classes share five, and `__init__` waits for its first use.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:  # typing has it from Python 3.11 on, and only a type checker needs it.

    def dataclass_transform(**_):
        return lambda decorator: decorator


_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[_T]) -> type[_T]:
    """Make a dataclass that compares, hashes and prints by its fields, which are set only once."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # else dataclass works out a signature to put there
    made: Any = dataclass(cls, init=False, eq=False, repr=False)
    compared = _getter([each.name for each in fields(made) if each.compare])

    def equals(self: object, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    methods = {
        "__init__": _InitOnFirstUse(cls),
        "__eq__": equals,
        "__hash__": lambda self: hash(compared(self)),
        "__repr__": _described,
        "__setattr__": _set_once,
        "__delattr__": _refuse,
    }
    for name, method in methods.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, method)
    return cls


class _InitOnFirstUse:
    def __init__(self, cls: type[Any]) -> None:
        self._cls = cls

    def __get__(self, instance: object, owner: type) -> Any:
        cls = self._cls
        # A subclass has the same fields, so the __init__ that it is given serves this class too.
        subclass: Any = type(cls.__name__, (cls,), {"__doc__": cls.__doc__})
        cls.__init__ = init = dataclass(subclass, eq=False, repr=False).__init__
        return init.__get__(instance, owner)


def _getter(names: list[str]) -> Callable[[object], tuple[Any, ...]]:
    if len(names) > 1:  # only then does attrgetter give a tuple
        return attrgetter(*names)
    return lambda self: tuple(getattr(self, name) for name in names)


def _described(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _set_once(self: object, name: str, value: object) -> None:
    values = self.__dict__
    if name in values:
        _refuse(self, name)
    values[name] = value


def _refuse(_self: object, name: str) -> None:
    raise FrozenInstanceError(f"cannot change field {name!r}")
