"""The keys of golden-guard.yaml, and what each may hold."""

from __future__ import annotations

import math
import re
from typing import Annotated, Any

import numpy as np
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)

from golden_guard.config.c_schema import CSpec, ToolchainName, ToolchainSpec, WaiverSpec
from golden_guard.config.layout import MAX_REFERENCE_SECONDS, REFERENCE_SECONDS, is_time_limit
from golden_guard.config.model_schema import ModelSpec
from golden_guard.config.property_schema import PropertySpec
from golden_guard.config.python_names import Classes, Names, target
from golden_guard.config.tolerance_schema import WrittenDrift, WrittenTolerance
from golden_guard.config.validation import (
    NUMBER,
    CodedError,
    File,
    Model,
    Real,
    Sentence,
    Text,
    Whole,
    accepting,
    constant,
    context_of,
    described,
    existing_file,
    whole,
)
from golden_guard.csource import c_text
from golden_guard.model import arithmetic, lowering
from golden_guard.model.dtypes import InvalidValueError, fit, is_float
from golden_guard.model.interface import MAX_ARRAY_VALUES
from golden_guard.model.lowering import PORT_DTYPES
from golden_guard.model.tolerance import Tolerance
from golden_guard.support import words
from golden_guard.support.files import SHIPPED

BUILTIN_SCENES = SHIPPED / "scenes"
_C_TYPES = {"float": "float32", "double": "float64", "int": "int32", "complex": "complex64"}


def _variable(name: str) -> str:
    if not c_text.is_name(name):
        raise ValueError("this becomes a variable in `c.call`, so it must be a C name.")
    if name == "refused" or name.lower().startswith("gg_"):
        raise ValueError('"refused" and names that start with gg_ are taken by the harness.')
    return name


def _dtype(value: Any) -> str:
    if value not in PORT_DTYPES:
        guess = words.suggest(_C_TYPES.get(str(value), str(value)), PORT_DTYPES)
        raise ValueError(f"unknown dtype {described(value)}.{guess}")
    return str(value)


def _length(value: Any, info: ValidationInfo) -> int:
    if (length := whole(value, info)) > MAX_ARRAY_VALUES:
        fact = f"{length:,} is past the limit of {MAX_ARRAY_VALUES:,} values an array."
        raise CodedError(fact, code="array-too-large")
    return length


def _input_axis(value: Any, info: ValidationInfo) -> int | str:
    if isinstance(value, str) and value in context_of(info).sizes:
        return value
    if _is_formula(value, info):
        fact = (
            "only an output's axis may be arithmetic. An input's is a number, a constant or a size."
        )
        raise CodedError(fact, code="axis-invalid")
    if (length := _length(value, info)) == 0:
        raise ValueError("a fixed axis needs a length of 1 or more.")
    return length


def _output_axis(value: Any, info: ValidationInfo) -> int | str:
    constants = context_of(info).constants
    is_name = isinstance(value, str) and c_text.is_name(value)
    if is_name and constants is not None and value not in constants:
        return _variable(value)
    if not _is_formula(value, info):
        return _input_axis(value, info)
    axis = _formula(value, info)
    return axis if isinstance(axis, str) else _input_axis(axis, info)


def _is_formula(value: Any, info: ValidationInfo) -> bool:
    is_arithmetic = isinstance(value, str) and re.search(r"[-+*/%()]", value)
    return bool(is_arithmetic) and value not in (context_of(info).constants or ())


def _formula(text: str, info: ValidationInfo) -> int | str:
    context = context_of(info)
    if len(text) > arithmetic.MAX_FORMULA:
        fact = f"a formula has at most {arithmetic.MAX_FORMULA} characters."
        raise CodedError(fact, code="axis-invalid")
    try:
        for name in arithmetic.names_in(text) - context.sizes:
            if context.constants is None or name in context.constants:
                constant(name, info)  # a broken contract and an undecided constant have their codes
        return arithmetic.resolved(text, context.sizes, context.constants or {})
    except InvalidValueError as invalid:
        raise CodedError(str(invalid), code="axis-invalid") from None


def _scene_source(value: Any, info: ValidationInfo) -> Any:
    """Return a file's name as it stands, and a built-in set in its long form."""
    if isinstance(value, str) and not value.startswith("builtin:"):
        if not value.endswith((".yaml", ".yml", ".py")):
            raise ValueError(f'expected a .yaml or .py file, or builtin:NAME, found "{value}".')
        return existing_file(value, info)
    long_form = {"builtin": value.removeprefix("builtin:")} if isinstance(value, str) else value
    return BuiltinSpec.model_validate(long_form, context=info.context)


def _builtin(name: str) -> str:
    known = sorted(path.stem for path in BUILTIN_SCENES.glob("*.yaml"))
    if name not in known:
        raise ValueError(f'there is no built-in set "{name}".{words.suggest(name, known)}')
    return name


def _mirrored(name: str, info: ValidationInfo) -> str:
    constants = context_of(info).constants
    if constants is not None and name not in constants:
        fact = "the contract has no such constant (a NumPy array is none: add .tolist())."
        raise CodedError(fact + words.suggest(name, constants), code="constant-unknown")
    values = np.array(constant(name, info), dtype=object).ravel().tolist()
    if not values or not all(isinstance(v, int | float) and math.isfinite(v) for v in values):
        raise ValueError("only a finite number, true, false or a list of these can be mirrored.")
    if any(isinstance(value, int) and abs(value) > 2**53 for value in values):
        raise ValueError("an integer past 2^53 cannot be mirrored.")
    return name


def _in_c(text: str) -> str:
    is_arithmetic = re.fullmatch(r"[\w :.\[\]()*/+<>-]+", text) and not re.search(r"/[/*]", text)
    if not (is_arithmetic and c_text.IDENTIFIER.search(text)):
        raise ValueError("expected the constant's name in the C, or arithmetic on such names.")
    return text


def _seconds(value: Any) -> float:
    if not is_time_limit(value):
        expected = f"a number of seconds, above 0 and up to {MAX_REFERENCE_SECONDS:,}"
        raise ValueError(f"expected {expected}, found {described(value)}.")
    return float(value)


_Seconds = Annotated[float, PlainValidator(_seconds), accepting({"type": "number"})]
Variable = Annotated[str, AfterValidator(_variable)]
DTypeName = Annotated[str, PlainValidator(_dtype), accepting({"enum": list(PORT_DTYPES)})]
Length = Annotated[int, PlainValidator(_length), accepting(NUMBER)]


class ContractSpec(Model):
    source: File
    c_header: Text | None = None
    python_module: Text | None = None
    mirrors: dict[
        Annotated[str, AfterValidator(_mirrored)], Annotated[str, AfterValidator(_in_c)]
    ] = {}

    @field_validator("source")
    @classmethod
    def _is_a_known_kind(cls, name: str) -> str:
        if not name.lower().endswith((".yaml", ".yml", ".json", ".py")):
            raise ValueError("a contract is a .yaml, .json or .py file.")
        return name

    @field_validator("python_module")
    @classmethod
    def _is_importable(cls, name: str | None) -> str | None:
        if name and not name.endswith(".py"):
            raise ValueError("expected the name of a .py file.")
        return name


class SizeSpec(Model):
    typical: Length
    values: list[Length] = []
    refuses: list[Length] = []

    @model_validator(mode="after")
    def _does_not_contradict_itself(self) -> SizeSpec:
        if both := sorted({self.typical, *self.values} & set(self.refuses)):
            raise ValueError(f"{both[0]} is both a length to run and one to refuse.")
        return self


class InputSpec(Model):
    dtype: DTypeName
    shape: list[Annotated[int | str, PlainValidator(_input_axis), accepting(NUMBER)]] = []
    range: list[Real] | None = None
    missing: Real | None = None
    default: Any = None  # read as a scene's input is
    as_: DTypeName | None = Field(None, alias="as")
    scratch: bool = False

    @field_validator("range")
    @classmethod
    def _runs_upward(cls, ends: list[Any] | None, info: ValidationInfo) -> list[Any] | None:
        if ends is not None and (len(ends) != 2 or not ends[0] <= ends[1]):
            raise ValueError("expected [LOWEST, HIGHEST].")
        return ends and [cls._fits(end, info) for end in ends]

    @field_validator("missing")
    @classmethod
    def _fits(cls, value: Any, info: ValidationInfo) -> Any:
        if value is None or "dtype" not in info.data:
            return value
        dtype = lowering.stored(info.data["dtype"])
        fitted = fit(value, dtype, rounding=False)
        if info.data["dtype"] == "bool":
            lowering.require_booleans(fitted)
        return float(value) if is_float(dtype) else int(value)

    @field_validator("as_")
    @classmethod
    def _keeps_its_parts(cls, dtype: str | None, info: ValidationInfo) -> str | None:
        own = info.data.get("dtype")
        if own and dtype and lowering.is_complex(own) != lowering.is_complex(dtype):
            raise ValueError(f"{own} cannot be passed as {dtype}. Convert it in `reference.call`.")
        return dtype


def _with_reasons(noun: str, example: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        if not isinstance(value, dict) or None in value.values():
            raise ValueError(f"give each {noun} its reason, as in {example}.")
        return value

    return BeforeValidator(check)


class OutputSpec(Model):
    dtype: DTypeName
    shape: list[Annotated[int | str, PlainValidator(_output_axis), accepting(NUMBER)]] = []
    names: Names | None = None
    classes: Classes | None = None
    tolerance: WrittenTolerance | None = None
    drift: WrittenDrift | None = None
    allow_nonfinite: bool = False
    unchecked: Annotated[
        dict[str, Sentence], _with_reasons("name", "{dc_phase: always 0 for a real signal}")
    ] = {}

    @model_validator(mode="after")
    def _states_its_tolerance(self, info: ValidationInfo) -> OutputSpec:
        has_reference = context_of(info).has_reference
        if not has_reference and (self.tolerance or self.drift):
            raise CodedError(
                "with no reference, nothing is frozen that a tolerance or a drift could apply to. "
                "A property may have a `tolerance`.",
                code="key-unused",
            )
        if not has_reference and self.unchecked:
            fact = "with no reference, no value is frozen that could go `unchecked`."
            raise CodedError(fact, code="key-unused")
        if lowering.is_complex(self.dtype) and self.names:
            fact = "a complex output takes no `names`: its last axis is its two parts."
            raise CodedError(fact, code="names-invalid")
        tolerance = self.tolerance.resolved() if self.tolerance else Tolerance()
        if self.dtype == "bool" and not tolerance.states_no_bound:
            raise ValueError("the tolerance of a bool is `exact` or `auto`.")
        is_plain = tolerance.states_no_bound and not self.drift
        if self.classes and not is_float(lowering.stored(self.dtype)) and not is_plain:
            fact = "no class is nearer than another, so the tolerance is `exact` or `auto`"
            hint = "Integer scores take `names`, and a `model.predict` that picks the highest."
            raise CodedError(f"{fact}, with no `drift`. {hint}", code="classes-invalid")
        if is_float(lowering.stored(self.dtype)) and self.tolerance is None and has_reference:
            raise CodedError(
                "a float output must state its tolerance: `tolerance: auto` to have it measured, "
                "or bounds such as {rel: 1e-4, abs: 1e-6}.",
                code="key-missing",
            )
        return self


class BuiltinSpec(Model):
    builtin: Annotated[str, AfterValidator(_builtin)]
    input: str | None = None
    axis: Whole | None = None
    skip: Annotated[
        dict[str, Sentence], _with_reasons("scene", "{step: the filter has no 0 Hz}")
    ] = {}
    override: dict[str, Any] = {}  # each is read as a scene is

    def prefix(self, driven: str, first_driven: dict[str, str]) -> str:
        """Return how the ids of this set begin. `first_driven` holds each set's first input."""
        is_first = first_driven.setdefault(self.builtin, driven) == driven
        return self.builtin if is_first else f"{self.builtin}.{driven}"


SceneSource: Any = Annotated[str | BuiltinSpec, PlainValidator(_scene_source), accepting({})]


def _module(value: str, info: ValidationInfo) -> str:
    if value.endswith(".py"):
        return existing_file(value, info)
    if not all(part.isidentifier() for part in value.split(".")):
        raise ValueError(f'expected FILE.py or package.module, found "{value}".')
    return value


class ReferenceSpec(Model):
    module: Annotated[Text, AfterValidator(_module)]
    call: Text


def _reference(value: Any, handler: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    return target(value, info) if isinstance(value, str) else handler(value)


# The short form, FILE.py:NAME, stays a string.
_Reference: Any = Annotated[
    ReferenceSpec | None, WrapValidator(_reference), accepting({"type": "string"}, too=True)
]


class VectorsSpec(Model):
    json_: Text | None = Field(None, alias="json")
    header: Text | None = None
    from_: Text | None = Field(None, alias="from")


class ImportingConfig(Model):
    """A config with `vectors.from`, whose JSON holds all the rest."""

    c: CSpec
    toolchains: dict[ToolchainName, ToolchainSpec] = {}
    properties: list[PropertySpec] = []
    vectors: VectorsSpec


def _contract(value: Any) -> Any:
    return {"source": value} if isinstance(value, str) else value


class Config(Model):
    contract: Annotated[
        ContractSpec | None, BeforeValidator(_contract), accepting({"type": "string"}, too=True)
    ] = None
    reference: _Reference = None
    reference_refuses: Text | None = None
    reference_timeout: _Seconds = REFERENCE_SECONDS
    python: Text | None = None
    watch: list[Text] = []
    sizes: dict[Variable, SizeSpec] = {}
    inputs: dict[Variable, InputSpec] = Field(min_length=1)
    outputs: dict[Variable, OutputSpec] = Field(min_length=1)
    c: CSpec
    toolchains: dict[ToolchainName, ToolchainSpec] = {}
    scenes: list[SceneSource] = Field(min_length=1)
    properties: list[PropertySpec] = []
    vectors: VectorsSpec | None = None
    waivers: list[WaiverSpec] = []
    model: ModelSpec | None = None
    data: list[dict[str, Any]] = []  # each is read as a recording is

    @field_validator("*")
    @classmethod
    def _keep(cls, value: Any, info: ValidationInfo) -> Any:
        """Note a valid section, so that what needs only it is checked when another is broken."""
        context_of(info).valid[str(info.field_name)] = value
        return value
