"""The entries of `properties`, as they are written."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from golden_guard.config.declared_checks import PROPERTY_KINDS
from golden_guard.config.tolerance_schema import WrittenBounds
from golden_guard.config.validation import Model, Sentence, Text
from golden_guard.support import words


def _name(name: str) -> str:
    if not (name.isascii() and name.isidentifier()):
        raise ValueError("a property's name is made of letters, digits and _.")
    return name


class _Options(Model):
    """The keys that may stand inside a property's braces, or next to them."""

    name: Annotated[Text, AfterValidator(_name)] | None = None
    call: Text | None = None
    tolerance: WrittenBounds | None = None
    because: Sentence | None = None


class AlongSpec(_Options):
    along: Text


class SameAsSpec(_Options):
    call: Text


class GradientSpec(_Options):
    of: Text
    is_: Text = Field(alias="is")
    wrt: Text


class PropertySpec(_Options):
    prefix: AlongSpec | None = None
    batch: AlongSpec | None = None
    same_as: SameAsSpec | None = None
    gradient: GradientSpec | None = None

    @model_validator(mode="before")
    @classmethod
    def _is_no_limit(cls, data: Any) -> Any:
        if isinstance(data, dict) and "refuses" in data:
            fact = "a limit is declared with its size: sizes: {n: {refuses: [257], ...}}."
            raise ValueError(fact)
        return data

    @model_validator(mode="after")
    def _is_one_property(self) -> PropertySpec:
        if sum(getattr(self, kind) is not None for kind in PROPERTY_KINDS) != 1:
            raise ValueError(f"give exactly one of {words.listed(PROPERTY_KINDS, 'or')}.")
        # The call inside same_as is the second path, and one outside it the first.
        shared = _Options.model_fields.keys() - ({"call"} if self.same_as else set())
        if twice := sorted(shared & self.model_fields_set & self.inner.model_fields_set):
            raise ValueError(f'"{twice[0]}" is given twice.')
        tolerance = self.tolerance or self.inner.tolerance
        because = self.because or self.inner.because
        if bool(tolerance) != bool(because):
            raise ValueError("a property's `tolerance` and its `because` go together.")
        return self

    @property
    def kind(self) -> str:
        return next(kind for kind in PROPERTY_KINDS if getattr(self, kind) is not None)

    @property
    def inner(self) -> _Options:
        inner: _Options = getattr(self, self.kind)
        return inner
