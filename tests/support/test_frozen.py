import copy
from dataclasses import FrozenInstanceError, asdict, dataclass, field, replace
from functools import cached_property

import pytest

from golden_guard.support.frozen import frozen


def classes(decorated):
    @decorated
    class One:
        a: float

    @decorated
    class More(One):
        b: str = "b"
        aside: list = field(default_factory=list, compare=False, repr=False)

        @cached_property
        def twice(self):
            return 2 * self.a

    return One, More


def test_a_frozen_class_behaves_as_a_frozen_dataclass():
    nan = float("nan")

    def observed(one, more):
        values = [one(1), one(1.0), one(nan), more(1), more(1, aside=[2]), more(1, "c")]
        values += [replace(values[-1], a=2), copy.deepcopy(values[-1])]
        alone = [(repr(value), hash(value), asdict(value)) for value in values]
        return alone, [a == b for a in values for b in (*values, (1,))], more(2).twice

    assert observed(*classes(frozen)) == observed(*classes(dataclass(frozen=True)))


@pytest.mark.parametrize("name", ["a", "b"])
def test_a_field_can_be_neither_set_nor_deleted(name):
    value = classes(frozen)[1](1)
    with pytest.raises(FrozenInstanceError):
        setattr(value, name, 2)
    with pytest.raises(FrozenInstanceError):
        delattr(value, name)


def test_a_method_of_the_class_itself_is_kept():
    @frozen
    class Named:
        def __repr__(self):
            return "its own"

    assert repr(Named()) == "its own"
