"""Tolerances as they are written: on an output, as its drift, and on a scene."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, model_validator

from golden_guard.config.validation import (
    Amount,
    Model,
    Sentence,
    ValidationContext,
    accepting,
    described,
    validate,
)
from golden_guard.model.interface import Interface, Output
from golden_guard.model.scene import Criteria
from golden_guard.model.tolerance import BOUNDS, Tolerance, matches
from golden_guard.support import words
from golden_guard.support.errors import Problems
from golden_guard.support.findings import Finding
from golden_guard.support.yaml_document import Document, Location

MAX_SNR_DB = 400  # float64 itself gives some 320


def _exact(value: Any) -> Any:
    if value == "exact":
        return {"abs": 0}
    if not isinstance(value, dict) or not value:
        example = "exact, or bounds such as {abs: 1e-6, rel: 1e-4}"
        raise ValueError(f"expected {example}, found {described(value or None)}.")
    return value


def _exact_or_auto(value: Any) -> Any:
    if value == "auto":
        return {"auto": True}
    if value != "exact" and not (isinstance(value, dict) and value):
        example = "auto, exact, or bounds such as {abs: 1e-6, rel: 1e-4}"
        raise ValueError(f"expected {example}, found {described(value or None)}.")
    return _exact(value)


def _decibels(value: float) -> float:
    if not 0 < value <= MAX_SNR_DB:
        raise ValueError(f"expected decibels above 0 and up to {MAX_SNR_DB}, found {value:g}.")
    return value


_OR_EXACT = accepting({"const": "exact"}, too=True)
_OR_A_WORD = accepting({"enum": ["auto", "exact"]}, too=True)


class BoundsSpec(Model):
    abs: Amount = 0.0
    rel: Amount = 0.0
    ulp: Amount = 0.0
    rms: Amount = 0.0

    def resolved(self) -> Tolerance:
        fields = dict(self)
        named = fields.pop("per_name", {}).items()
        fields.pop("because", None)
        return Tolerance(**fields, per_name=tuple((p, spec.resolved()) for p, spec in named))


WrittenBounds = Annotated[BoundsSpec, BeforeValidator(_exact), _OR_EXACT]


class DriftSpec(BoundsSpec):
    per_name: dict[str, WrittenBounds] = {}


class NamedToleranceSpec(BoundsSpec):
    auto: bool = False


class ToleranceSpec(NamedToleranceSpec):
    per_name: dict[
        str, Annotated[NamedToleranceSpec, BeforeValidator(_exact_or_auto), _OR_A_WORD]
    ] = {}
    snr_db: Annotated[Amount, AfterValidator(_decibels)] | None = None

    @model_validator(mode="after")
    def _has_one_way_to_judge_noise(self) -> ToleranceSpec:
        if self.snr_db is not None and self.resolved().has_auto:
            raise ValueError("`snr_db` judges the whole output and `auto` each value. Keep one.")
        return self


class _OwnTolerance(ToleranceSpec):
    """A scene's own tolerance, which may hold its reason."""

    because: Sentence | None = None


WrittenDrift = Annotated[DriftSpec, BeforeValidator(_exact), _OR_EXACT]
WrittenTolerance = Annotated[ToleranceSpec, BeforeValidator(_exact_or_auto), _OR_A_WORD]
_WrittenOwnTolerance: Any = Annotated[_OwnTolerance, BeforeValidator(_exact_or_auto)]


class CriteriaSpec(Model):
    tolerance: Any = None  # its form depends on the outputs' names
    because: Sentence | None = None
    known_difference: Sentence | None = None


def unused_patterns(
    tolerance: Tolerance | None, output: Output, document: Document, at: Location
) -> Iterator[Finding]:
    """Report each `per_name` pattern that applies to nothing, as it is most likely misspelt."""
    if tolerance is None or not tolerance.per_name:
        return
    if not output.names:
        fact = f"{output.name} has no `names` to match."
        hint = "Give the output its `names`."
        yield document.place(*at, "per_name").finding(fact, hint, code="pattern-unused")
        return
    used = set(map(tolerance.pattern_for, output.names))
    for pattern, _ in tolerance.per_name:
        if pattern in used:
            continue
        if any(matches(name, pattern) for name in output.names):
            fact = "an earlier pattern takes every name that this matches. Put this one first."
        else:
            fact = f"this matches no name of {output.name}.{words.suggest(pattern, output.names)}"
        yield document.place(*at, "per_name", pattern).finding(fact, code="pattern-unused")


def criteria_of(
    spec: CriteriaSpec,
    document: Document,
    at: Location,
    context: ValidationContext,
    interface: Interface,
) -> Criteria:
    problems = Problems()
    tolerances, reasons = {}, [spec.because]
    for output, where in _stated(spec.tolerance, interface, (*at, "tolerance")):
        with problems.collect():
            written: _OwnTolerance = validate(_WrittenOwnTolerance, document, where, context)
            tolerances[output.name] = written.resolved()
            reasons.append(written.because)
            problems.add(*unused_patterns(tolerances[output.name], output, document, where))
    problems.raise_if_any()
    because = "; ".join(dict.fromkeys(filter(None, reasons))) or None
    if tolerances and not because:
        fact = "a scene with a tolerance of its own must say why."
        hint = "Add `because: ...` below it."
        problems.add(document.place(*at, "tolerance").finding(fact, hint, code="key-missing"))
    if because and spec.tolerance is None:
        fact = "this gives the reason for a `tolerance`, and the scene has none."
        problems.add(document.place(*at, "because").finding(fact, code="key-unused"))
    if (tolerances or spec.known_difference) and not interface.has_reference:
        fact = "with no reference, a scene has no values to be near to or to differ from."
        hint = "A property may have a `tolerance`."
        problems.add(document.place(*at).finding(fact, hint, code="key-unused"))
    problems.raise_if_any()
    return Criteria(tolerances, because, spec.known_difference)


def _stated(written: Any, interface: Interface, at: Location) -> list[tuple[Output, Location]]:
    """Return where each output's tolerance is written: one for all, or one for each named."""
    if written is None:
        return []
    names = {output.name for output in interface.outputs}
    by_output = isinstance(written, dict) and written and written.keys() <= names
    # An output may well be called rms.
    if by_output and all(
        key not in (*BOUNDS, "auto") or isinstance(value, dict) or value in ("auto", "exact")
        for key, value in written.items()
    ):
        return [(o, (*at, o.name)) for o in interface.outputs if o.name in written]
    return [(output, at) for output in interface.outputs]
